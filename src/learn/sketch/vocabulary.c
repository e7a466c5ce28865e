#include "learn/sketch/vocabulary.h"

#include "base/hash.h"
#include "base/memory.h"

enum { FIRST_CAPACITY = 64, SPELLING_BYTES_MAX = 1024 };

static void index_term(vocabulary *v, uint32_t term)
{
    uint64_t slot = v->hashes[term];
    while (v->index[slot & (v->index_size - 1)] != TERM_NONE)
        slot++;
    v->index[slot & (v->index_size - 1)] = term;
}

static void set_capacity(vocabulary *v, uint32_t capacity)
{
    v->capacity = capacity;
    RESIZE(v->spelling_at, capacity + 1);
    RESIZE(v->hashes, capacity);
    RESIZE(v->counts, capacity);
    RESIZE(v->capitals, capacity);
    RESIZE(v->kinds, capacity);
    v->index_size = 2 * capacity;
    RESIZE(v->index, v->index_size);
    memset(v->index, 0xff, v->index_size * sizeof *v->index);
    for (uint32_t term = 0; term < v->count; term++)
        index_term(v, term);
}

vocabulary vocabulary_new(void)
{
    vocabulary v = {0};
    set_capacity(&v, FIRST_CAPACITY);
    v.spelling_at[0] = 0;
    return v;
}

void vocabulary_free(vocabulary *v)
{
    buffer_free(&v->spellings);
    free(v->spelling_at);
    free(v->hashes);
    free(v->counts);
    free(v->capitals);
    free(v->kinds);
    free(v->index);
    *v = (vocabulary){0};
}

uint32_t vocabulary_add(vocabulary *v, span spelling, uint64_t hash, uint8_t kind)
{
    if (v->count == v->capacity)
        set_capacity(v, 2 * v->capacity);
    uint32_t term = v->count++;
    buffer_append(&v->spellings, spelling.data, spelling.size);
    v->spelling_at[term + 1] = (uint32_t)v->spellings.size;
    v->hashes[term] = hash;
    v->counts[term] = v->capitals[term] = 0;
    v->kinds[term] = kind;
    index_term(v, term);
    return term;
}

/* The terms that have a new number, or all of them if `numbers` is NULL. */
static vocabulary copy_terms(const vocabulary *v, const uint32_t *numbers)
{
    vocabulary copy = vocabulary_new();
    for (uint32_t term = 0; term < v->count; term++) {
        if (numbers && numbers[term] == TERM_NONE)
            continue;
        uint32_t added = vocabulary_add(&copy, vocabulary_spelling(v, term), v->hashes[term], v->kinds[term]);
        copy.counts[added] = v->counts[term];
        copy.capitals[added] = v->capitals[term];
    }
    return copy;
}

vocabulary vocabulary_copy(const vocabulary *v)
{
    return copy_terms(v, NULL);
}

void vocabulary_renumber(vocabulary *v, const renumbering *change)
{
    vocabulary kept = copy_terms(v, change->numbers);
    vocabulary_free(v);
    *v = kept;
}

void vocabulary_save(const vocabulary *v, sink *s)
{
    put_u32(s, v->count);
    for (uint32_t term = 0; term < v->count; term++)
        put_span(s, vocabulary_spelling(v, term));
    PUT_ARRAY(s, v->kinds, v->count);
    PUT_ARRAY(s, v->counts, v->count);
    PUT_ARRAY(s, v->capitals, v->count);
}

void vocabulary_load(vocabulary *v, source *s)
{
    for (uint32_t left = get_count(s, sizeof(uint32_t)); left > 0; left--) {
        char bytes[SPELLING_BYTES_MAX];
        span spelling = {bytes, get_u32(s)};
        if (!source_require(s, spelling.size > 0 && spelling.size <= sizeof bytes))
            return;
        get_bytes(s, bytes, spelling.size);
        vocabulary_add(v, spelling, hash_bytes(spelling), 0);
    }
    GET_ARRAY(s, v->kinds, v->count);
    GET_ARRAY(s, v->counts, v->count);
    GET_ARRAY(s, v->capitals, v->count);
}
