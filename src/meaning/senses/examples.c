#include "meaning/senses/examples.h"

#include "base/memory.h"

#include <math.h>

enum { TOKENS_FEW = 10, TOKENS_MANY = 28 };
static const float COPY_OVERLAP = 0.6f; /* Sharing so many words, a sentence is a rewrite of another. */
static const float COSINE_FLOOR = 0.05f;
static const float COSINE_ENOUGH = 0.65f; /* A closer one is only a list of the sense's words. */

float example_merit(const use_context *use, const tagging *tag)
{
    float tokens = (float)use->token_count;
    float length = fminf(tokens / TOKENS_FEW, 1) * sqrtf(fminf(TOKENS_MANY / fmaxf(tokens, 1), 1));
    return length * tag->confidence * CLAMP(tag->cosine, COSINE_FLOOR, COSINE_ENOUGH);
}

/* The share of the shorter context's words that the longer has too. */
static float overlap(const use_context *a, const use_context *b)
{
    const use_context *shorter = a->word_count <= b->word_count ? a : b, *longer = shorter == a ? b : a;
    uint32_t shared = 0;
    for (uint32_t i = 0; i < shorter->word_count; i++) {
        uint32_t j = 0;
        while (j < longer->word_count && longer->words[j] != shorter->words[i])
            j++;
        shared += j < longer->word_count;
    }
    return (float)shared / (float)MAX(shorter->word_count, 1);
}

size_t examples_choose(const use_context *uses, float *merits, size_t use_count, uint32_t *out, size_t limit)
{
    size_t count = 0;
    while (count < MIN(limit, use_count)) {
        size_t best = vector_argmax(merits, use_count);
        if (!(merits[best] > 0))
            break;
        out[count++] = (uint32_t)best;
        merits[best] = 0;
        for (size_t i = 0; i < use_count; i++) {
            float shared = merits[i] > 0 ? overlap(&uses[i], &uses[best]) : 1;
            merits[i] *= shared >= COPY_OVERLAP ? 0 : 1 - shared * shared;
        }
    }
    return count;
}
