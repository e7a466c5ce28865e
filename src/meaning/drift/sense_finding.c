#include "meaning/drift/sense_finding.h"

#include "meaning/drift/assessment.h"

#include <float.h>
#include <math.h>

enum { SURE_STORIES = 10 }; /* With fewer, a sense counts for less. */

static float burst_of(const bursts *b, span term)
{
    story_counts counts = bursts_counts(b, ngram_key_of_spelling(term));
    counts.recent += 0.5;
    return (float)CLAMP(burst_ratio(counts), 0.1, 100);
}

/* How the word is used in the window. All zero if it is not. */
static features features_of_word(const bursts *b, span word)
{
    candidates one = candidates_new(sizeof(candidate));
    candidates_ask(&one, &b->text, word);
    candidates_locate(&one, &b->text);
    features f = one.count > 0 && one.items[0].use_count > 0 ? features_of(b, one.items) : (features){0};
    candidates_free(&one);
    return f;
}

static cause cause_of(const sense_growth *g, const features *word)
{
    if (g->capitals <= 0.5F)
        return g->is_new ? CAUSE_NEW_SENSE : CAUSE_SENSE_SHIFT;
    bool stands_alone = word->beside_capital + 3 * word->personal < 0.4F * word->capitalised;
    return word->ordinary_word > 0 && word->calendar == 0 && g->word.size > 2 && stands_alone
               ? CAUSE_NEW_NAME
               : cause_in_news(word);
}

/* Real news has too few new senses to fit weights to, so this is a plain product of what one must be: far
 * from the older senses, and new among the word's uses. Unless it is a name, it must also be more than a
 * piece of one expression, and more than the echo of a subject that is in the news. */
static float score_of(const sense_growth *g, const features *word, cause why)
{
    float distance = CLAMP(1 - g->similarity, 0, 1);
    float novelty = MAX(1 - 2 * g->share_before / MAX(g->share_after, FLT_MIN), 0);
    novelty *= MIN(g->stories / SURE_STORIES, 1);
    if (why == CAUSE_NEW_NAME)
        return distance * novelty;
    float freedom = MAX(1 - 2 * word->fixed_neighbour, 0);
    return cause_is_language(why) ? distance * novelty * freedom / sqrtf(MAX(g->cue_burst, 1)) : 0;
}

finding *sense_finding_add(findings *list, const bursts *b, sense_growth *growth)
{
    float log_sum = 0;
    for (size_t i = 0; i < growth->cue_count; i++)
        log_sum += logf(burst_of(b, growth->cues[i]));
    growth->cue_burst = expf(log_sum / (float)MAX(growth->cue_count, 1));
    features word = features_of_word(b, growth->word);
    finding *f = findings_add(list, growth->word);
    f->cause = cause_of(growth, &word);
    f->score = score_of(growth, &word, f->cause);
    f->since_day = growth->since_day;
    f->is_from_inventory = true;
    return f;
}
