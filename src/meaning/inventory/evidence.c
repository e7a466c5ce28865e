#include "meaning/inventory/evidence.h"

#include "base/memory.h"
#include "base/statistics.h"
#include "meaning/senses/examples.h"

#include <math.h>

/* A chart has many short rows, and few long ones. */
enum { WEEK_USES = 100, MONTH_USES = 200, LONGER_USES = 400 };

size_t evidence_limit(time_range within)
{
    int64_t days = within.first_s == TIME_NONE ? INT64_MAX : (within.last_s - within.first_s) / DAY_S;
    return days < 7 ? WEEK_USES : days < 31 ? MONTH_USES : LONGER_USES;
}

use_context context_of_citation(const lexicon *lex, const citation *cited)
{
    use_context c = context_at(lex, cited->words, (token_range){cited->first_token, cited->token_count});
    c.time_s = cited->time_s;
    return c;
}

static const story_info *story_of(const tagged_use *x)
{
    return &x->drawn.use.story;
}

static int by_value(const void *a, const void *b)
{
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

static void count_sources(evidence *e)
{
    uint64_t *pairs = NEW(uint64_t, e->count); /* A slot, then a source. */
    for (size_t i = 0; i < e->count; i++)
        pairs[i] = (uint64_t)tally_slot(e->items[i].tag.index) << 32 | story_of(&e->items[i])->source;
    qsort(pairs, e->count, sizeof *pairs, by_value);
    for (size_t i = 0; i < e->count; i++)
        e->tally.sources[pairs[i] >> 32] += (uint32_t)pairs[i] && (!i || pairs[i] != pairs[i - 1]);
    free(pairs);
}

static void count_votes(evidence *e)
{
    tally *t = &e->tally;
    double uses = 0;
    t->sampled = e->count;
    for (const tagged_use *x = e->items; x < e->items + e->count; x++) {
        double stands_for = (double)x->drawn.story_uses / x->drawn.story_drawn;
        t->stories += x == e->items || story_of(x)->number != story_of(x - 1)->number;
        t->votes[tally_slot(x->tag.index)] += 1.0 / x->drawn.story_drawn;
        t->uses[tally_slot(x->tag.index)] += stands_for;
        uses += stands_for;
    }
    for (size_t slot = 0; slot <= SENSES_MAX && uses > 0; slot++)
        t->uses[slot] *= (double)e->totals.uses / uses;
}

static status read_context(corpus *c, context_cache *cache, const encoder *e, const occurrence *use,
                           use_context *out, error *err)
{
    const use_context *known = cache ? context_cache_get(cache, use) : NULL;
    if (known) {
        *out = *known;
        return OK;
    }
    citation cited;
    TRY(corpus_cite(c, e->spelling, use, &cited, err));
    *out = context_of_citation(e->lex, &cited);
    if (cache)
        context_cache_put(cache, use, out);
    return OK;
}

status evidence_read(corpus *c, context_cache *cache, const tagger *t, const story_filter *filter,
                     size_t limit, evidence *out, error *err)
{
    const encoder *e = tagger_encoder(t);
    use_sample sample = {0};
    status st = c ? use_sample_draw(c, e->spelling, filter, limit, 0, &sample, err) : OK;
    *out = (evidence){sample.totals, .items = NEW(tagged_use, sample.count)};
    for (size_t i = 0; st == OK && i < sample.count; i++) {
        tagged_use *x = &out->items[out->count];
        x->drawn = sample.items[i];
        if ((st = read_context(c, cache, e, &x->drawn.use, &x->context, err)) != OK)
            break;
        out->count++;
        x->tag = tagger_tag(t, &x->context);
        x->vote = 1.0f / (float)x->drawn.story_drawn;
    }
    use_sample_free(&sample);
    count_votes(out);
    count_sources(out);
    return st;
}

void evidence_free(evidence *e)
{
    free(e->items);
    *e = (evidence){0};
}

bool evidence_is_estimate(const evidence *e)
{
    return e->count < e->totals.uses;
}

bool tally_is_thin(const tally *t)
{
    return t->stories < STORIES_ENOUGH;
}

/* Wilson's score interval, with each story as one observation. */
estimate tally_estimate(const tally *t, int index)
{
    double n = (double)t->stories, z2 = NORMAL_95 * NORMAL_95;
    if (!t->stories)
        return (estimate){NAN, 0, 1};
    double share = fmin(t->votes[tally_slot(index)] / n, 1), centre = (share * n + z2 / 2) / (n + z2);
    double reach = NORMAL_95 * sqrt(share * (1 - share) * n + z2 / 4) / (n + z2);
    return (estimate){share, CLAMP(centre - reach, 0, share), CLAMP(centre + reach, share, 1)};
}

size_t evidence_examples(const evidence *e, int index, uint32_t *out, size_t limit)
{
    use_context *contexts = NEW(use_context, e->count);
    float *merits = NEW(float, e->count);
    uint32_t *places = NEW(uint32_t, e->count);
    size_t count = 0;
    for (uint32_t i = 0; limit && i < e->count; i++) {
        const tagged_use *x = &e->items[i];
        if (x->tag.index != index)
            continue;
        /* A story puts up only its best sentence, unless it is so long as to have given many. */
        float merit = example_merit(&x->context, &x->tag);
        if (!count || story_of(&e->items[places[count - 1]])->number != story_of(x)->number ||
            x->drawn.story_drawn > STORIES_ENOUGH)
            count++;
        else if (merits[count - 1] >= merit)
            continue;
        places[count - 1] = i;
        contexts[count - 1] = x->context;
        merits[count - 1] = merit;
    }
    count = examples_choose(contexts, merits, count, out, limit);
    for (size_t i = 0; i < count; i++)
        out[i] = places[out[i]];
    free(places);
    free(merits);
    free(contexts);
    return count;
}
