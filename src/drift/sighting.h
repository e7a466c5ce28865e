/* What the detector keeps of one use of a term: the words around it, and where to find its sentence.
 * Words last while vectors move, so uses of any age can be compared under today's model. */
#pragma once

#include "drift/day.h"
#include "model/lexicon.h"
#include "sketch/chunk.h"

#define TELLING_WEIGHT 0.3f /* Lighter words only fill a context that has room for them. */

enum { CONTEXT_SIZE = 8 };
enum { SIDE_LEFT, SIDE_RIGHT, SIDE_COUNT };

enum {
    SIGHTING_TITLE = 1,        /* Its sentence lies in the title. */
    SIGHTING_CASED = 2,        /* Its case is evidence: it opens no sentence and is in no title. */
    SIGHTING_CAPITAL = 4,      /* Typed with a capital. */
    SIGHTING_CAPITAL_LEFT = 8, /* So was the neighbour on that side. */
    SIGHTING_CAPITAL_RIGHT = 16,
};

typedef struct {
    uint32_t neighbours[SIDE_COUNT]; /* The words that touch it, or TERM_NONE. */
    uint32_t context[CONTEXT_SIZE];  /* The nearest words that tell something, then TERM_NONE. */
    uint32_t story;                  /* The low half of the story's number. */
    int32_t day;
    uint32_t typed_at : 24, flags : 8;
    uint16_t typed_size;
    uint16_t source; /* The low bits of the source's hash. */
} sighting;

/* A token of a round's text. */
typedef struct {
    const chunk *text;
    const chunk_story *story;
    const chunk_sentence *sentence;
    uint32_t token;
    uint32_t width; /* 1 for a word and 2 for a phrase. */
} sighting_place;

/* `weights` says how much each term tells, from 0 to 1. */
sighting sighting_at(const sighting_place *place, const float *weights);

/* Whether both have the same words around them, as a sentence that is copied from story to story has. */
static inline bool sighting_repeats(const sighting *a, const sighting *b)
{
    return memcmp(a->context, b->context, CONTEXT_SIZE / 2 * sizeof *a->context) == 0 &&
           memcmp(a->neighbours, b->neighbours, sizeof a->neighbours) == 0;
}

/* Follows round_view.renumbered. */
void sighting_renumber(sighting *u, const uint32_t *renumbered);

void sightings_put(sink *s, const sighting *items, size_t count);
sighting sighting_get(source *s, uint32_t term_count);
