#include "learn/model/lexicon.h"

#include "base/hash.h"
#include "base/memory.h"
#include "learn/sketch/vocabulary.h"

#include <assert.h>
#include <math.h>

enum { ALIGNMENT = 8, HEAD_BYTES = 512, HEAD_USED_BYTES = 40 };

uint32_t lexicon_find_hash(const lexicon *lex, uint64_t hash)
{
    return index_find(lex->index, lex->index_size, lex->hashes, hash);
}

uint32_t lexicon_find(const lexicon *lex, span spelling)
{
    return lexicon_find_hash(lex, hash_bytes(spelling));
}

void lexicon_unit_vector(const lexicon *lex, uint32_t term, float *out)
{
    vector_from_half(out, lexicon_vector(lex, term), lex->dimensions);
    vector_normalise(out, lex->dimensions);
}

void lexicon_direction(const lexicon *lex, uint32_t term, float *out)
{
    size_t n = lex->dimensions;
    vector_from_half(out, lexicon_vector(lex, term), n);
    float length = sqrtf(vector_dot(out, out, n));
    vector_add(out, length > 0 ? -length : -1, lex->centre, n);
    vector_normalise(out, n);
}

void lexicon_undo_centring(const lexicon *lex, float *vector)
{
    size_t n = lex->dimensions;
    vector_normalise(vector, n);
    vector_scale(vector, sqrtf(fmaxf(1 - vector_dot(lex->centre, lex->centre, n), 0)), n);
    vector_add(vector, 1, lex->centre, n);
    vector_normalise(vector, n);
}

/* The arrays in their stored order, each padded to ALIGNMENT. Vectors come first, after a head as long as
 * one of them, so that one that did not change lies where it did before, and stays out of the delta. */
#define EACH_ARRAY(DO, lex, spelling_bytes)                    \
    DO(vectors, (size_t)(lex)->term_count *(lex)->dimensions); \
    EACH_SMALL_ARRAY(DO, lex, spelling_bytes)
#define EACH_SMALL_ARRAY(DO, lex, spelling_bytes)                   \
    DO(centre, (lex)->dimensions);                                  \
    DO(atoms, (size_t)(lex)->atom_count *(lex)->dimensions);        \
    DO(atom_anchors, (size_t)(lex)->atom_count *(lex)->dimensions); \
    DO(atom_ids, (lex)->atom_count);                                \
    DO(atom_parents, (lex)->atom_count);                            \
    DO(code_atoms, (size_t)(lex)->term_count *CODE_SIZE);           \
    DO(code_weights, (size_t)(lex)->term_count *CODE_SIZE);         \
    DO(counts, (lex)->term_count);                                  \
    DO(capitals, (lex)->term_count);                                \
    DO(kinds, (lex)->term_count);                                   \
    DO(hashes, (lex)->term_count);                                  \
    DO(index, (lex)->index_size);                                   \
    DO(spelling_at, (size_t)(lex)->term_count + 1);                 \
    DO(spellings, spelling_bytes)

static void *refill(const void *owned, const void *from, size_t size)
{
    void *items = memory_resize((void *)owned, size, 1);
    return size ? memcpy(items, from, size) : items;
}

void lexicon_copy(lexicon *copy, const lexicon *from, const uint32_t *moved, size_t moved_count)
{
    lexicon old = *copy;
    size_t n = from->dimensions;
    half *vectors = memory_resize((void *)old.vectors, from->term_count * n, sizeof *vectors);
    for (size_t i = 0; i < (moved ? moved_count : from->term_count); i++) {
        uint32_t term = moved ? moved[i] : (uint32_t)i;
        memcpy(vectors + term * n, lexicon_vector(from, term), n * sizeof *vectors);
    }
    *copy = *from;
    copy->vectors = vectors;
#define REFILL(array, count) copy->array = refill(old.array, from->array, (count) * sizeof *from->array)
    EACH_SMALL_ARRAY(REFILL, from, from->spelling_at[from->term_count]);
}

void lexicon_free_copy(lexicon *copy)
{
#define FREE(array, count) free((void *)copy->array)
    EACH_ARRAY(FREE, copy, 0);
    *copy = (lexicon){0};
}

static void put_padded(sink *s, const void *data, size_t size)
{
    put_bytes(s, data, size);
    put_bytes(s, (char[ALIGNMENT]){0}, -size % ALIGNMENT);
}

static const void *get_padded(source *s, size_t size)
{
    return get_view(s, size + -size % ALIGNMENT).data;
}

void lexicon_put(sink *s, const lexicon *lex)
{
    uint32_t spelling_bytes = lex->spelling_at[lex->term_count];
    put_i64(s, lex->time_s);
    put_f64(s, lex->tokens);
    uint32_t sizes[] = {lex->dimensions, lex->term_count, lex->atom_count,
                        lex->index_size, spelling_bytes,  CODE_SIZE};
    put_bytes(s, sizes, sizeof sizes);
    put_bytes(s, (char[HEAD_BYTES]){0}, HEAD_BYTES - HEAD_USED_BYTES);
#define PUT(array, count) put_padded(s, lex->array, (count) * sizeof *lex->array)
    EACH_ARRAY(PUT, lex, spelling_bytes);
}

static bool is_sound(const lexicon *lex, uint32_t spelling_bytes)
{
    bool sound = lex->spelling_at[0] == 0 && lex->spelling_at[lex->term_count] == spelling_bytes;
    for (uint32_t term = 0; term < lex->term_count; term++)
        sound &= lex->spelling_at[term] < lex->spelling_at[term + 1];
    for (size_t i = 0; i < (size_t)lex->term_count * CODE_SIZE; i++)
        sound &= (lex->code_atoms[i] < lex->atom_count) | (lex->code_atoms[i] == ATOM_NONE);
    uint32_t empty = 0;
    for (uint32_t slot = 0; slot < lex->index_size; slot++) {
        empty += lex->index[slot] == TERM_NONE;
        sound &= (lex->index[slot] < lex->term_count) | (lex->index[slot] == TERM_NONE);
    }
    return sound && empty > 0;
}

status lexicon_view(span bytes, lexicon *out, error *err)
{
    assert((uintptr_t)bytes.data % ALIGNMENT == 0);
    source s = source_of(bytes);
    lexicon lex = {.time_s = get_i64(&s)};
    lex.tokens = get_f64(&s);
    lex.dimensions = get_u32(&s);
    lex.term_count = get_u32(&s);
    lex.atom_count = get_u32(&s);
    lex.index_size = get_u32(&s);
    uint32_t spelling_bytes = get_u32(&s);
    source_require(&s, get_u32(&s) == CODE_SIZE && lex.dimensions > 0 && lex.dimensions <= DIMENSIONS_MAX &&
                           lex.atom_count < ATOM_NONE);
    source_require(&s, __builtin_popcount(lex.index_size) == 1 &&
                           (lex.time_s == TIME_NONE || time_is_possible(lex.time_s)));
    get_view(&s, HEAD_BYTES - HEAD_USED_BYTES);
#define GET(array, count) lex.array = get_padded(&s, (count) * sizeof *lex.array)
    EACH_ARRAY(GET, &lex, spelling_bytes);
    if (s.failed || s.left_bytes || !is_sound(&lex, spelling_bytes))
        return fail(err, ERR_CORRUPT, "the terms, vectors and atoms do not fit together");
    *out = lex;
    return OK;
}
