#include "drift/dossiers.h"

#include "base/memory.h"
#include "sketch/clock.h"

#include <math.h>
#include <stdatomic.h>

enum {
    BLOCKS = 16,
    MALLOC_OVERHEAD = 16,
    UNSEEN_USES = 4,     /* About so many stories use a word before it enters the vocabulary. */
    AHEAD_DAYS_MAX = 14, /* A date further ahead of the stream is taken for a mistake. */
};

#define NAME_COUNTED_CAPITALS 0.45f /* Not near 1, as capitals in titles are not counted. */

dossiers *dossiers_new(uint64_t seed)
{
    dossiers *d = NEW(dossiers, 1);
    d->seed = seed;
    d->depth = TRAIL_DEPTH_MAX;
    return d;
}

static void forget(dossiers *d, uint32_t term)
{
    dossier *file = d->terms[term];
    if (!file)
        return;
    d->uses_dropped += file->trail.count;
    trail_free(&file->trail);
    roster_free(&file->senses);
    free(file->trend);
    free(file);
    d->terms[term] = NULL;
}

void dossiers_free(dossiers *d)
{
    if (!d)
        return;
    for (uint32_t term = 0; term < d->term_count; term++)
        forget(d, term);
    trail_free(&d->stream);
    free(d->terms);
    free(d);
}

void dossiers_renumber(dossiers *d, const round_view *round)
{
    dossier **terms = NEW(dossier *, round->lexicon->term_count);
    const uint32_t *renumbered = round->renumbered;
    d->first_newcomer = 0;
    for (uint32_t term = 0; term < d->term_count; term++) {
        uint32_t number = renumbered ? renumbered[term] : term;
        if (number == TERM_NONE) {
            forget(d, term);
            continue;
        }
        d->first_newcomer++;
        dossier *file = terms[number] = d->terms[term];
        if (file && renumbered) {
            trail_renumber(&file->trail, renumbered);
            roster_renumber(&file->senses, renumbered);
            if (file->trend)
                trend_forget_numbers(file->trend);
        }
    }
    if (renumbered)
        trail_renumber(&d->stream, renumbered);
    free(d->terms);
    d->terms = terms;
    d->term_count = round->lexicon->term_count;
}

/* The stream's clock trails its last few stories, and nothing may be reported before it was written. */
static int64_t time_of(const round_view *round)
{
    const chunk *text = round->text;
    int64_t clock_s = round->lexicon->time_s, now_s = clock_s;
    for (uint32_t i = text->story_count - MIN(text->story_count, CLOCK_WITNESSES); i < text->story_count; i++)
        if (text->stories[i].time_s <= clock_s + AHEAD_DAYS_MAX * DAY_S)
            now_s = MAX(now_s, text->stories[i].time_s);
    return now_s;
}

void dossiers_advance(dossiers *d, const round_view *round)
{
    const chunk *text = round->text;
    int64_t now_s = time_of(round);
    if (!d->started) {
        d->started = true;
        d->now_s = now_s;
        d->first_day = day_of(now_s);
        d->first_story = (uint32_t)text->stories[0].number;
    }
    now_s = MAX(now_s, d->now_s);
    outlets_age(&d->outlets, day_of(now_s) - day_of(d->now_s));
    d->now_s = now_s;
    d->today = day_of(now_s);
    d->last_story = (uint32_t)text->stories[text->story_count - 1].number;
}

dossier *dossiers_open(dossiers *d, uint32_t term)
{
    if (!d->terms[term]) {
        d->terms[term] = NEW(dossier, 1);
        *d->terms[term] = (dossier){.changed_day = DAY_FIRST,
                                    .alerted_day = DAY_FIRST,
                                    .tested_day = d->today,
                                    .has_gap = term < d->first_newcomer};
    }
    return d->terms[term];
}

