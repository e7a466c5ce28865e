#include "drift/sense_finding.h"

#include <math.h>

static float burst_of(const bursts *b, span term)
{
    story_counts counts = bursts_counts(b, ngram_key_of_spelling(term));
    counts.recent += 0.5;
    return (float)CLAMP(burst_ratio(counts), 0.1, 100);
}

finding *sense_finding_add(findings *list, const bursts *b, sense_growth *growth)
{
    float log_sum = 0;
    for (size_t i = 0; i < growth->cue_count; i++)
        log_sum += logf(burst_of(b, growth->cues[i]));
    growth->cue_burst = expf(log_sum / (float)MAX(growth->cue_count, 1));
    growth->word_burst = burst_of(b, growth->word);

    finding *f = findings_add(list, growth->word);
    f->cause = growth->capitals > 0.5F ? CAUSE_NEW_NAME
               : growth->is_new        ? CAUSE_NEW_SENSE
                                       : CAUSE_SENSE_SHIFT;
    f->score = MIN(1 - growth->similarity, 1) / MAX(growth->cue_burst, 1);
    f->since_day = growth->since_day;
    return f;
}
