/* A use is sketched in two blocks of unit length: its *subject*, the leading dimensions of the words within a
 * few tokens, and its *neighbours*, the two tokens beside it under the hashing trick (Weinberger et al., ICML
 * 2009). News moves a word's subject all the time. A new sense also moves its neighbours, and adds to its
 * uses. */
#include "meaning/senses/shift_screen.h"

#include "base/hash.h"
#include "base/memory.h"
#include "meaning/senses/encoder.h"

#include <math.h>

enum { BLOCK = 64, BLOCKS = 2, SKETCH = BLOCK * BLOCKS, SUBJECT = 0, NEIGHBOURS = 1 };
enum { REACH = 6, ROUND_USES_MAX = 24, PART_TERMS = 512 };
enum { RECENT_DAYS = 30, PAST_DAYS = 730, PAST_USES_MAX = 400, REST_DAYS = 50 };
static const float USES_MIN = 15, RECENT_MIN = 5, PAST_MIN = 10;
static const float SCREENED_WEIGHT_MIN = 0.3f, CONTEXT_WEIGHT_MIN = 0.2f;
static const float USUAL_RATE = 0.02f;  /* How quickly a term's usual discrepancy follows the latest. */
static const float NOISE_SPREAD = 0.2f; /* The deviation of a discrepancy, as a part of its bias. */
static const float VARIANCE_MIN = 0.2f; /* Of a block, however alike the past uses are. */

/* Uses fade from `recent` into `past`. */
typedef struct {
    float day;                        /* When it was last brought up to date. */
    float picked_day, picked_stories; /* When it was last picked, and its recent stories then, or 0. */
    float recent_weight, recent_squares, past_weight;
    float recent_stories, past_stories; /* Sampled or not. */
    float usual[BLOCKS];                /* The mean discrepancy in earlier rounds. */
    half recent[SKETCH], past[SKETCH];  /* Means. */
} term_state;

struct shift_screen {
    term_state *terms;
    uint32_t count, capacity, left_out;
    term_state stream; /* Only its counts of stories are used. */
    int64_t origin_s;  /* Days count from here. */
};

shift_screen *shift_screen_new(size_t memory_bytes)
{
    shift_screen *s = NEW(shift_screen, 1);
    s->capacity = (uint32_t)MIN(memory_bytes / (sizeof(term_state) + 2 * ROUND_USES_MAX), UINT32_MAX);
    s->origin_s = TIME_NONE;
    return s;
}

void shift_screen_free(shift_screen *s)
{
    if (s)
        free(s->terms);
    free(s);
}

static void follow_vocabulary(shift_screen *s, const round_view *round)
{
    if (round->renumbered) {
        uint32_t kept = 0;
        for (uint32_t term = 0; term < s->count; term++)
            if (round->renumbered[term] != TERM_NONE)
                s->terms[kept++] = s->terms[term];
        s->count = kept;
    }
    uint32_t wanted = MIN(round->lexicon->term_count, s->capacity);
    s->left_out = round->lexicon->term_count - wanted;
    if (wanted <= s->count)
        return;
    RESIZE(s->terms, wanted);
    memset(s->terms + s->count, 0, (wanted - s->count) * sizeof *s->terms);
    s->count = wanted;
}

typedef struct {
    uint32_t sentence, token;
} position;

/* The first use in each story, for each term that is screened. */
typedef struct {
    uint32_t *stories, *starts; /* For each term; `starts` has one more. */
    position *uses;
} harvest;

