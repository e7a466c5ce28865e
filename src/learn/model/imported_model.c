#include "learn/model/imported_model.h"

#include "base/ascii.h"
#include "base/memory.h"
#include "learn/model/discourse.h"

#include <assert.h>

enum { SWEEPS = 9, TEACHING_TERMS_MAX = 60000 };
static const float TOP_COUNT = 2e6f; /* The count that Zipf's law starts from. */

struct imported_model {
    vocabulary terms;
    half *vectors;
    size_t vector_capacity;
    discourse discourse;
    double tokens;
    lexicon view;
};

imported_model *imported_model_new(uint32_t dimensions)
{
    assert(dimensions > 0 && dimensions <= DIMENSIONS_MAX);
    imported_model *f = NEW(imported_model, 1);
    f->terms = vocabulary_new();
    f->discourse = discourse_new(dimensions);
    return f;
}

void imported_model_free(imported_model *f)
{
    if (!f)
        return;
    vocabulary_free(&f->terms);
    discourse_free(&f->discourse);
    free(f->vectors);
    free(f);
}

static uint8_t kind_of(span spelling)
{
    bool has_letter = false;
    for (size_t i = 0; i < spelling.size; i++)
        has_letter |= spelling.data[i] & 0x80 || ascii_is_letter(spelling.data[i]);
    return (memchr(spelling.data, '_', spelling.size) ? TERM_PHRASE : 0) | (has_letter ? 0 : TERM_NUMBER);
}

bool imported_model_add(imported_model *f, span spelling, const float *vector)
{
    uint64_t hash = hash_bytes(spelling);
    if (spelling.size == 0 || vocabulary_find(&f->terms, hash) != TERM_NONE)
        return false;
    uint32_t term = vocabulary_add(&f->terms, spelling, hash, kind_of(spelling));
    f->tokens += f->terms.counts[term] = TOP_COUNT / (float)(term + 1);
    size_t n = f->discourse.dictionary.dimensions;
    float within_range[DIMENSIONS_MAX];
    for (size_t d = 0; d < n; d++)
        within_range[d] = CLAMP(vector[d], -65504.0f, 65504.0f);
    RESERVE(f->vectors, f->vector_capacity, (term + 1) * n);
    vector_to_half(f->vectors + term * n, within_range, n);
    return true;
}

const lexicon *imported_model_learn(imported_model *f, uint64_t seed, pool *threads)
{
    discourse_input in = {&f->terms, f->vectors, &(rng){seed}, threads};
    uint32_t count = MIN(f->terms.count, TEACHING_TERMS_MAX), *frequent = NEW(uint32_t, count);
    for (uint32_t term = 0; term < count; term++)
        frequent[term] = term;
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        discourse_learn(&f->discourse, in, frequent, count);
    discourse_polish(&f->discourse, in);
    free(frequent);
    f->view = discourse_view(&f->discourse, &f->terms, f->vectors);
    f->view.tokens = f->tokens;
    return &f->view;
}
