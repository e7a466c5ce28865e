/* The lengths of time that a table or chart can have as its rows, in UTC. */
#pragma once

#include "serve/query/params.h"

/* The first three are those of period_kind. */
typedef enum { STEP_DAY, STEP_WEEK, STEP_MONTH, STEP_QUARTER, STEP_YEAR, STEP_ALL } time_step;

/* Reads the parameter `period`. */
time_step time_step_read(params *p, time_step fallback);
span time_step_name(time_step step);

/* Consecutive rows have consecutive numbers. STEP_ALL has the one row 0. Otherwise TIME_NONE is in
 * PERIOD_NONE. */
int32_t time_step_row(time_step step, int64_t time_s);
/* All of the row's time: every time for STEP_ALL, and TIME_NONE at both ends for PERIOD_NONE. */
time_range time_step_range(time_step step, int32_t row);
