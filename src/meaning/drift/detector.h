/* The detector of new language. Each round goes through these steps, which docs/drift.md explains:
 *
 *   bursts -> candidates -> features -> scorer -> assessment -> shortlist -> alert_policy
 *
 * Its state is a function of its memory, the rounds and the watchlists. One thread at a time. */
#pragma once

#include "meaning/drift/assessment.h"
#include "meaning/drift/sense_finding.h"
#include "meaning/drift/watchlist.h"

typedef struct detector detector;

typedef struct {
    uint64_t alerts_over_budget;
    uint64_t uses_dropped;       /* Tokens that left the window early, and candidates that had no room. */
    uint64_t stories_not_tested; /* They were dated before the window. */
} detector_stats;

/* It takes no memory until the stream has a date. */
detector *detector_new(size_t memory_bytes);
void detector_free(detector *d); /* NULL is fine. */

/* These two take every closed round of a dated stream in turn. The first finds its candidates, and the
 * second, which no longer needs the round, adds the findings. After a failure, which is that of `past`, only
 * detector_free may be called. */
void detector_take(detector *d, const round_view *round, const watchlist *asked);
status detector_weigh(detector *d, const watchlist *asked, const exact_past *past, findings *out, error *err);
/* After a round, adds the finding of a sense that appeared or grew in it. */
void detector_add_sense(detector *d, const watchlist *asked, sense_growth *growth, findings *out);
detector_stats detector_get_stats(const detector *d);

/* Equal states give equal bytes. */
void detector_save(const detector *d, sink *s);
/* NULL, with the source failed, if the bytes make no sense. */
detector *detector_load(size_t memory_bytes, source *s);
