/* Brings a data folder of format 1 to today's, once. Each step may be done again after a crash, and the
 * folder counts as old until the last: see folder_is_outdated. Between the two calls, an engine must run to
 * its end. */
#pragma once

#include "base/error.h"

/* Moves the stories into the archive, and leaves a replay for the engine. ERR_BUSY if one has the folder. */
status upgrade_begin(const char *dir, error *err);
/* Carries the old senses' names over to the new model, and deletes the old files. */
status upgrade_end(const char *dir, error *err);
