/* Naive Bayes over a context's vector and three traits. The weights are those of a logistic regression that
 * tells a word's later uses from another word's, and came out alike on business news and on headlines. */
#include "drift/likeness.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/quick_log.h"

enum { N = SPACE_DIMENSIONS, SLOTS = 1024 };
_Static_assert(SLOTS > 2 * TRAIL_USES_MAX, "the table must never fill");

#define NO_NEIGHBOUR_SHARE 0.12f /* Punctuation, or a word outside the vocabulary. */

static void index_side(likeness_index *index, unsigned side, const lexicon *lex)
{
    const trail *t = index->cloud->trail;
    uint16_t firsts[SLOTS] = {0}; /* One more than the place of the first use with a neighbour. */
    for (uint32_t i = 0; i < t->count; i++) {
        uint32_t word = t->items[i].neighbours[side];
        size_t slot = hash_mix(word) % SLOTS;
        while (firsts[slot] && t->items[firsts[slot] - 1].neighbours[side] != word)
            slot = (slot + 1) % SLOTS;
        firsts[slot] = firsts[slot] ? firsts[slot] : (uint16_t)(i + 1);
        index->kinds[side][i] = firsts[slot] - 1;
        index->rarities[side][i] =
            word == TERM_NONE ? 1 / NO_NEIGHBOUR_SHARE : (float)lex->tokens / MAX(lex->counts[word], 1);
    }
}

void likeness_prepare(likeness_index *index, const cloud *c, const lexicon *lex)
{
    index->cloud = c;
    for (unsigned side = 0; side < SIDE_COUNT; side++)
        index_side(index, side, lex);
    for (uint32_t i = 0; i < c->trail->count; i++) {
        unsigned flags = c->trail->items[i].flags;
        index->kinds[TRAIT_CASE][i] = !(flags & SIGHTING_CASED) ? 0 : flags & SIGHTING_CAPITAL ? 1 : 2;
        index->rarities[TRAIT_CASE][i] = flags & SIGHTING_CASED ? 3 : 0;
    }
}

static void measure_subjects(const cloud *c, const group *g, const bool *members, float *out)
{
    float sum[N];
    cloud_sum(c, g, sum);
    float length = vector_normalise(sum, N);
    cloud_project(c, sum, out);
    for (uint32_t i = 0, count = c->trail->count; i < count; i++) {
        float own = members[i], product = out[i] * length;
        out[i] = (product - own) / sqrtf(fabsf(length * length - own * (2 * product - 1)) + 1e-3f);
    }
}

static void multiply_odds(const likeness_index *index, unsigned trait, const group *g, const bool *members,
                          float *odds)
{
    uint32_t count = index->cloud->trail->count, size = 0;
    const uint16_t *kinds = index->kinds[trait];
    const float *rarities = index->rarities[trait];
    uint16_t tallies[TRAIL_USES_MAX] = {0}, alike[TRAIL_USES_MAX];
    for (const uint16_t *place = g->places; place < g->places + g->count; place++) {
        tallies[kinds[*place]]++;
        size += rarities[*place] > 0;
    }
    for (uint32_t i = 0; i < count; i++)
        alike[i] = tallies[kinds[i]];
    float unit = (1 - LIKENESS_NOVELTY) / (float)(size + 1);
    for (uint32_t i = 0; i < count; i++)
        odds[i] *= 1 - (1 - LIKENESS_NOVELTY) * (float)(rarities[i] > 0) +
                   (float)(alike[i] - members[i]) * unit * rarities[i];
}

void likeness_measure(const likeness_index *index, const bool *members, likeness *out)
{
    uint32_t count = index->cloud->trail->count;
    group g;
    g.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        g.places[g.count] = (uint16_t)i;
        g.count += members[i];
    }
    for (uint32_t i = 0; i < count; i++)
        out->form[i] = 1;
    measure_subjects(index->cloud, &g, members, out->subject);
    for (unsigned trait = 0; trait < TRAIT_COUNT; trait++)
        multiply_odds(index, trait, &g, members, out->form);
    for (uint32_t i = 0; i < count; i++)
        out->form[i] = LIKENESS_FORM_WEIGHT * quick_log(out->form[i]);
}
