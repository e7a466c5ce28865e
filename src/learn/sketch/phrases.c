/* Phrases are pairs of neighbouring words with a high normalised pointwise mutual information (Bouma 2009):
 * ln(p(ab) / (p(a) p(b))) / -ln p(ab), which is 0 for chance neighbours and 1 for words never seen apart. */
#include "learn/sketch/admission.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/scan.h"

#include <math.h>

static const double COHESION_MIN = 0.45;
static const double FUNCTION_WORD_SHARE = 4e-3; /* A word this common is in no phrase, ... */
static const float FUNCTION_WORD_COUNT = 2000;  /* ... once there is text enough to tell. */
enum { CUTS_TO_ENTER = 2, SLICES = 16, HANDFUL = 64 };

/* Neighbours that might be a phrase. */
typedef struct {
    uint64_t key; /* hash_pair of the two words' hashes. */
    uint32_t token;
    bool capital, qualifies;
} neighbours;

/* Phrases by key, as a set whose term n stands for the phrase terms[n]. */
typedef struct {
    vocabulary keys;
    uint32_t *terms;
    uint32_t capacity;
} phrase_table;

/* Some of the sentences. Their neighbours that are a phrase already come last. */
typedef struct {
    neighbours *pairs;
    size_t unknown_count, count;
} slice;

typedef struct {
    const admission *entry_rules;
    chunk *text;
    phrase_table known, entered;
    misra_gries *counts; /* A trial counts this round's pairs apart, to leave the real counts alone. */
    slice slices[SLICES];
} search;

static void table_add(phrase_table *table, uint64_t key, uint32_t term)
{
    uint32_t n = vocabulary_add(&table->keys, (span){0}, key, 0);
    RESERVE(table->terms, table->capacity, n + 1);
    table->terms[n] = term;
}

static uint32_t table_find(const phrase_table *table, uint64_t key)
{
    uint32_t n = vocabulary_find(&table->keys, key);
    return n == TERM_NONE ? TERM_NONE : table->terms[n];
}

static phrase_table table_of(const vocabulary *v)
{
    phrase_table table = {.keys = vocabulary_new()};
    for (uint32_t term = 0; term < v->count; term++) {
        if (!(v->kinds[term] & TERM_PHRASE))
            continue;
        span second = vocabulary_spelling(v, term), first = span_split(&second, '_');
        table_add(&table, hash_pair(hash_bytes(first), hash_bytes(second)), term);
    }
    return table;
}

static void table_free(phrase_table *table)
{
    vocabulary_free(&table->keys);
    free(table->terms);
}

static size_t list_neighbours(const admission *a, const chunk *text, const chunk_sentence *s, neighbours *out)
{
    const vocabulary *v = a->terms;
    float common = MAX((float)(a->tokens * FUNCTION_WORD_SHARE), FUNCTION_WORD_COUNT);
    size_t count = 0;
    for (uint32_t i = s->first_token; i + 1 < s->first_token + s->token_count; i++) {
        uint32_t first = text->words[i], second = text->words[i + 1];
        if (first == TERM_NONE || second == TERM_NONE)
            continue;
        /* Written down in any case, and kept by counting it: the outcome is too erratic for a branch. */
        out[count] = (neighbours){hash_pair(v->hashes[first], v->hashes[second]), i,
                                  chunk_capital_tells(text, s, i + 1), false};
        count += (first != second) & (MAX(v->counts[first], v->counts[second]) < common) &
                 !!(text->flags[i + 1] & TOKEN_JOINED) &
                 !(text->flags[i] & text->flags[i + 1] & TOKEN_NUMBER);
    }
    return count;
}

static void mark_known(void *context, size_t index, unsigned thread)
{
    (void)thread;
    search *job = context;
    chunk *text = job->text;
    slice found = job->slices[index];
    for (size_t n = text->sentence_count * index / SLICES; n < text->sentence_count * (index + 1) / SLICES;
         n++) {
        const chunk_sentence *s = &text->sentences[n];
        memset(text->phrases + s->first_token, 0xff, s->token_count * sizeof *text->phrases);
        found.count += list_neighbours(job->entry_rules, text, s, found.pairs + found.count);
    }
    for (size_t i = 0; i < found.count; i++) {
        neighbours pair = found.pairs[i];
        text->phrases[pair.token] = table_find(&job->known, pair.key);
        if (text->phrases[pair.token] == TERM_NONE) {
            found.pairs[i] = found.pairs[found.unknown_count];
            found.pairs[found.unknown_count++] = pair;
        }
    }
    job->slices[index] = found;
}

