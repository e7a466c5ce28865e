/* A use is sketched in two blocks of unit length: its *subject*, the leading dimensions of the words within a
 * few tokens, and its *neighbours*, the two tokens beside it under the hashing trick (Weinberger et al., ICML
 * 2009). News moves a word's subject all the time. A new sense also moves its neighbours, and adds to its
 * uses. */
#include "meaning/senses/shift_screen.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/quick_log.h"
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

/* A use, by its token and how many more of its sentence are within reach on each side. */
typedef struct {
    uint32_t token;
    uint8_t before, after;
} position;

/* For each term that is screened, an even spread of its first uses in each story. */
typedef struct {
    uint32_t *stories, *starts; /* For each term; `starts` has one more. */
    position *uses;
} harvest;

/* Lists the first use of each screened term in each dated story, counts them by term, and returns how many.
 */
static size_t list_first_uses(const chunk *text, const float *weights, uint32_t term_count, uint32_t *stories,
                              position *out)
{
    uint32_t *due =
        NEW(uint32_t, (size_t)term_count + 1); /* The first story in which a use would be listed. */
    for (uint32_t term = 0; term <= term_count; term++)
        due[term] = term < term_count && weights[term] >= SCREENED_WEIGHT_MIN ? 0 : UINT32_MAX;
    size_t count = 0;
    for (uint32_t story = 0; story < text->story_count; story++) {
        const chunk_story *one = &text->stories[story];
        const chunk_sentence *first = text->sentences + one->first_sentence;
        for (const chunk_sentence *s = first; one->time_s != TIME_NONE && s < first + one->sentence_count;
             s++)
            for (uint32_t i = 0; i < s->token_count; i++) {
                uint32_t at = s->first_token + i, term = MIN(text->words[at], term_count);
                out[count] = (position){at, MIN(i, REACH), MIN(s->token_count - 1 - i, REACH)};
                count += due[term] <= story;
                due[term] = MAX(due[term], story + 1);
            }
    }
    for (size_t i = 0; i < count; i++)
        stories[text->words[out[i].token]]++;
    free(due);
    return count;
}

static harvest gather(const round_view *round, const float *weights, uint32_t term_count)
{
    harvest h = {NEW(uint32_t, term_count), .starts = NEW(uint32_t, (size_t)term_count + 1)};
    position *all = memory_resize(NULL, (size_t)round->text->token_count + 1, sizeof *all);
    size_t count = list_first_uses(round->text, weights, term_count, h.stories, all);
    for (uint32_t term = 0; term < term_count; term++)
        h.starts[term + 1] =
            h.starts[term] +
            (round->lexicon->counts[term] < USES_MIN ? 0 : MIN(h.stories[term], ROUND_USES_MAX));
    h.uses = NEW(position, h.starts[term_count]);
    uint32_t *seen = NEW(uint32_t, term_count);
    for (size_t i = 0; i < count; i++) {
        uint32_t term = round->text->words[all[i].token], room = h.starts[term + 1] - h.starts[term];
        if (room)
            h.uses[h.starts[term] + seen[term]++ * room / h.stories[term]] = all[i];
    }
    free(seen);
    free(all);
    return h;
}

