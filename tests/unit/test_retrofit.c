#include "base/hash.h"
#include "base/memory.h"
#include "learn/embed/embedding.h"
#include "learn/embed/retrofit.h"
#include "support/suite.h"

/* Each word has an axis of its own, and shares another with the words of its meaning. */
static const struct {
    const char *spelling;
    size_t meaning;
} words[] = {{"corn", 0}, {"corns", 0}, {"corner", 1}, {"maize", 0}, {"ёлка", 2}, {"ёлки", 2}};

static float cosine(const half *vectors, size_t a, size_t b)
{
    float u[DIMENSIONS], v[DIMENSIONS];
    vector_from_half(u, vectors + a * DIMENSIONS, DIMENSIONS);
    vector_from_half(v, vectors + b * DIMENSIONS, DIMENSIONS);
    return vector_dot(u, v, DIMENSIONS) / 2;
}

static void only_words_that_share_a_stem_and_a_meaning_draw_together(void)
{
    vocabulary terms = vocabulary_new();
    half vectors[COUNT_OF(words) * DIMENSIONS];
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        span spelling = span_of(words[i].spelling);
        vocabulary_add(&terms, spelling, hash_bytes(spelling), 0);
        float v[DIMENSIONS] = {0};
        v[words[i].meaning] = v[10 + i] = 1;
        vector_to_half(vectors + i * DIMENSIONS, v, DIMENSIONS);
    }
    retrofit(vectors, &terms, (float[DIMENSIONS]){0}, NULL);
    CU_ASSERT(cosine(vectors, 0, 1) > 0.65f);
    CU_ASSERT_DOUBLE_EQUAL(cosine(vectors, 0, 2), 0, 1e-3);
    CU_ASSERT(cosine(vectors, 0, 3) < 0.55f);
    CU_ASSERT_DOUBLE_EQUAL(cosine(vectors, 4, 5), 0.5,
                           1e-3); /* Three letters are too short a stem, in any script. */
    for (size_t i = 0; i < COUNT_OF(words); i++)
        CU_ASSERT_DOUBLE_EQUAL(cosine(vectors, i, i), 1, 1e-2);
    vocabulary_free(&terms);
}

SUITE(CASE(only_words_that_share_a_stem_and_a_meaning_draw_together));
