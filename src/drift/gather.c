/* Reads a round's text into the dossiers. */
#include "drift/dossiers.h"

#include "base/hash.h"
#include "base/memory.h"
#include "sketch/clock.h"

enum { AHEAD_DAYS_MAX = 14 }; /* A date further ahead of the stream is taken for a mistake. */

typedef struct {
    dossiers *to;
    const lexicon *lex;
    const float *weights;
    const wishes *asked;
    uint32_t *met_in; /* For each term, the visit during which it was last met. */
    uint32_t visit;
    float rank;
} gatherer;

static void add_sighting(const gatherer *g, trail *t, const sighting_place *place)
{
    int32_t today = g->to->today;
    if (!trail_wants(t, g->rank, today))
        return;
    sighting u = sighting_at(place, g->weights);
    u.day = MIN(u.day, today);
    if (u.context[0] != TERM_NONE)
        trail_add(t, &u, today);
}

static void meet(gatherer *g, uint32_t term, const sighting_place *place)
{
    if (g->met_in[term] == g->visit)
        return;
    g->met_in[term] = g->visit;
    bool is_followed = g->weights[term] > 0 || hash_set_has(g->asked->watched, g->lex->hashes[term]);
    if (!is_followed)
        return;
    dossier **file = &g->to->terms[term];
    if (!*file) {
        *file = NEW(dossier, 1);
        (*file)->settled_day = (*file)->alerted_day = (*file)->trail.spent_day = DAY_FIRST;
    }
    add_sighting(g, &(*file)->trail, place);
}

static void gather_sentence(gatherer *g, sighting_place *place)
{
    const chunk *text = place->text;
    uint32_t first = place->sentence->first_token, end = first + place->sentence->token_count;
    bool wants_phrases = g->asked->watched.count > 0;
    for (place->token = first; place->token < end; place->token++) {
        place->width = 1;
        if (text->words[place->token] != TERM_NONE)
            meet(g, text->words[place->token], place);
        place->width = 2;
        if (wants_phrases && text->phrases[place->token] != TERM_NONE)
            meet(g, text->phrases[place->token], place);
    }
}

/* A term's first use in the text stands for the story, as that is where a name is given in full. The title
 * comes last, since its capitals say nothing. */
static void gather_story(gatherer *g, const chunk *text, const chunk_story *story)
{
    sighting_place place = {.text = text, .story = story};
    const chunk_sentence *sentences = text->sentences + story->first_sentence;
    g->visit++;
    for (int in_title = 0; in_title <= 1; in_title++)
        for (place.sentence = sentences; place.sentence < sentences + story->sentence_count; place.sentence++)
            if ((place.sentence->flags & SENTENCE_TITLE) == in_title)
                gather_sentence(g, &place);

    rng random = {hash_mix(g->to->seed ^ story->number)};
    place.sentence = sentences + rng_below(&random, story->sentence_count);
    place.token = place.sentence->first_token + rng_below(&random, place.sentence->token_count);
    place.width = 1;
    add_sighting(g, &g->to->stream, &place);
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

static void move_clock(dossiers *d, const round_view *round)
{
    const chunk *text = round->text;
    int64_t now_s = time_of(round);
    if (!d->started) {
        d->started = true;
        d->now_s = now_s;
        d->first_story = (uint32_t)text->stories[0].number;
        d->stream.spent_day = DAY_FIRST;
    }
    now_s = MAX(now_s, d->now_s);
    outlets_age(&d->outlets, day_of(now_s) - day_of(d->now_s));
    d->now_s = now_s;
    d->today = day_of(now_s);
    d->last_story = (uint32_t)text->stories[text->story_count - 1].number;
}

void dossiers_gather(dossiers *d, const round_view *round, const float *weights, const wishes *asked)
{
    const chunk *text = round->text;
    move_clock(d, round);
    ranked *order = NEW(ranked, text->story_count);
    size_t count = 0;
    for (uint32_t i = 0; i < text->story_count; i++) {
        const chunk_story *story = &text->stories[i];
        if (story->time_s == TIME_NONE || story->sentence_count == 0 ||
            hash_set_has(asked->muted_sources, story->source))
            continue;
        outlets_count(&d->outlets, (uint16_t)story->source);
        order[count++] = (ranked){i, -trail_rank((uint32_t)story->number, d->seed)};
    }
    ranked_sort(order, count);

    gatherer g = {d, round->lexicon, weights, asked, .met_in = NEW(uint32_t, d->term_count)};
    for (size_t i = 0; i < count; i++) {
        g.rank = -order[i].score;
        gather_story(&g, text, &text->stories[order[i].id]);
    }
    free(g.met_in);
    free(order);
}
