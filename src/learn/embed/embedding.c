#include "learn/embed/embedding.h"

#include "base/hash.h"
#include "base/memory.h"
#include "learn/embed/gram.h"

embedding embedding_new(void)
{
    return (embedding){.gram = NEW(float, GRAM_SIZE), .inverse = NEW(float, GRAM_SIZE)};
}

embedding embedding_copy(embedding *e)
{
    embedding copy = *e;
    copy.vectors = COPY(e->vectors, (size_t)e->count * DIMENSIONS);
    copy.weights = COPY(e->weights, e->count);
    copy.gram = COPY(e->gram, GRAM_SIZE);
    copy.inverse = COPY(e->inverse, GRAM_SIZE);
    e->packed = NULL;
    e->packed_units = NULL;
    e->packed_count = e->packed_capacity = 0;
    return copy;
}

void embedding_free(embedding *e)
{
    free(e->vectors);
    free(e->weights);
    free(e->gram);
    free(e->inverse);
    free(e->packed);
    free(e->packed_units);
    *e = (embedding){0};
}

static void set_count(embedding *e, uint32_t count)
{
    e->count = count;
    RESIZE(e->vectors, (size_t)count * DIMENSIONS);
    RESIZE(e->weights, count);
}

void embedding_grow(embedding *e, const vocabulary *terms, const pairs *counts, uint64_t seed, pool *threads)
{
    uint32_t first = e->count;
    if (first == terms->count)
        return;
    set_count(e, terms->count);
    double total = gram_total(terms, counts);
    for (uint32_t term = first; term < e->count; term++) {
        rng r = {hash_pair(seed, terms->hashes[term])};
        float v[DIMENSIONS];
        for (size_t d = 0; d < DIMENSIONS; d++)
            v[d] = 0.1f * rng_unit(&r) - 0.05f; /* Not zero, which is a fixed point. */
        vector_to_half(e->vectors + (size_t)term * DIMENSIONS, v, DIMENSIONS);
        e->weights[term] =
            terms->kinds[term] & TERM_PHRASE ? 0 : gram_weight(pairs_totals(counts)[term], total);
    }
    gram_include(e, first, threads);
}

void embedding_renumber(embedding *e, const renumbering *change, pool *threads)
{
    renumber_items(change, e->vectors, DIMENSIONS * sizeof *e->vectors);
    renumber_items(change, e->weights, sizeof *e->weights);
    set_count(e, change->new_count);
    e->packed_count = 0;
    gram_include(e, 0, threads);
}

void embedding_save(const embedding *e, sink *s)
{
    put_u64(s, e->steps_since_rebuild);
    put_u64(s, e->steps_until_inversion);
    PUT_ARRAY(s, e->vectors, (size_t)e->count * DIMENSIONS);
    PUT_ARRAY(s, e->weights, e->count);
    PUT_ARRAY(s, e->gram, GRAM_SIZE);
    PUT_ARRAY(s, e->inverse, GRAM_SIZE);
}

void embedding_load(embedding *e, uint32_t term_count, source *s)
{
    e->steps_since_rebuild = get_u64(s);
    e->steps_until_inversion = get_u64(s);
    if (source_require(s, term_count <= s->left_bytes / (DIMENSIONS * sizeof *e->vectors)))
        set_count(e, term_count);
    GET_ARRAY(s, e->vectors, (size_t)e->count * DIMENSIONS);
    GET_ARRAY(s, e->weights, e->count);
    GET_ARRAY(s, e->gram, GRAM_SIZE);
    GET_ARRAY(s, e->inverse, GRAM_SIZE);
}
