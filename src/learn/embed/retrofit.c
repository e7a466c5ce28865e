/* Retrofitting (Faruqui et al. 2015), in one step. With u the unit vectors and n relatives,
 *
 *     u_i ← u_i + 0.4 Σ_j u_j / (n + 1)
 *
 * The paper takes relatives from a lexicon. Here they are words with a common stem, by spelling alone, whose
 * vectors already agree somewhat, so that it works in any language that inflects at the end, and "corn" is
 * not drawn to "corner". Pooling the forms of a word gives each the evidence of all. */
#include "learn/embed/retrofit.h"

#include "base/memory.h"
#include "base/utf8.h"
#include "learn/embed/embedding.h"

#include <math.h>

enum {
    STEM_MIN = 3,         /* Characters, where the stem is a whole word. Otherwise one more. */
    SHORT_ENDING_MAX = 2, /* Of the shorter word. */
    LONG_ENDING_MAX = 5,
    NEIGHBOURS = 12, /* Relatives are sought this far to either side, in order of spelling. */
    PARTS = 64,
};
static const float PULL = 0.4f, COSINE_MIN = 0.15f;

typedef struct {
    span spelling;
    uint32_t term, length;
} word;

typedef struct {
    half *vectors;
    const float *centre;
    word *words;
    size_t starts[PARTS + 1];
} job;

static size_t stem_length(const word *a, const word *b)
{
    size_t size = 0;
    while (size < MIN(a->spelling.size, b->spelling.size) && a->spelling.data[size] == b->spelling.data[size])
        size++;
    while (size > 0 && size < a->spelling.size && (a->spelling.data[size] & 0xc0) == 0x80)
        size--;
    return utf8_length((span){a->spelling.data, size});
}

static bool share_a_stem(const word *a, const word *b)
{
    size_t stem = stem_length(a, b), shorter = MIN(a->length, b->length);
    return stem >= (size_t)STEM_MIN + (stem < shorter) && shorter - stem <= SHORT_ENDING_MAX &&
           MAX(a->length, b->length) - stem <= LONG_ENDING_MAX;
}

static int by_spelling(const void *left, const void *right)
{
    span a = ((const word *)left)->spelling, b = ((const word *)right)->spelling;
    int order = memcmp(a.data, b.data, MIN(a.size, b.size));
    return order ? order : COMPARE(a.size, b.size);
}

/* A word as it was, and the sum of its relatives so far. */
typedef struct {
    float unit[DIMENSIONS], direction[DIMENSIONS], relatives[DIMENSIONS];
    float length;
    unsigned relative_count;
} member;

static void take_up(const job *j, const word *w, member *m)
{
    vector_from_half(m->unit, j->vectors + (size_t)w->term * DIMENSIONS, DIMENSIONS);
    m->length = sqrtf(vector_dot(m->unit, m->unit, DIMENSIONS));
    vector_normalise(m->unit, DIMENSIONS);
    memcpy(m->direction, m->unit, sizeof m->unit);
    vector_add(m->direction, -1, j->centre, DIMENSIONS);
    vector_normalise(m->direction, DIMENSIONS);
    memset(m->relatives, 0, sizeof m->relatives);
    m->relative_count = 0;
}

static void relate(member *to, const member *from)
{
    vector_add(to->relatives, 1, from->unit, DIMENSIONS);
    to->relative_count++;
}

static void put_down(const job *j, const word *w, member *m)
{
    if (m->relative_count == 0)
        return;
    vector_add(m->unit, PULL / (float)(m->relative_count + 1), m->relatives, DIMENSIONS);
    vector_normalise(m->unit, DIMENSIONS);
    vector_scale(m->unit, m->length, DIMENSIONS);
    vector_to_half(j->vectors + (size_t)w->term * DIMENSIONS, m->unit, DIMENSIONS);
}

/* A window slides over the words, and each is written once it has left. */
static void retrofit_part(void *context, size_t part, unsigned thread)
{
    (void)thread;
    const job *j = context;
    member ring[NEIGHBOURS + 1];
    size_t first = j->starts[part], end = j->starts[part + 1];
    for (size_t i = first; i < end + NEIGHBOURS; i++) {
        member *newest = &ring[i % COUNT_OF(ring)];
        if (i < end)
            take_up(j, &j->words[i], newest);
        for (size_t k = MAX(i, first + NEIGHBOURS) - NEIGHBOURS; i < end && k < i; k++) {
            member *other = &ring[k % COUNT_OF(ring)];
            if (share_a_stem(&j->words[i], &j->words[k]) &&
                vector_dot(newest->direction, other->direction, DIMENSIONS) > COSINE_MIN) {
                relate(newest, other);
                relate(other, newest);
            }
        }
        if (i >= first + NEIGHBOURS)
            put_down(j, &j->words[i - NEIGHBOURS], &ring[(i - NEIGHBOURS) % COUNT_OF(ring)]);
    }
}

void retrofit(half *vectors, const vocabulary *terms, const float *centre, pool *threads)
{
    job j = {.centre = centre, .words = NEW(word, terms->count)};
    j.vectors = vectors;
    size_t count = 0;
    for (uint32_t term = 0; term < terms->count; term++) {
        span spelling = vocabulary_spelling(terms, term);
        if (terms->kinds[term] == 0)
            j.words[count++] = (word){spelling, term, (uint32_t)utf8_length(spelling)};
    }
    qsort(j.words, count, sizeof *j.words, by_spelling);
    for (size_t part = 1; part <= PARTS; part++) { /* No part ends within a stem. */
        size_t start = MAX(count * part / PARTS, j.starts[part - 1]);
        while (start > 0 && start < count && stem_length(&j.words[start - 1], &j.words[start]) >= STEM_MIN)
            start++;
        j.starts[part] = start;
    }
    pool_run(threads, PARTS, retrofit_part, &j);
    free(j.words);
}
