/* Stopping cleanly on Ctrl-C, SIGTERM and SIGHUP. */
#pragma once

#include <stdatomic.h>

/* Returns the flag that such a signal sets. Another, a second or more later, ends the process at once. */
const atomic_bool *signals_catch(void);