/* With no room for uses yet, it counts stories. Otherwise it keeps an even spread of them. */
static void walk(const chunk *text, const float *weights, uint32_t term_count, harvest *h)
{
    uint32_t *last = NEW(uint32_t, term_count), *seen = NEW(uint32_t, term_count);
    for (uint32_t story = 0; story < text->story_count; story++) {
        const chunk_story *one = &text->stories[story];
        for (uint32_t n = one->first_sentence;
             one->time_s != TIME_NONE && n < one->first_sentence + one->sentence_count; n++) {
            const chunk_sentence *s = &text->sentences[n];
            for (uint32_t at = s->first_token; at < s->first_token + s->token_count; at++) {
                uint32_t term = text->words[at];
                if (term >= term_count || last[term] == story + 1 || weights[term] < SCREENED_WEIGHT_MIN)
                    continue;
                last[term] = story + 1;
                uint64_t nth = seen[term]++;
                if (h->uses && h->starts[term + 1] > h->starts[term])
                    h->uses[h->starts[term] + nth * (h->starts[term + 1] - h->starts[term]) /
                                                  h->stories[term]] = (position){n, at};
            }
        }
    }
    free(h->stories);
    h->stories = seen;
    free(last);
}

static harvest gather(const round_view *round, const float *weights, uint32_t term_count)
{
    harvest h = {.starts = NEW(uint32_t, (size_t)term_count + 1)};
    walk(round->text, weights, term_count, &h);
    for (uint32_t term = 0; term < term_count; term++)
        h.starts[term + 1] =
            h.starts[term] +
            (round->lexicon->counts[term] < USES_MIN ? 0 : MIN(h.stories[term], ROUND_USES_MAX));
    h.uses = NEW(position, h.starts[term_count]);
    walk(round->text, weights, term_count, &h);
    return h;
}

/* A use's sketch is added to the sum. */
static void sketch_use(const round_view *round, const float *weights, position use, float *sum)
{
    const lexicon *lex = round->lexicon;
    const chunk_sentence *s = &round->text->sentences[use.sentence];
    const uint32_t *words = round->text->words;
    uint32_t begin = use.token - MIN(use.token - s->first_token, REACH);
    uint32_t end = MIN(use.token + REACH + 1, s->first_token + s->token_count);
    size_t n = MIN(lex->dimensions, BLOCK);
    float subject[BLOCK] = {0}, v[BLOCK];
    for (uint32_t at = begin; at < end; at++) {
        if (words[at] == TERM_NONE || words[at] == words[use.token] ||
            weights[words[at]] < CONTEXT_WEIGHT_MIN)
            continue;
        vector_from_half(v, lexicon_vector(lex, words[at]), n);
        vector_add(subject, weights[words[at]], v, n);
    }
    float length = sqrtf(vector_dot(subject, subject, BLOCK));
    vector_add(sum + SUBJECT * BLOCK, length > 0 ? 1 / length : 0, subject, BLOCK);
    for (int side = 0; side < FLANKS; side++) {
        bool is_edge = side == LEFT ? use.token == begin : use.token + 1 == end;
        uint32_t word = is_edge ? TERM_NONE : words[side == LEFT ? use.token - 1 : use.token + 1];
        uint64_t hash = hash_pair(word == TERM_NONE ? is_edge : lex->hashes[word],
                                  lex->hashes[words[use.token]] + (uint64_t)side);
        sum[NEIGHBOURS * BLOCK + hash % BLOCK] += (hash >> 63 ? 1 : -1) / sqrtf(FLANKS);
    }
}

/* Gives the part of the recent uses that stays recent. */
static float age_stories(term_state *t, float day, float stories)
{
    float kept = expf(-fmaxf(day - t->day, 0) / RECENT_DAYS);
    t->past_stories =
        t->past_stories * expf(-fmaxf(day - t->day, 0) / PAST_DAYS) + (1 - kept) * t->recent_stories;
    t->recent_stories = kept * t->recent_stories + stories;
    t->day = day;
    return kept;
}

static void blend(float *mean, float *weight, const float *sum, float sum_weight)
{
    float total = *weight + sum_weight;
    if (!(total > 0))
        return;
    vector_scale(mean, *weight / total, SKETCH);
    vector_add(mean, 1 / total, sum, SKETCH);
    *weight = total;
}

/* For each block, in deviations, with long tails drawn in. */
typedef struct {
    float distances[BLOCKS]; /* Between the two means, against chance and what is usual for the term. */
    float retreats[BLOCKS];  /* How far the recent uses have lost what the past ones had in common. */
} discrepancy;

