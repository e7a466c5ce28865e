/* The squared-norm (SN) embedding of Arora et al. (2016), in batch. It is the reference for the online one.
 * X counts pairs within 10 words, each by 1 / distance. Over the pairs that occur, it minimises
 *
 *     Σ min(X_ww', 100) · (ln X_ww' − |v_w + v_w'|² − C)²
 *
 * by AdaGrad, on threads that take no locks. One departure saves most of the time and leaves the expected
 * gradient as it is: a pair with X < 1 is visited with probability X, at weight 1.
 *
 *   sn_embedding EPOCHS THREADS TOKENS WORDS VECTORS
 *
 * TOKENS has a document on each line, and WORDS a word. VECTORS gets a row of floats for each word. */
#include "base/hash.h"
#include "base/pool.h"
#include "base/vector.h"
#include "learn/sketch/vocabulary.h"
#include "program.h"

#include <math.h>
#include <string.h>

enum { DIMENSIONS = 256, REACH = 10, BATCH = 4096, LOOK_AHEAD = 2, LINE_FLOATS = 16 };
static const float RATE = 0.05f, WEIGHT_MAX = 100;

typedef struct {
    uint32_t word, other;
    float count;
} pair;

typedef struct {
    float values[DIMENSIONS], squared_gradients[DIMENSIONS];
} word_vector;

typedef struct {
    uint32_t word_count;
    pair *pairs;
    size_t pair_count, pair_capacity;
    word_vector *vectors;
    float bias, bias_squared_gradients; /* C */
    unsigned epoch;
} fit;

static vocabulary read_words(const char *path)
{
    vocabulary words = vocabulary_new();
    size_t size;
    char *text = read_items(path, 1, &size);
    for (size_t start = 0, end = 0; end < size; end++) {
        if (text[end] == '\n') {
            span word = {text + start, end - start};
            vocabulary_add(&words, word, hash_bytes(word), 0);
            start = end + 1;
        }
    }
    free(text);
    return words;
}

/* The numbers of the known words, with REACH blanks around each document. A blank is words->count. */
static uint32_t *read_tokens(const char *path, const vocabulary *words, size_t *count)
{
    size_t size, capacity = REACH;
    char *text = read_items(path, 1, &size);
    uint32_t *tokens = NEW(uint32_t, capacity);
    for (*count = 0; *count < REACH; ++*count)
        tokens[*count] = words->count;
    for (size_t start = 0, end = 0; end <= size; end++) {
        bool ends_document = end == size || text[end] == '\n';
        if (!ends_document && text[end] != ' ')
            continue;
        RESERVE(tokens, capacity, *count + 1 + REACH);
        uint32_t word = vocabulary_find(words, hash_bytes((span){text + start, end - start}));
        if (word != TERM_NONE)
            tokens[(*count)++] = word;
        for (size_t i = 0; ends_document && i < REACH; i++)
            tokens[(*count)++] = words->count;
        start = end + 1;
    }
    free(text);
    return tokens;
}

/* Follows each word's chain of places, and keeps its pairs with the words before it in the vocabulary. */
static void count_pairs(fit *f, const uint32_t *tokens, size_t token_count)
{
    size_t *last = NEW(size_t, f->word_count + 1), *earlier = NEW(size_t, token_count);
    float *row = NEW(float, f->word_count + 1);
    for (size_t place = 0; place < token_count; place++) {
        earlier[place] = last[tokens[place]];
        last[tokens[place]] = place;
    }
    for (uint32_t word = 0; word < f->word_count; word++) {
        memset(row, 0, word * sizeof *row);
        for (size_t place = last[word]; place != 0; place = earlier[place]) {
            for (size_t distance = 1; distance <= REACH; distance++) {
                row[tokens[place - distance]] += 1 / (float)distance;
                row[tokens[place + distance]] += 1 / (float)distance;
            }
        }
        RESERVE(f->pairs, f->pair_capacity, f->pair_count + word);
        for (uint32_t other = 0; other < word; other++)
            if (row[other] > 0)
                f->pairs[f->pair_count++] = (pair){word, other, row[other]};
    }
    free(last);
    free(earlier);
    free(row);
}

