#include "meaning/senses/atom_browser.h"

#include "base/hash.h"
#include "base/memory.h"
#include "learn/atoms/sparse_coder.h"
#include "meaning/senses/context.h"
#include "meaning/senses/similarity_scan.h"

#include <math.h>

enum { ATOMS_PER_META = 10, META_SWEEPS = 8, COHESION_WORDS = 10, NEAR_WORDS_MIN = 4 };
static const float NEAR_COSINE = 0.4f;
static const float COHESION_MIN = 0.22f; /* The mean cosine between two words. */

typedef struct {
    const lexicon *lex;
    size_t count;
    float sharpness;
    ranking *rankings; /* By the logarithm of an unnormalised probability. */
    float *totals;
} atom_usage;

/* Our vectors' directions say nothing of frequency, where the paper's lengths do. So common words get a lead,
 * except those that are common everywhere. */
static float log_prior(const lexicon *lex, uint32_t term)
{
    return 0.5f * log1pf(lex->counts[term]) + logf(context_weight(lex, term));
}

static void count_term(void *state, uint32_t term, const float *cosines)
{
    atom_usage *c = state;
    float prior = log_prior(c->lex, term);
    for (size_t k = 0; k < c->count; k++) {
        float score = c->sharpness * cosines[k] + prior;
        c->totals[k] += expf(score);
        ranking_offer(&c->rankings[k], term, score);
    }
}

/* After the paper's clique test: an atom's first words must be near it, and near each other. One that has
 * collapsed on a single word fails the first, and one that gathers odds and ends the second. */
static bool is_junk(const lexicon *lex, const atom_page *page)
{
    size_t n = lex->dimensions, count = MIN(page->word_count, COHESION_WORDS);
    float sum[DIMENSIONS_MAX] = {0}, direction[DIMENSIONS_MAX];
    size_t near = 0;
    for (size_t i = 0; i < count; i++) {
        near += page->words[i].score >= NEAR_COSINE;
        lexicon_direction(lex, page->words[i].id, direction);
        vector_add(sum, 1, direction, n);
    }
    return near < NEAR_WORDS_MIN || vector_dot(sum, sum, n) - count < COHESION_MIN * count * (count - 1);
}

static void describe(const lexicon *lex, const float *directions, size_t count, atom_page *out)
{
    atom_usage c = {lex, count, sqrtf((float)lex->dimensions), NEW(ranking, count), NEW(float, count)};
    for (size_t k = 0; k < count; k++)
        c.rankings[k] = (ranking){out[k].words, ATLAS_WORDS, 0};
    survey(lex, directions, count, count_term, &c);
    for (size_t k = 0; k < count; k++) {
        atom_page *page = &out[k];
        page->word_count = (uint32_t)c.rankings[k].count;
        for (uint32_t i = 0; i < page->word_count; i++) {
            ranked *word = &page->words[i];
            page->probabilities[i] = expf(word->score) / c.totals[k];
            word->score = (word->score - log_prior(lex, word->id)) / c.sharpness;
        }
        page->junk = is_junk(lex, page);
    }
    free(c.rankings);
    free(c.totals);
}

void atom_browser_describe(const lexicon *lex, const uint32_t *atoms, size_t count, atom_page *out)
{
    size_t n = lex->dimensions;
    float *directions = NEW(float, count *n);
    for (size_t k = 0; k < count; k++)
        memcpy(directions + k * n, lexicon_atom(lex, atoms[k]), n * sizeof *directions);
    describe(lex, directions, count, out);
    free(directions);
}

/* Codes every atom, then moves each meta-atom to where it best explains what the others leave of its atoms.
 */
static void meta_sweep(const lexicon *lex, meta_atoms *m, bool learn)
{
    size_t n = lex->dimensions, entries = (size_t)lex->atom_count * ATLAS_PARENTS;
    float *residuals = COPY(lex->atoms, lex->atom_count * n);
    coder c = coder_new(m->directions, m->count, lex->dimensions);
    coder_code(&c, residuals, lex->atom_count, ATLAS_PARENTS, m->parents, m->weights);
    coder_free(&c);
    for (uint32_t meta = 0; learn && meta < m->count; meta++) {
        float step[DIMENSIONS_MAX] = {0}, usage = 0;
        for (size_t i = 0; i < entries; i++) {
            if (m->parents[i] != meta)
                continue;
            vector_add(step, m->weights[i], residuals + i / ATLAS_PARENTS * n, n);
            usage += m->weights[i] * m->weights[i];
        }
        if (usage > 0)
            vector_add(m->directions + meta * n, 1 / usage, step, n);
        vector_normalise(m->directions + meta * n, n);
    }
    free(residuals);
}

meta_atoms meta_atoms_learn(const lexicon *lex)
{
    size_t n = lex->dimensions, entries = (size_t)lex->atom_count * ATLAS_PARENTS;
    uint32_t count = (lex->atom_count + ATOMS_PER_META - 1) / ATOMS_PER_META;
    meta_atoms m = {count, NEW(float, count *n), NEW(uint16_t, entries), NEW(float, entries)};
    /* Seeds are drawn by id, so that much the same groups come back in the next snapshot. */
    ranking seeds = {NEW(ranked, count), count, 0};
    for (uint32_t atom = 0; atom < lex->atom_count; atom++)
        ranking_offer(&seeds, atom, hash_unit(hash_mix(lex->atom_ids[atom])));
    for (uint32_t meta = 0; meta < count; meta++)
        memcpy(m.directions + meta * n, lexicon_atom(lex, seeds.items[meta].id), n * sizeof *m.directions);
    free(seeds.items);
    for (int sweep = 0; sweep <= META_SWEEPS; sweep++)
        meta_sweep(lex, &m, sweep < META_SWEEPS);
    return m;
}

void meta_atoms_free(meta_atoms *m)
{
    free(m->directions);
    free(m->parents);
    free(m->weights);
    *m = (meta_atoms){0};
}

void meta_atoms_describe(const lexicon *lex, const meta_atoms *m, atom_page *out)
{
    describe(lex, m->directions, m->count, out);
}