static discrepancy update(term_state *t, float day, float stories, const float *sum, float uses)
{
    float recent[SKETCH], past[SKETCH], faded[SKETCH] = {0};
    vector_from_half(recent, t->recent, SKETCH);
    vector_from_half(past, t->past, SKETCH);
    float kept = age_stories(t, day, stories), fading = (1 - kept) * t->recent_weight;
    vector_add(faded, fading, recent, SKETCH);
    t->past_weight = fminf(t->past_weight, PAST_USES_MAX);
    blend(past, &t->past_weight, faded, fading);
    t->recent_weight *= kept;
    t->recent_squares = kept * kept * t->recent_squares + uses;
    blend(recent, &t->recent_weight, sum, uses);
    vector_to_half(t->recent, recent, SKETCH);
    vector_to_half(t->past, past, SKETCH);

    discrepancy d;
    float sampling = t->recent_squares / (t->recent_weight * t->recent_weight) + 1 / fmaxf(t->past_weight, 1);
    vector_add(recent, -1, past, SKETCH);
    for (size_t b = 0; b < BLOCKS; b++) {
        const float *old = past + b * BLOCK, *change = recent + b * BLOCK;
        float shared = vector_dot(old, old, BLOCK), bias = sampling * fmaxf(1 - shared, VARIANCE_MIN);
        float distance = vector_dot(change, change, BLOCK) - bias;
        d.distances[b] = asinhf(distance / (NOISE_SPREAD * bias + t->usual[b]));
        d.retreats[b] = asinhf(-vector_dot(old, change, BLOCK) / sqrtf(bias * (shared + 0.01f) / BLOCK));
        if (t->recent_weight >= RECENT_MIN && t->past_weight >= PAST_MIN)
            t->usual[b] += USUAL_RATE * (fmaxf(distance, 0) - t->usual[b]);
    }
    return d;
}

/* A sense comes in one of two ways. It is *added* to a common word, whose uses rise a little and lose some of
 * their likeness, or it *takes over* a rarer one. About one score in a hundred is over 0. The weights only
 * order the words for review, and decide nothing about any. */
static float score(const term_state *t, discrepancy d, float burst, float capitals)
{
    float added = 0.5f * d.distances[SUBJECT] + 0.2f * d.distances[NEIGHBOURS] +
                  0.6f * (d.retreats[SUBJECT] + d.retreats[NEIGHBOURS]) + 4.4f * fminf(burst, 0.7f) +
                  2.8f * logf(fminf(t->recent_weight, ROUND_USES_MAX)) + logf(t->past_weight) - 6 * capitals -
                  17.7f;
    float takeover = 0.75f * (d.distances[SUBJECT] + d.distances[NEIGHBOURS]) +
                     0.4f * d.retreats[NEIGHBOURS] + 1.5f * fminf(burst, 2) - 4 * capitals - 4.5f;
    return fmaxf(added, takeover);
}

static float screen_term(shift_screen *s, const round_view *round, const float *weights, const harvest *h,
                         uint32_t term)
{
    float sum[SKETCH] = {0}, day = s->stream.day;
    for (uint32_t i = h->starts[term]; i < h->starts[term + 1]; i++)
        sketch_use(round, weights, h->uses[i], sum);
    term_state *t = &s->terms[term];
    discrepancy d =
        update(t, day, (float)h->stories[term], sum, (float)(h->starts[term + 1] - h->starts[term]));
    bool rests = day < t->picked_day + REST_DAYS && t->recent_stories < 2 * t->picked_stories;
    if (rests || t->recent_weight < RECENT_MIN || t->past_weight < PAST_MIN)
        return 0;
    float expected = t->past_stories * s->stream.recent_stories / (s->stream.past_stories + 1);
    return score(t, d, logf((t->recent_stories + 1) / (expected + 1)),
                 round->lexicon->capitals[term] / round->lexicon->counts[term]);
}

