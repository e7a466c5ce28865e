/* Scores one candidate, checks its past exactly, and says why it changed. */
#pragma once

#include "base/error.h"
#include "meaning/drift/cause.h"
#include "meaning/drift/features.h"

/* The exact past, which the caller has in the archive. It gives `take` the day of each learned story before
 * `before_day` that uses any of the spellings, once a story, until `take` returns false. */
typedef bool day_fn(void *context, int32_t day);
typedef struct {
    status (*walk)(void *context, const span *spellings, size_t count, int32_t before_day, day_fn *take,
                   void *take_context, error *err);
    void *context;
} exact_past;

typedef struct {
    const candidate *candidate;
    features features;
    story_counts counts;
    float language, name; /* The scorer's. */
    bool is_checked, is_seasonal;
} assessment;

/* With the sketch's estimate of its past. */
assessment assess(const bursts *b, const candidate *c);
/* Scores it again with the exact past, unless that was done. */
status assessment_check(assessment *a, const bursts *b, const exact_past *past, error *err);

/* The higher of its scores that counts. */
float assessment_score(const assessment *a);
/* A change in the language if it scores `bar` and has no other explanation, or else one in the news. */
cause assessment_cause(const assessment *a, const bursts *b, float bar);
/* Which change in the news it is, by its form alone. */
cause cause_in_news(const features *f);
