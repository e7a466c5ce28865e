/* The words that dates are written with. All are looked up in any case. */
#pragma once

#include "base/span.h"

#include <stdint.h>

/* From 1 to 12, or else 0. */
int month_named(span word);
/* Weekdays and words such as "at", which say nothing that the rest does not. */
bool is_date_filler(span word);
/* How far a zone is ahead of UTC at a time on its own clocks. False if there is no such zone. */
bool zone_offset(span name, int64_t local_s, int *offset_s);
