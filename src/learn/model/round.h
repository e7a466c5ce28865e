/* The model learns in rounds. A round closes when it has enough text or when stream time enters a new period,
 * so where rounds fall depends on the accepted stories alone. */
#pragma once

#include "learn/model/lexicon.h"
#include "learn/sketch/round_buffer.h"

/* Borrowed from the model, and valid until it is next given text, or asked to learn or preview. */
typedef struct {
    uint64_t number;   /* From 1. A preview has the number that the open round will have. */
    const chunk *text; /* The round's stories, in the numbers of `lexicon`. Late ones keep their dates. */
    const lexicon *lexicon; /* After learning from them. */
    /* When terms left in this round, the others were renumbered: this holds the new number, or TERM_NONE,
     * for each term of the round before. Otherwise NULL. */
    const uint32_t *renumbered;
    const round_buffer *buffered; /* Knows the words that are outside the vocabulary. */
    const uint32_t *moved;        /* The terms whose vectors are new or have changed. */
    size_t moved_count;
} round_view;

/* The number of its last story, or 0. */
static inline uint64_t round_last_story(const round_view *round)
{
    return round->text->story_count ? round->text->stories[round->text->story_count - 1].number : 0;
}
