#include "meaning/senses/keywords.h"

#include "base/memory.h"
#include "base/scan.h"
#include "meaning/senses/forms.h"

#include <math.h>

enum { SPARE_WORDS = 6 }; /* For each one wanted, since many repeat another. */

/* A word's score is its aptness, times its kinship with the term, its readability, and a bonus for standing
 * in the sense's uses. */
static const float RIVAL_PART = 0.5f;
static const float KINSHIP_FLOOR = 0.1f, KINSHIP_POWER = 0.6f;
static const float FAMILIAR_FREQUENCY = 1e-5f, FAMILIARITY_POWER = 0.1f;
static const float CASING_MISMATCH = 0.25f, PHRASE_PART = 0.8f, NUMBER_PART = 0.5f;
static const float COMPANY_BONUS = 0.15f;

/* For each term, in how many of the cluster's uses it stands. */
static float *count_company(const lexicon *lex, const mixture *m, const cluster *c)
{
    float *company = NEW(float, lex->term_count);
    for (size_t i = 0; i < m->uses->count; i++)
        for (uint32_t at = 0; c->members[i] > 0.5f && at < m->uses->items[i].word_count; at++)
            company[m->uses->items[i].words[at]]++;
    return company;
}

/* From 0 to 1: lower for function words, rare words, and names in a sense that is no name. */
static float readability(const encoder *e, uint32_t word, const mixture *m, const cluster *c)
{
    const lexicon *lex = e->lex;
    float frequency = (float)(lex->counts[word] / fmax(lex->tokens, 1));
    float value = powf(fminf(frequency / FAMILIAR_FREQUENCY, 1), FAMILIARITY_POWER);
    value *= fminf(context_weight(lex, word) / (e->term == TERM_NONE ? 1 : context_weight(lex, e->term)), 1);
    if (m->uses->count && lex->counts[word] > 0)
        value *= 1 - CASING_MISMATCH * fmaxf(lex->capitals[word] / lex->counts[word] - c->capitals, 0);
    uint8_t unlike = lex->kinds[word] & ~e->kinds;
    return value * (unlike & TERM_PHRASE ? PHRASE_PART : 1) * (unlike & TERM_NUMBER ? NUMBER_PART : 1);
}

/* The cosine with the cluster, less part of that with its nearest rival. */
static float aptness(const mixture *m, size_t index, const float *direction)
{
    float own = vector_dot(direction, m->clusters[index]->direction, m->dimensions), rival = 0;
    for (size_t k = 0; own > 0 && k < m->count; k++)
        if (k != index)
            rival = fmaxf(rival, vector_dot(direction, m->clusters[k]->direction, m->dimensions));
    return own - RIVAL_PART * rival;
}

/* Whether two terms share a word, or forms of one, other than the term described. */
static bool overlap(span described, span a, span b)
{
    while (a.size) {
        span word = span_split(&a, '_');
        for (span rest = b; rest.size && !forms_related(word, described);)
            if (forms_related(word, span_split(&rest, '_')))
                return true;
    }
    return false;
}

/* Whether a word is one of the term's own, which says nothing about it. */
static bool names_only_the_term(const encoder *e, uint32_t word)
{
    for (span rest = e->spelling; rest.size;)
        if (forms_related(span_split(&rest, '_'), lexicon_spelling(e->lex, word)))
            return true;
    return false;
}

static bool repeats(const encoder *e, const uint32_t *chosen, size_t count, uint32_t word)
{
    for (size_t i = 0; i < count; i++)
        if (overlap(e->spelling, lexicon_spelling(e->lex, chosen[i]), lexicon_spelling(e->lex, word)))
            return true;
    return false;
}

size_t keywords_choose(const encoder *e, const related_terms *around, const mixture *m, size_t index,
                       uint32_t *out, size_t limit)
{
    const cluster *c = m->clusters[index];
    float *company = count_company(e->lex, m, c);
    ranking best = {NEW(ranked, SPARE_WORDS * limit), SPARE_WORDS * limit, 0};
    for (size_t i = 0; i < around->count; i++) {
        ranked word = around->terms[i];
        float score = aptness(m, index, around->directions + i * m->dimensions);
        if (score > 0) {
            float seen = company[word.id] / (c->size + 10);
            score *= powf(fmaxf(word.score, 0) + KINSHIP_FLOOR, KINSHIP_POWER) *
                     readability(e, word.id, m, c) * (1 + COMPANY_BONUS * log1pf(50 * seen));
        }
        if (!names_only_the_term(e, word.id))
            ranking_offer(&best, word.id, score);
    }
    size_t count = 0;
    for (size_t i = 0; i < best.count && count < limit; i++)
        if (!repeats(e, out, count, best.items[i].id))
            out[count++] = best.items[i].id;
    free(best.items);
    free(company);
    return count;
}
