/* Stream time, read from the stories' dates by a median filter, so that a few stray dates cannot move it
 * while a real gap does. It never runs backwards. */
#pragma once

#include "base/codec.h"

enum { CLOCK_WITNESSES = 63 };

typedef struct {
    int64_t now_s; /* TIME_NONE until a story has a date. */
    uint64_t seen;
    int64_t recent_s[CLOCK_WITNESSES];
} stream_clock;

stream_clock stream_clock_new(void);
void stream_clock_observe(stream_clock *c, int64_t time_s);

void stream_clock_save(const stream_clock *c, sink *s);
stream_clock stream_clock_load(source *s);