static void start_at_random(fit *f, rng *random)
{
    for (size_t i = f->pair_count; i > 1; i--) {
        pair *drawn = &f->pairs[rng_next(random) % i], kept = *drawn;
        *drawn = f->pairs[i - 1];
        f->pairs[i - 1] = kept;
    }
    f->vectors = memory_for_random_reads(f->word_count, sizeof *f->vectors);
    for (word_vector *v = f->vectors; v < f->vectors + f->word_count; v++) {
        for (size_t d = 0; d < DIMENSIONS; d++) {
            v->values[d] = (rng_unit(random) - 0.5f) / (DIMENSIONS + 1);
            v->squared_gradients[d] = 1;
        }
    }
}

#if HAVE_AVX2
__attribute__((target_clones("avx2", "default")))
#endif
static void
descend(word_vector *restrict v, float force, const float *restrict sum, const word_vector *next)
{
    for (size_t line = 0; line < DIMENSIONS; line += LINE_FLOATS) {
        __builtin_prefetch(next->values + line);
        __builtin_prefetch(next->squared_gradients + line);
    }
    for (size_t d = 0; d < DIMENSIONS; d++) {
        float gradient = force * sum[d];
        v->squared_gradients[d] += gradient * gradient;
        v->values[d] += RATE * gradient / sqrtf(v->squared_gradients[d]);
    }
}

/* Returns the pull on C. `next` is only fetched. */
static float step(const fit *f, pair p, pair next, float bias)
{
    word_vector *word = &f->vectors[p.word], *other = &f->vectors[p.other];
    float sum[DIMENSIONS];
    vector_add(memcpy(sum, word->values, sizeof sum), 1, other->values, DIMENSIONS);
    float force = CLAMP(p.count, 1, WEIGHT_MAX) * (logf(p.count) - vector_dot(sum, sum, DIMENSIONS) - bias);
    descend(word, 2 * force, sum, &f->vectors[next.word]);
    descend(other, 2 * force, sum, &f->vectors[next.other]);
    return force;
}

static void fit_batch(void *context, size_t batch, unsigned thread)
{
    (void)thread;
    fit *f = context;
    rng random = {hash_pair(f->epoch, batch)};
    pair visited[BATCH];
    size_t count = 0;
    for (size_t i = batch * BATCH; i < MIN((batch + 1) * BATCH, f->pair_count); i++) {
        visited[count] = f->pairs[i];
        count += rng_unit(&random) < f->pairs[i].count;
    }
    float bias = f->bias, pull = 0;
    for (size_t i = 0; i < count; i++)
        pull += step(f, visited[i], visited[MIN(i + LOOK_AHEAD, count - 1)], bias);
    f->bias_squared_gradients += pull * pull;
    f->bias += RATE * pull / sqrtf(f->bias_squared_gradients);
}

int main(int argc, char **argv)
{
    if (argc != 6) {
        fputs("usage: sn_embedding EPOCHS THREADS TOKENS WORDS VECTORS\n", stderr);
        return 2;
    }
    unsigned epochs = number_argument(argv[1], 1, 1000);
    pool *threads = pool_new(number_argument(argv[2], 1, 1024));
    vocabulary words = read_words(argv[4]);
    size_t token_count;
    uint32_t *tokens = read_tokens(argv[3], &words, &token_count);
    fit f = {.word_count = words.count, .bias_squared_gradients = 1};
    count_pairs(&f, tokens, token_count);
    free(tokens);

    start_at_random(&f, &(rng){1});
    for (f.epoch = 0; f.epoch < epochs; f.epoch++)
        pool_run(threads, (f.pair_count + BATCH - 1) / BATCH, fit_batch, &f);

    float(*rows)[DIMENSIONS] = memory_zeroed(f.word_count, sizeof *rows);
    for (uint32_t word = 0; word < f.word_count; word++)
        memcpy(rows[word], f.vectors[word].values, sizeof *rows);
    write_items(argv[5], rows, sizeof *rows, f.word_count);

    free(rows);
    free(f.vectors);
    free(f.pairs);
    vocabulary_free(&words);
    pool_free(threads);
    return 0;
}
