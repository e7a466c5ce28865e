/* Looks for the faults that no part would meet in its own work, or not soon, and reports them to the health
 * registry. */
#pragma once

#include "engine/engine.h"

/* What shows in the data folder, whether or not an engine runs there. */
void monitor_folder(const char *dir, health_registry *health);
/* That, and what concerns a running engine. Call it every few seconds. */
void monitor_engine(const engine_config *config);

uint64_t monitor_resident_bytes(void);
