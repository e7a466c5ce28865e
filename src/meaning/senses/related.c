#include "meaning/senses/related.h"

#include "base/memory.h"
#include "meaning/senses/direction_sum.h"
#include "meaning/senses/forms.h"

#include <math.h>

enum { NEAREST = 1200, BISECTIONS = 14, COMPANY_USES_MIN = 3 };
static const float COMPANY_WEIGHT_MIN = 0.5f;

/* A score that about `wanted` of them reach, and no fewer. */
static float cut_for(const float *scores, size_t count, size_t wanted)
{
    float low = 0, high = scores[vector_argmax(scores, count)];
    if (count <= wanted)
        return -INFINITY;
    for (int step = 0; step < BISECTIONS; step++) {
        float middle = (low + high) / 2;
        uint32_t above = 0;
        for (size_t i = 0; i < count; i++)
            above += scores[i] >= middle;
        *(above >= wanted ? &low : &high) = middle;
    }
    return low;
}

/* Ranks by inner product and not by cosine, which would take a second product for each term. That favours
 * long vectors, which belong to the better attested terms. */
static void mark_nearest(const encoder *e, uint8_t *marks)
{
    const lexicon *lex = e->lex;
    float *products = NEW(float, lex->term_count);
    for (uint32_t term = 0; term < lex->term_count; term++)
        products[term] = vector_dot_half(e->direction, lexicon_vector(lex, term), lex->dimensions);
    float cut = cut_for(products, lex->term_count, NEAREST);
    for (uint32_t term = 0, marked = 0; term < lex->term_count && marked < 2 * NEAREST; term++)
        if (products[term] >= cut) {
            marks[term] = COMPANY_USES_MIN;
            marked++;
        }
    free(products);
}

static void mark_company(const lexicon *lex, const use_context *uses, size_t use_count, uint8_t *marks)
{
    for (const use_context *c = uses; c < uses + use_count; c++)
        for (const uint32_t *word = c->words; word < c->words + c->word_count; word++)
            marks[*word] +=
                marks[*word] < COMPANY_USES_MIN && context_weight(lex, *word) >= COMPANY_WEIGHT_MIN;
}

related_terms related_gather(const encoder *e, const use_context *uses, size_t use_count)
{
    const lexicon *lex = e->lex;
    size_t n = lex->dimensions, capacity = 0;
    uint8_t *marks = NEW(uint8_t, lex->term_count);
    mark_nearest(e, marks);
    if (use_count)
        mark_company(lex, uses, use_count, marks);

    related_terms c = {0};
    direction_sum measures;
    direction_sum_begin(&measures, lex, e->direction, NULL);
    for (uint32_t term = 0; term < lex->term_count; term++) {
        if (marks[term] < COMPANY_USES_MIN || forms_related(e->spelling, lexicon_spelling(lex, term)))
            continue;
        RESERVE(c.terms, capacity, c.count + 1);
        c.terms[c.count++] = (ranked){term, direction_sum_measure(&measures, term).cosine};
    }
    free(marks);
    if (c.count)
        ranked_sort(c.terms, c.count);
    c.directions = UNSET(float, c.count *n);
    for (size_t i = 0; i < c.count; i++) {
        lexicon_prefetch(lex, c.terms[MIN(i + 2, c.count - 1)].id);
        lexicon_direction(lex, c.terms[i].id, c.directions + i * n);
    }
    return c;
}

void related_free(related_terms *c)
{
    free(c->terms);
    free(c->directions);
    *c = (related_terms){0};
}