static void count_known(const search *job, const slice *s)
{
    for (size_t i = s->unknown_count; i < s->count; i++) {
        uint32_t term = job->text->phrases[s->pairs[i].token];
        job->entry_rules->terms->counts[term]++;
        job->entry_rules->terms->capitals[term] += s->pairs[i].capital;
    }
}

static uint32_t count_of(const search *job, uint64_t key)
{
    return misra_gries_count(job->counts, key) +
           (job->entry_rules->trial ? misra_gries_count(job->entry_rules->phrases, key) : 0);
}

static bool qualifies(const search *job, const neighbours *pair)
{
    const admission *a = job->entry_rules;
    if (invitations_hold(a->invited, pair->key))
        return true;
    uint32_t count = count_of(job, pair->key);
    if ((float)count < CUTS_TO_ENTER * a->cut)
        return false;
    const uint32_t *words = &job->text->words[pair->token];
    double chance = (double)a->terms->counts[words[0]] * a->terms->counts[words[1]] / a->tokens;
    return log(count / chance) >= COHESION_MIN * log(a->tokens / count);
}

/* Each task takes the keys of its own part of the counts, in order, so the number of parts changes nothing.
 */
static void count_unknown(void *context, size_t part, unsigned thread)
{
    (void)thread;
    const search *job = context;
    size_t part_count = pool_size(job->entry_rules->threads);
    for (const slice *s = job->slices; s < job->slices + SLICES; s++)
        for (neighbours *pair = s->pairs, *end = pair + s->unknown_count; pair < end;) {
            neighbours *own[HANDFUL];
            size_t count = 0;
            for (; pair < end && count < HANDFUL; pair++) {
                own[count] = pair;
                count += misra_gries_part(job->counts, pair->key, part_count) == part;
            }
            for (size_t i = 0; i < count; i++) {
                misra_gries_prefetch(job->counts, own[i]->key);
                misra_gries_prefetch(job->entry_rules->phrases, own[i]->key);
            }
            for (size_t i = 0; i < count; i++) {
                misra_gries_add(job->counts, own[i]->key, 1);
                if (qualifies(job, own[i]))
                    own[i]->qualifies = true;
            }
        }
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

static void admit_qualified(search *job, const slice *s)
{
    const admission *a = job->entry_rules;
    for (const neighbours *pair = s->pairs; pair < s->pairs + s->unknown_count; pair++) {
        if (!pair->qualifies || a->terms->count >= a->capacity ||
            table_find(&job->entered, pair->key) != TERM_NONE)
            continue;
        uint32_t term = add_phrase(a->terms, &job->text->words[pair->token]);
        a->terms->counts[term] = (float)count_of(job, pair->key);
        a->terms->capitals[term] = pair->capital ? a->terms->counts[term] : 0;
        table_add(&job->entered, pair->key, term);
        misra_gries_remove(job->counts, pair->key);
    }
}

/* A phrase enters with all of this round's uses of it. */
static void mark_entered(void *context, size_t index, unsigned thread)
{
    (void)thread;
    const search *job = context;
    const slice *s = &job->slices[index];
    for (const neighbours *pair = s->pairs; pair < s->pairs + s->unknown_count; pair++)
        job->text->phrases[pair->token] = table_find(&job->entered, pair->key);
}

void admit_phrases(const admission *a, chunk *text)
{
    RESIZE(text->phrases, text->token_count);
    if (text->sentence_count == 0)
        return;
    neighbours *pairs = memory_resize(NULL, text->token_count, sizeof *pairs);
    search job = {a, text, table_of(a->terms), {.keys = vocabulary_new()}, .counts = a->phrases};
    for (size_t i = 0; i < SLICES; i++)
        job.slices[i].pairs = pairs + text->sentences[text->sentence_count * i / SLICES].first_token;
    pool_run(a->threads, SLICES, mark_known, &job);
    size_t unknown_count = 0;
    for (const slice *s = job.slices; s < job.slices + SLICES; s++) {
        count_known(&job, s);
        unknown_count += s->unknown_count;
    }
    if (a->trial)
        job.counts = misra_gries_new(unknown_count * 2 * sizeof(uint64_t));
    pool_run(a->threads, pool_size(a->threads), count_unknown, &job);
    for (const slice *s = job.slices; s < job.slices + SLICES; s++)
        admit_qualified(&job, s);
    pool_run(a->threads, SLICES, mark_entered, &job);
    if (a->trial)
        misra_gries_free(job.counts);
    table_free(&job.known);
    table_free(&job.entered);
    free(pairs);
}