typedef struct {
    shift_screen *screen;
    const round_view *round;
    const float *weights;
    const harvest *uses;
    float *shifts;
} screening;

static void screen_part(void *context, size_t part, unsigned thread)
{
    (void)thread;
    const screening *job = context;
    uint32_t first = (uint32_t)part * PART_TERMS, end = MIN(first + PART_TERMS, job->screen->count);
    for (uint32_t term = first; term < end; term++)
        if (job->uses->starts[term] < job->uses->starts[term + 1])
            job->shifts[term] = screen_term(job->screen, job->round, job->weights, job->uses, term);
}

void shift_screen_round(shift_screen *s, const round_view *round, pool *threads, ranking *picked)
{
    const lexicon *lex = round->lexicon;
    if (lex->time_s == TIME_NONE)
        return;
    follow_vocabulary(s, round);
    s->origin_s = s->origin_s == TIME_NONE ? lex->time_s : s->origin_s;
    age_stories(&s->stream, (float)(lex->time_s - s->origin_s) / DAY_S, (float)round->text->story_count);
    float *weights = NEW(float, lex->term_count);
    for (uint32_t term = 0; term < lex->term_count; term++)
        weights[term] = encoder_word_weight(lex, term);
    harvest h = gather(round, weights, s->count);
    screening job = {s, round, weights, &h, NEW(float, s->count)};
    pool_run(threads, (s->count + PART_TERMS - 1) / PART_TERMS, screen_part, &job);
    for (uint32_t term = 0; term < s->count; term++)
        if (job.shifts[term] > 0)
            ranking_offer(picked, term, job.shifts[term]);
    free(job.shifts);
    for (size_t i = 0; i < picked->count; i++) {
        term_state *t = &s->terms[picked->items[i].id];
        t->picked_day = t->day;
        t->picked_stories = t->recent_stories;
    }
    free(h.stories);
    free(h.starts);
    free(h.uses);
    free(weights);
}

uint32_t shift_screen_left_out(const shift_screen *s)
{
    return s->left_out;
}

#define EACH_NUMBER(DO, t)  \
    DO((t)->day)            \
    DO((t)->picked_day)     \
    DO((t)->picked_stories) \
    DO((t)->recent_weight)  \
    DO((t)->recent_squares) \
    DO((t)->past_weight)    \
    DO((t)->recent_stories) DO((t)->past_stories) DO((t)->usual[SUBJECT]) DO((t)->usual[NEIGHBOURS])

static void put_state(sink *out, const term_state *t)
{
#define PUT(number) put_f32(out, number);
    EACH_NUMBER(PUT, t)
    PUT_ARRAY(out, t->recent, SKETCH);
    PUT_ARRAY(out, t->past, SKETCH);
}

static term_state get_state(source *in)
{
    term_state t;
#define GET(number) source_require(in, isfinite((number) = get_f32(in)));
    EACH_NUMBER(GET, &t)
    GET_ARRAY(in, t.recent, SKETCH);
    GET_ARRAY(in, t.past, SKETCH);
    return t;
}

void shift_screen_save(const shift_screen *s, sink *out)
{
    put_i64(out, s->origin_s);
    put_state(out, &s->stream);
    put_u32(out, s->count);
    for (uint32_t term = 0; term < s->count; term++)
        put_state(out, &s->terms[term]);
}

void shift_screen_load(shift_screen *s, uint32_t term_count, source *in)
{
    s->origin_s = get_i64(in);
    s->stream = get_state(in);
    uint32_t count = get_count(in, sizeof s->stream.past);
    if (!source_require(in,
                        count <= term_count && (s->origin_s == TIME_NONE || time_is_possible(s->origin_s))))
        return;
    s->count = MIN(count, s->capacity);
    s->left_out = term_count - MIN(term_count, s->capacity);
    RESIZE(s->terms, s->count);
    for (uint32_t term = 0; term < count; term++) {
        term_state t = get_state(in);
        if (term < s->count)
            s->terms[term] = t;
    }
}
