#include "drift/sighting.h"

#include "base/memory.h"
#include "text/reading.h"

enum { REACH = 12 }; /* Tokens on each side that may join the context. */

typedef struct {
    const sighting_place *place;
    const float *weights;
    uint32_t *words, count;
    uint32_t spares[CONTEXT_SIZE], spare_count;
} context_draft;

static void offer(context_draft *c, uint32_t at)
{
    const uint32_t *text = c->place->text->words, *own = text + c->place->token;
    uint32_t word = text[at];
    if (word == TERM_NONE || word == own[0] || word == own[c->place->width - 1] || c->count == CONTEXT_SIZE)
        return;
    if (c->weights[word] >= TELLING_WEIGHT)
        c->words[c->count++] = word;
    else if (c->weights[word] > 0 && c->spare_count < CONTEXT_SIZE)
        c->spares[c->spare_count++] = word;
}

/* The nearest telling words. The sentence after a headline may draw on the headline too. */
static void choose_context(const sighting_place *place, const float *weights, uint32_t *context)
{
    context_draft c = {place, weights, context, .count = 0};
    uint32_t first = place->sentence->first_token, end = first + place->sentence->token_count;
    uint32_t last = place->token + place->width - 1;
    for (uint32_t distance = 1; distance <= REACH && c.count < CONTEXT_SIZE; distance++) {
        if (place->token >= first + distance)
            offer(&c, place->token - distance);
        if (last + distance < end)
            offer(&c, last + distance);
    }
    const chunk_sentence *opening = &place->text->sentences[place->story->first_sentence];
    if (place->sentence == opening + 1 && opening->flags & SENTENCE_TITLE)
        for (uint32_t i = 0; i < MIN(opening->token_count, REACH); i++)
            offer(&c, opening->first_token + i);
    for (uint32_t i = 0; c.count < CONTEXT_SIZE; i++)
        context[c.count++] = i < c.spare_count ? c.spares[i] : TERM_NONE;
}

sighting sighting_at(const sighting_place *place, const float *weights)
{
    const chunk *text = place->text;
    const chunk_sentence *in = place->sentence;
    uint32_t at = place->token, next = at + place->width;
    sighting u = {.neighbours = {TERM_NONE, TERM_NONE},
                  .story = (uint32_t)place->story->number,
                  .day = day_of(place->story->time_s),
                  .typed_at = in->typed_at,
                  .typed_size = (uint16_t)MIN(in->typed_size, UINT16_MAX),
                  .source = (uint16_t)place->story->source};
    if (in->flags & SENTENCE_TITLE)
        u.flags |= SIGHTING_TITLE;
    else if (at > in->first_token)
        u.flags |= SIGHTING_CASED;
    if (text->flags[at] & TOKEN_CAPITAL)
        u.flags |= SIGHTING_CAPITAL;
    if (at > in->first_token && text->flags[at] & TOKEN_JOINED) {
        u.neighbours[SIDE_LEFT] = text->words[at - 1];
        u.flags |= text->flags[at - 1] & TOKEN_CAPITAL ? SIGHTING_CAPITAL_LEFT : 0;
    }
    if (next < in->first_token + in->token_count && text->flags[next] & TOKEN_JOINED) {
        u.neighbours[SIDE_RIGHT] = text->words[next];
        u.flags |= text->flags[next] & TOKEN_CAPITAL ? SIGHTING_CAPITAL_RIGHT : 0;
    }
    choose_context(place, weights, u.context);
    return u;
}

void sighting_renumber(sighting *u, const uint32_t *renumbered)
{
    for (size_t side = 0; side < SIDE_COUNT; side++)
        if (u->neighbours[side] != TERM_NONE)
            u->neighbours[side] = renumbered[u->neighbours[side]];
    size_t kept = 0;
    for (size_t i = 0; i < CONTEXT_SIZE && u->context[i] != TERM_NONE; i++)
        if (renumbered[u->context[i]] != TERM_NONE)
            u->context[kept++] = renumbered[u->context[i]];
    while (kept < CONTEXT_SIZE)
        u->context[kept++] = TERM_NONE;
}

enum { HEAD_FIELDS = 4, FIELDS = HEAD_FIELDS + SIDE_COUNT + CONTEXT_SIZE, BATCH = 128 };

static void pack(const sighting *u, uint32_t *fields)
{
    fields[0] = u->story;
    fields[1] = (uint32_t)u->day;
    fields[2] = u->typed_at | (uint32_t)u->flags << 24;
    fields[3] = u->typed_size | (uint32_t)u->source << 16;
    memcpy(fields + HEAD_FIELDS, u->neighbours, sizeof u->neighbours);
    memcpy(fields + HEAD_FIELDS + SIDE_COUNT, u->context, sizeof u->context);
}

void sightings_put(sink *s, const sighting *items, size_t count)
{
    uint32_t batch[BATCH][FIELDS];
    for (size_t first = 0; first < count; first += BATCH) {
        size_t size = MIN(count - first, BATCH);
        for (size_t i = 0; i < size; i++)
            pack(&items[first + i], batch[i]);
        PUT_ARRAY(s, batch, size);
    }
}

sighting sighting_get(source *s, uint32_t term_count)
{
    uint32_t fields[FIELDS];
    GET_ARRAY(s, fields, COUNT_OF(fields));
    sighting u = {.story = fields[0],
                  .day = (int32_t)fields[1],
                  .typed_at = fields[2] & 0xffffff,
                  .flags = fields[2] >> 24,
                  .typed_size = (uint16_t)fields[3],
                  .source = (uint16_t)(fields[3] >> 16)};
    memcpy(u.neighbours, fields + HEAD_FIELDS, sizeof u.neighbours);
    memcpy(u.context, fields + HEAD_FIELDS + SIDE_COUNT, sizeof u.context);
    for (size_t i = HEAD_FIELDS; i < COUNT_OF(fields); i++)
        source_require(s, fields[i] < term_count || fields[i] == TERM_NONE);
    source_require(s, day_is_possible(u.day));
    return u;
}
