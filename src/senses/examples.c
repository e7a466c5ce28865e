/* Representative sentences. The paper takes the one sentence that an atom explains best. We have a sense's
 * own uses to choose from, so we also ask that a sentence be readable, and unlike those already chosen. */
#include "base/memory.h"
#include "senses/senses.h"

#include <math.h>

enum { TOKENS_FEW = 10, TOKENS_MANY = 28 };
static const float COPY_OVERLAP = 0.6f; /* Sharing so many words, a sentence is a rewrite of another. */
static const float FIT_ENOUGH = 0.65f;  /* A closer fit is only a list of the sense's words. */

static float merit(const context *use, tagging tag)
{
    float tokens = (float)use->token_count;
    float length = fminf(tokens / TOKENS_FEW, 1) * sqrtf(fminf(TOKENS_MANY / fmaxf(tokens, 1), 1));
    return length * tag.confidence * fminf(tag.fit, FIT_ENOUGH) * (use->found ? 1 : 0.1f);
}

/* The share of the shorter context's words that the longer has too. */
static float overlap(const context *a, const context *b)
{
    const context *shorter = a->word_count <= b->word_count ? a : b, *longer = shorter == a ? b : a;
    uint32_t shared = 0;
    for (uint32_t i = 0; i < shorter->word_count; i++) {
        uint32_t j = 0;
        while (j < longer->word_count && longer->words[j] != shorter->words[i])
            j++;
        shared += j < longer->word_count;
    }
    return (float)shared / (float)MAX(shorter->word_count, 1);
}

size_t senses_examples(const senses *s, size_t index, const context *uses, size_t use_count, uint32_t *out,
                       size_t limit)
{
    float *merits = NEW(float, use_count + 1);
    for (size_t i = 0; i < use_count && limit; i++) {
        tagging tag = senses_tag(s, &uses[i]);
        merits[i] = tag.index == (int)index ? merit(&uses[i], tag) : 0;
    }
    size_t count = 0;
    while (count < limit) {
        size_t best = vector_argmax(merits, use_count);
        if (!(merits[best] > 0))
            break;
        out[count++] = (uint32_t)best;
        for (size_t i = 0; i < use_count; i++) {
            float shared = merits[i] > 0 ? overlap(&uses[i], &uses[best]) : 1;
            merits[i] *= shared >= COPY_OVERLAP ? 0 : 1 - shared * shared;
        }
    }
    free(merits);
    return count;
}