/* Stories are numbered as they come, so their numbers measure how much of the stream lies on each side. */
float dossiers_burst(const dossiers *d, const dossier *file, uint32_t place)
{
    const trail *t = &file->trail;
    if (file->has_gap || t->priority_max > 0)
        return 0;
    uint32_t count = t->count - place, all = d->last_story - d->first_story + 1, recent = 0;
    for (uint32_t i = place; i < t->count; i++)
        recent = MAX(recent, d->last_story - t->items[i].story + 1);
    recent = MIN(recent + recent / count, all);
    uint32_t earlier = place + UNSEEN_USES;
    return portion_evidence((portion){count, MAX(recent, count)},
                            (portion){earlier, MAX(all - recent, earlier)});
}

float dossiers_growth(const dossiers *d, const dossier *file, const sighting *first)
{
    const trail *t = &file->trail;
    uint32_t split = trail_find_day(t, first->day), year = trail_find_day(t, first->day - 365);
    uint32_t ordinal = split < t->count ? t->items[split].ordinal : t->stories;
    sighting start = {.story = d->first_story, .ordinal = -(uint32_t)UNSEEN_USES};
    if (year > 0 || (file->has_gap && t->count > 0))
        start = t->items[MAX(year, 1) - 1];
    float rate = numbers_between(start.ordinal, ordinal) / (numbers_between(start.story, first->story) + 1);
    return logf((numbers_between(ordinal, t->stories) + 1) /
                (rate * numbers_between(first->story, d->last_story) + 1));
}

void dossiers_drop_trends(dossiers *d)
{
    for (uint32_t term = 0; term < d->term_count; term++)
        if (d->terms[term]) {
            free(d->terms[term]->trend);
            d->terms[term]->trend = NULL;
        }
}

static size_t dossier_bytes(const dossier *file)
{
    return sizeof *file + file->trail.capacity * sizeof(sighting) + roster_bytes(&file->senses) +
           (file->trend ? sizeof(trend) : 0) + 3 * (size_t)MALLOC_OVERHEAD;
}

typedef struct {
    dossiers *files;
    const lexicon *lex;
    atomic_size_t bytes, dropped;
} thinning;

/* A name has few uses that differ, so half a trail describes it. */
static void thin_block(void *context, size_t block, unsigned thread)
{
    (void)thread;
    thinning *job = context;
    const dossiers *d = job->files;
    size_t bytes = 0, dropped = 0, count = d->term_count;
    for (size_t term = count * block / BLOCKS; term < count * (block + 1) / BLOCKS; term++) {
        if (!d->terms[term])
            continue;
        bool is_name = job->lex->capitals[term] > NAME_COUNTED_CAPITALS * job->lex->counts[term];
        uint32_t depth = is_name ? MAX(d->depth / 2, TRAIL_DEPTH_MIN) : d->depth;
        dropped += trail_thin(&d->terms[term]->trail, depth, d->today, d->seed);
        bytes += dossier_bytes(d->terms[term]);
    }
    job->bytes += bytes;
    job->dropped += dropped;
}

static size_t table_bytes(const dossiers *d)
{
    return sizeof *d + d->term_count * sizeof(dossier *);
}

size_t dossiers_bytes(const dossiers *d)
{
    size_t bytes = table_bytes(d);
    for (uint32_t term = 0; term < d->term_count; term++)
        bytes += d->terms[term] ? dossier_bytes(d->terms[term]) : 0;
    return bytes;
}

/* Returns the bytes left in use. */
static size_t thin_trails(dossiers *d, const lexicon *lex, pool *threads)
{
    thinning job = {d, lex, table_bytes(d), 0};
    pool_run(threads, BLOCKS, thin_block, &job);
    d->uses_dropped += job.dropped;
    return job.bytes;
}

static void forget_rarest(dossiers *d, size_t surplus_bytes, const lexicon *lex, const wishes *asked)
{
    ranked *order = NEW(ranked, d->term_count);
    size_t count = 0;
    for (uint32_t term = 0; term < d->term_count; term++) {
        const dossier *file = d->terms[term];
        if (!file || hash_set_has(asked->watched, lex->hashes[term]))
            continue;
        /* A sense that was born here must be known again when it returns. */
        order[count++] = (ranked){term, roster_has_born(&file->senses) ? -INFINITY : -lex->counts[term]};
    }
    ranked_sort(order, count);
    for (size_t i = 0, freed = 0; i < count && freed < surplus_bytes; i++) {
        freed += dossier_bytes(d->terms[order[i].id]);
        forget(d, order[i].id);
    }
    free(order);
}

