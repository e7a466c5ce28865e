#include "drift/dossiers.h"

#include "base/memory.h"

#include <math.h>

enum { MALLOC_OVERHEAD = 16 };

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

static void renumber_trail(trail *t, const uint32_t *renumbered)
{
    for (uint32_t i = 0; i < t->count; i++)
        sighting_renumber(&t->items[i], renumbered);
}

void dossiers_renumber(dossiers *d, const round_view *round)
{
    dossier **terms = NEW(dossier *, round->lexicon->term_count);
    const uint32_t *renumbered = round->renumbered;
    for (uint32_t term = 0; term < d->term_count; term++) {
        uint32_t number = renumbered ? renumbered[term] : term;
        if (number == TERM_NONE) {
            forget(d, term);
            continue;
        }
        dossier *file = terms[number] = d->terms[term];
        if (file && renumbered) {
            renumber_trail(&file->trail, renumbered);
            roster_renumber(&file->senses, renumbered);
        }
    }
    if (renumbered)
        renumber_trail(&d->stream, renumbered);
    free(d->terms);
    d->terms = terms;
    d->term_count = round->lexicon->term_count;
}

static size_t dossier_bytes(const dossier *file)
{
    return sizeof *file + file->trail.capacity * sizeof(sighting) + roster_bytes(&file->senses) +
           2 * MALLOC_OVERHEAD;
}

size_t dossiers_bytes(const dossiers *d)
{
    size_t bytes = sizeof *d + d->term_count * sizeof(dossier *);
    for (uint32_t term = 0; term < d->term_count; term++)
        bytes += d->terms[term] ? dossier_bytes(d->terms[term]) : 0;
    return bytes;
}

/* A trail may grow by an eighth before it is thinned, so that the work is spread over many uses. */
static void thin_trails(dossiers *d)
{
    for (uint32_t term = 0; term < d->term_count; term++) {
        dossier *file = d->terms[term];
        if (file && file->trail.count > d->depth + d->depth / 8)
            d->uses_dropped += trail_thin(&file->trail, d->depth, d->today, d->seed);
    }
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

void dossiers_fit(dossiers *d, size_t memory_bytes, const lexicon *lex, const wishes *asked)
{
    trail_thin(&d->stream, TRAIL_DEPTH_MAX, d->today, d->seed);
    thin_trails(d);
    size_t bytes = dossiers_bytes(d);
    if (bytes < memory_bytes / 4 * 3)
        d->depth = MIN(d->depth + 1, TRAIL_DEPTH_MAX);
    while (bytes > memory_bytes && d->depth > TRAIL_DEPTH_MIN) {
        d->depth = MAX(d->depth - d->depth / 32, TRAIL_DEPTH_MIN);
        thin_trails(d);
        bytes = dossiers_bytes(d);
    }
    if (bytes > memory_bytes)
        forget_rarest(d, bytes - memory_bytes, lex, asked);
}

void dossiers_put(sink *s, const dossiers *d)
{
    put_u32(s, d->started);
    put_i64(s, d->now_s);
    put_u32(s, d->depth);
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
        trend_put(s, &file->trend);
        roster_put(s, &file->senses);
        put_day(s, file->settled_day);
        put_day(s, file->alerted_day);
        put_u32(s, file->introduced);
    }
}

static dossier *get_dossier(source *s, uint32_t term_count)
{
    dossier *file = NEW(dossier, 1);
    file->trail = trail_get(s, term_count);
    file->trend = trend_get(s);
    file->senses = roster_get(s, term_count);
    file->settled_day = get_day(s);
    file->alerted_day = get_day(s);
    file->introduced = get_u32(s) != 0;
    return file;
}

dossiers *dossiers_get(source *s, uint64_t seed)
{
    dossiers *d = dossiers_new(seed);
    d->started = get_u32(s) != 0;
    d->now_s = get_i64(s);
    d->today = source_require(s, d->now_s >= TIME_MIN && d->now_s <= TIME_MAX) ? day_of(d->now_s) : 0;
    d->depth = get_u32(s);
    source_require(s, d->depth >= TRAIL_DEPTH_MIN && d->depth <= TRAIL_DEPTH_MAX);
    d->first_story = get_u32(s);
    d->last_story = get_u32(s);
    d->uses_dropped = get_u64(s);
    outlets_get(s, &d->outlets);
    d->term_count = get_count(s, sizeof(uint32_t));
    d->terms = NEW(dossier *, d->term_count);
    d->stream = trail_get(s, d->term_count);
    for (uint32_t term = 0; term < d->term_count; term++)
        if (get_u32(s))
            d->terms[term] = get_dossier(s, d->term_count);
    return d;
}
