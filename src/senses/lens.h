/* Contexts as one term sees them. A context's vector is the smooth inverse frequency sum of its words (Arora,
 * Liang and Ma, ICLR 2017), with three departures. A word counts for more the nearer it stands to the term,
 * and the more it has to do with the term, which makes uses gather by what the term means in them rather than
 * by the subject of the article. And the part along the term's own direction is shortened, since all its
 * senses share that. */
#pragma once

#include "senses/context.h"

/* A plain value that borrows the lexicon. */
typedef struct {
    const lexicon *lex;
    uint32_t term;
    float direction[DIMENSIONS_MAX];  /* The term's own. */
    float background[DIMENSIONS_MAX]; /* The mean direction of running text, which says nothing of a use. */
    float usual_length;               /* The mean length of its words' vectors. */
} lens;

void lens_focus(lens *l, const lexicon *lex, uint32_t term);
/* Whether a word is common and goes with any subject, which leaves it a short vector. */
bool lens_finds_vague(const lens *l, uint32_t word);
/* A unit vector, or a shorter one if the context tells less than one rare word would. */
void lens_embed(const lens *l, const context *c, float *out);
/* A unit vector for terms with weights of their own, or zero for none. */
void lens_embed_cues(const lens *l, const ranked *cues, size_t count, float *out);
