/* The archive as the detector's exact_past. */
#pragma once

#include "keep/archive/corpus.h"
#include "meaning/drift/assessment.h"

typedef struct {
    corpus *corpus;
    uint64_t through; /* The round's last story. */
} archive_past;

/* `past` is an archive_past. */
status archive_past_walk(void *past, const span *spellings, size_t count, int32_t before_day, day_fn *take,
                         void *take_context, error *err);
