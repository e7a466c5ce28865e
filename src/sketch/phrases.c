/* Phrases are pairs of neighbouring words with a high normalised pointwise mutual information (Bouma 2009):
 * ln(p(ab) / (p(a) p(b))) / -ln p(ab), which is 0 for chance neighbours and 1 for words never seen apart. */
#include "sketch/admission.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/scan.h"

#include <math.h>

static const double COHESION_MIN = 0.45;
static const double FUNCTION_WORD_SHARE = 4e-3; /* A word this common is in no phrase, ... */
static const float FUNCTION_WORD_COUNT = 2000;  /* ... once there is text enough to tell. */
enum { CUTS_TO_ENTER = 2, LOOK_AHEAD = 16 };

/* Neighbours that might be a phrase. */
typedef struct {
    uint64_t key; /* hash_pair of the two words' hashes. */
    uint32_t token;
    bool capital;
} neighbours;

/* The vocabulary's phrases by key, as a set whose term n stands for the phrase terms[n]. */
typedef struct {
    vocabulary keys;
    uint32_t *terms;
} phrase_table;

static void table_add(phrase_table *table, uint64_t key, uint32_t term)
{
    uint32_t n = vocabulary_add(&table->keys, (span){0}, key, 0);
    table->terms[n] = term;
}

static uint32_t table_find(const phrase_table *table, uint64_t key)
{
    uint32_t n = vocabulary_find(&table->keys, key);
    return n == TERM_NONE ? TERM_NONE : table->terms[n];
}

static phrase_table table_of(const vocabulary *v, uint32_t capacity)
{
    phrase_table table = {vocabulary_new(), NEW(uint32_t, MAX(capacity, v->count))};
    for (uint32_t term = 0; term < v->count; term++) {
        if (!(v->kinds[term] & TERM_PHRASE))
            continue;
        span second = vocabulary_spelling(v, term), first = span_split(&second, '_');
        table_add(&table, hash_pair(hash_bytes(first), hash_bytes(second)), term);
    }
    return table;
}

static size_t list_neighbours(const admission *a, const chunk *text, neighbours *out)
{
    const vocabulary *v = a->terms;
    float common = MAX((float)(a->tokens * FUNCTION_WORD_SHARE), FUNCTION_WORD_COUNT);
    size_t count = 0;
    for (uint32_t n = 0; n < text->sentence_count; n++) {
        const chunk_sentence *s = &text->sentences[n];
        for (uint32_t i = s->first_token; i + 1 < s->first_token + s->token_count; i++) {
            uint32_t first = text->words[i], second = text->words[i + 1];
            if (first == TERM_NONE || second == TERM_NONE)
                continue;
            /* Written down in any case, and kept by counting it: the outcome is too erratic for a branch. */
            out[count] = (neighbours){hash_pair(v->hashes[first], v->hashes[second]), i,
                                      chunk_capital_tells(text, s, i + 1)};
            count += (first != second) & (MAX(v->counts[first], v->counts[second]) < common) &
                     !!(text->flags[i + 1] & TOKEN_JOINED) &
                     !(text->flags[i] & text->flags[i + 1] & TOKEN_NUMBER);
        }
    }
    return count;
}

static bool holds_together(const admission *a, const uint32_t words[2], uint32_t count)
{
    double chance = (double)a->terms->counts[words[0]] * a->terms->counts[words[1]] / a->tokens;
    return log(count / chance) >= COHESION_MIN * log(a->tokens / count);
}

static uint32_t add_phrase(vocabulary *v, const uint32_t words[2])
{
    buffer spelling = {0};
    buffer_printf(&spelling, "%.*s_%.*s", SPAN_ARGS(vocabulary_spelling(v, words[0])),
                  SPAN_ARGS(vocabulary_spelling(v, words[1])));
    uint32_t term =
        vocabulary_add(v, buffer_span(&spelling), hash_bytes(buffer_span(&spelling)), TERM_PHRASE);
    buffer_free(&spelling);
    return term;
}

/* Counts the pairs that are no phrase yet. Those that qualify enter with this round's uses of them. */
static void admit_pairs(const admission *a, chunk *text, const neighbours *pairs, size_t count,
                        phrase_table *table)
{
    /* A trial counts this round's pairs apart, to leave the real counts alone. */
    waiting *counts = a->trial ? waiting_new(count * 2 * sizeof(uint64_t)) : a->phrases;
    for (size_t i = 0; i < count; i++) {
        waiting_prefetch(counts, pairs[MIN(i + LOOK_AHEAD, count - 1)].key);
        waiting_add(counts, pairs[i].key, 1);
    }
    for (size_t i = 0; i < count; i++) {
        waiting_prefetch(counts, pairs[MIN(i + LOOK_AHEAD, count - 1)].key);
        uint64_t key = pairs[i].key;
        uint32_t seen = waiting_count(counts, key) + (a->trial ? waiting_count(a->phrases, key) : 0);
        const uint32_t *words = &text->words[pairs[i].token];
        if ((float)seen < CUTS_TO_ENTER * a->cut || !holds_together(a, words, seen))
            continue;
        uint32_t term = table_find(table, key);
        if (term == TERM_NONE && a->terms->count < a->capacity) {
            term = add_phrase(a->terms, words);
            a->terms->counts[term] = (float)seen;
            a->terms->capitals[term] = pairs[i].capital ? (float)seen : 0;
            table_add(table, key, term);
        }
        text->phrases[pairs[i].token] = term;
    }
    if (a->trial)
        waiting_free(counts);
}

void admit_phrases(const admission *a, chunk *text)
{
    RESIZE(text->phrases, text->token_count);
    memset(text->phrases, 0xff, text->token_count * sizeof *text->phrases);
    neighbours *pairs = memory_resize(NULL, text->token_count, sizeof *pairs);
    size_t count = list_neighbours(a, text, pairs), unknown_count = 0;
    phrase_table table = table_of(a->terms, a->capacity);
    for (size_t i = 0; i < count; i++) {
        uint32_t term = text->phrases[pairs[i].token] = table_find(&table, pairs[i].key);
        if (term == TERM_NONE) {
            pairs[unknown_count++] = pairs[i];
        } else {
            a->terms->counts[term]++;
            a->terms->capitals[term] += pairs[i].capital;
        }
    }
    uint32_t known_count = table.keys.count;
    admit_pairs(a, text, pairs, unknown_count, &table);
    for (uint32_t n = known_count; n < table.keys.count && !a->trial; n++)
        waiting_remove(a->phrases, table.keys.hashes[n]);
    vocabulary_free(&table.keys);
    free(table.terms);
    free(pairs);
}
