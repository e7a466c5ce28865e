/* What the detector keeps of one use of a term: the words around it, and where to find its sentence.
 * Words last while vectors move, so uses of any age can be compared under today's model. */
#pragma once

#include "drift/day.h"
#include "model/lexicon.h"

enum { CONTEXT_SIZE = 6 };
enum { SIDE_LEFT, SIDE_RIGHT, SIDE_COUNT };

enum {
    SIGHTING_TITLE = 1,        /* Its sentence lies in the title. */
    SIGHTING_CASED = 2,        /* Its case is evidence: it opens no sentence and is in no heading. */
    SIGHTING_CAPITAL = 4,      /* Typed with a capital. */
    SIGHTING_CAPITAL_LEFT = 8, /* So was the neighbour on that side. */
    SIGHTING_CAPITAL_RIGHT = 16,
};

typedef struct {
    uint32_t neighbours[SIDE_COUNT]; /* The words that touch it, or TERM_NONE. */
    uint32_t context[CONTEXT_SIZE];  /* Words that tell something, the nearest first, then TERM_NONE. */
    uint32_t story;                  /* The low half of the story's number. */
    uint32_t ordinal;                /* About how many earlier stories used the term, sampled or not. */
    int32_t day;
    uint32_t typed_at : 24, flags : 8;
    uint16_t typed_size;
    uint16_t source; /* The low bits of the source's hash. */
} sighting;

/* For story numbers and ordinals, which wrap around, and which a late story puts out of order. */
static inline float numbers_between(uint32_t from, uint32_t to)
{
    return (int32_t)(to - from) > 0 ? (float)(to - from) : 0;
}

/* Equal for uses with the same words around them, as a sentence that is copied from story to story has. */
uint16_t sighting_print(const sighting *u);

/* Follows round_view.renumbered. */
void sighting_renumber(sighting *u, const uint32_t *renumbered);

void sightings_put(sink *s, const sighting *items, size_t count);
sighting sighting_get(source *s, uint32_t term_count);