void dossiers_fit(dossiers *d, size_t memory_bytes, const lexicon *lex, const wishes *asked, pool *threads)
{
    trail_thin(&d->stream, TRAIL_DEPTH_MAX, d->today, d->seed);
    size_t bytes = thin_trails(d, lex, threads);
    if (bytes < memory_bytes / 4 * 3)
        d->depth = MIN(d->depth + 1, TRAIL_DEPTH_MAX);
    while (bytes > memory_bytes && d->depth > TRAIL_DEPTH_MIN) {
        d->depth = MAX(d->depth - d->depth / 32, TRAIL_DEPTH_MIN);
        bytes = thin_trails(d, lex, threads);
    }
    if (bytes > memory_bytes)
        forget_rarest(d, bytes - memory_bytes, lex, asked);
}

void dossiers_put(sink *s, const dossiers *d)
{
    put_u32(s, d->started);
    put_i64(s, d->now_s);
    put_u32(s, d->depth);
    put_day(s, d->first_day);
    put_u32(s, d->first_story);
    put_u32(s, d->last_story);
    put_u64(s, d->uses_dropped);
    outlets_put(s, &d->outlets);
    put_u32(s, d->term_count);
    trail_put(s, &d->stream);
    for (uint32_t term = 0; term < d->term_count; term++) {
        const dossier *file = d->terms[term];
        put_u32(s, file != NULL);
        if (!file)
            continue;
        trail_put(s, &file->trail);
        roster_put(s, &file->senses);
        put_day(s, file->changed_day);
        put_day(s, file->alerted_day);
        put_day(s, file->tested_day);
        put_f32(s, file->suspicion);
        put_u32(s, file->has_gap | file->introduced << 1 | (file->trend != NULL) << 2);
        if (file->trend)
            trend_put(s, file->trend);
    }
}

static dossier *get_dossier(source *s, uint32_t term_count)
{
    dossier *file = NEW(dossier, 1);
    file->trail = trail_get(s, term_count);
    file->senses = roster_get(s, term_count);
    file->changed_day = get_day(s);
    file->alerted_day = get_day(s);
    file->tested_day = get_day(s);
    file->suspicion = get_f32(s);
    source_require(s, file->suspicion >= 0 && file->suspicion <= 1);
    uint32_t flags = get_u32(s);
    file->has_gap = flags & 1;
    file->introduced = flags & 2;
    if (flags & 4) {
        file->trend = NEW(trend, 1);
        *file->trend = trend_get(s);
    }
    return file;
}

dossiers *dossiers_get(source *s, uint32_t term_count_max, uint64_t seed)
{
    dossiers *d = dossiers_new(seed);
    d->started = get_u32(s) != 0;
    d->now_s = get_i64(s);
    d->today = source_require(s, time_is_possible(d->now_s)) ? day_of(d->now_s) : 0;
    d->depth = get_u32(s);
    source_require(s, d->depth >= TRAIL_DEPTH_MIN && d->depth <= TRAIL_DEPTH_MAX);
    d->first_day = get_day(s);
    d->first_story = get_u32(s);
    d->last_story = get_u32(s);
    d->uses_dropped = get_u64(s);
    outlets_get(s, &d->outlets);
    d->term_count = get_count(s, sizeof(uint32_t));
    source_require(s, d->term_count <= term_count_max);
    d->terms = NEW(dossier *, d->term_count);
    d->stream = trail_get(s, d->term_count);
    for (uint32_t term = 0; term < d->term_count; term++)
        if (get_u32(s))
            d->terms[term] = get_dossier(s, d->term_count);
    return d;
}