/* A use's sketch is added to the sum. */
static void sketch_use(const round_view *round, const float *weights, position use, float *sum)
{
    const lexicon *lex = round->lexicon;
    const uint32_t *words = round->text->words, own = words[use.token];
    const half *contexts[2 * REACH + 1];
    float scales[2 * REACH + 1], subject[BLOCK];
    vector_clear(subject, BLOCK);
    size_t count = 0;
    for (uint32_t at = use.token - use.before; at <= use.token + use.after; at++) {
        uint32_t word = words[at] == TERM_NONE ? own : words[at];
        contexts[count] = lexicon_vector(lex, word);
        scales[count] = weights[word];
        count += (word != own) & (weights[word] >= CONTEXT_WEIGHT_MIN);
    }
    vector_add_halves(subject, scales, contexts, count, MIN(lex->dimensions, BLOCK));
    float length = sqrtf(vector_dot(subject, subject, BLOCK));
    vector_add(sum + SUBJECT * BLOCK, length > 0 ? 1 / length : 0, subject, BLOCK);
    for (int side = 0; side < FLANKS; side++) {
        bool is_edge = (side == LEFT ? use.before : use.after) == 0;
        uint32_t word = is_edge ? TERM_NONE : words[side == LEFT ? use.token - 1 : use.token + 1];
        uint64_t hash =
            hash_pair(word == TERM_NONE ? is_edge : lex->hashes[word], lex->hashes[own] + (uint64_t)side);
        sum[NEIGHBOURS * BLOCK + hash % BLOCK] += (float)((int)(hash >> 63) * 2 - 1) / sqrtf(FLANKS);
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

/* Moves the means on by a round. `past` starts as zero and `recent` as the sum of the new uses. */
static void update_means(term_state *t, float kept, float uses, float *recent, float *past)
{
    float fading = (1 - kept) * t->recent_weight, staying = kept * t->recent_weight;
    float settled = MIN(t->past_weight, PAST_USES_MAX);
    t->past_weight = settled + fading;
    t->recent_weight = staying + uses;
    t->recent_squares = kept * kept * t->recent_squares + uses;
    if (t->past_weight > 0)
        vector_add_halves(past, (float[]){settled / t->past_weight, fading / t->past_weight},
                          (const half *[]){t->past, t->recent}, 2, SKETCH);
    vector_add_halves(recent, &staying, (const half *[]){t->recent}, 1, SKETCH);
    vector_scale(recent, 1 / t->recent_weight, SKETCH);
    vector_to_half(t->recent, recent, SKETCH);
    vector_to_half(t->past, past, SKETCH);
}

static float quick_asinh(float x)
{
    return copysignf(quick_log(fabsf(x) + sqrtf(x * x + 1)), x);
}

/* For each block, in deviations, with long tails drawn in. */
typedef struct {
    float distances[BLOCKS]; /* Between the two means, against chance and what is usual for the term. */
    float retreats[BLOCKS];  /* How far the recent uses have lost what the past ones had in common. */
} discrepancy;

/* Spoils `recent`. */
static discrepancy compare_means(term_state *t, float *recent, const float *past)
{
    discrepancy d;
    float sampling = t->recent_squares / (t->recent_weight * t->recent_weight) + 1 / fmaxf(t->past_weight, 1);
    vector_add(recent, -1, past, SKETCH);
    for (size_t b = 0; b < BLOCKS; b++) {
        const float *old = past + b * BLOCK, *change = recent + b * BLOCK;
        float shared = vector_dot(old, old, BLOCK), bias = sampling * fmaxf(1 - shared, VARIANCE_MIN);
        float distance = vector_dot(change, change, BLOCK) - bias;
        d.distances[b] = quick_asinh(distance / (NOISE_SPREAD * bias + t->usual[b]));
        d.retreats[b] = quick_asinh(-vector_dot(old, change, BLOCK) / sqrtf(bias * (shared + 0.01f) / BLOCK));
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
    term_state *t = &s->terms[term];
    vector_prefetch(t, sizeof *t);
    float recent[SKETCH], past[SKETCH], day = s->stream.day;
    vector_clear(recent, SKETCH);
    vector_clear(past, SKETCH);
    for (uint32_t i = h->starts[term]; i < h->starts[term + 1]; i++)
        sketch_use(round, weights, h->uses[i], recent);
    update_means(t, age_stories(t, day, (float)h->stories[term]),
                 (float)(h->starts[term + 1] - h->starts[term]), recent, past);
    if (t->recent_weight < RECENT_MIN || t->past_weight < PAST_MIN)
        return 0;
    discrepancy d = compare_means(t, recent, past);
    if (day < t->picked_day + REST_DAYS && t->recent_stories < 2 * t->picked_stories)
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
