/* A round's text, arranged for taking sightings from it. */
#pragma once

#include "drift/space.h"
#include "sketch/chunk.h"

/* A token. All three are places in the chunk. */
typedef struct {
    uint32_t story, sentence, token;
} spot;

typedef struct {
    const chunk *text;
    uint32_t *telling; /* The words that tell something, in the order of the text. */
    uint32_t *before;  /* For each token, and for the end, how many of them come before it. */
    bool *headings;    /* For each sentence, whether so many words have capitals that they say nothing. */
} scene;

/* The text is borrowed. */
scene scene_new(const chunk *text, const space *s);
void scene_free(scene *s);

/* Starts to fetch what scene_sighting will read. */
void scene_prefetch(const scene *s, spot at);
/* `width` is 1 for a word and 2 for a phrase. Leaves the ordinal at 0. */
sighting scene_sighting(const scene *s, spot at, uint32_t width);
