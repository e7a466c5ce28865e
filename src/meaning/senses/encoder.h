/* The context encoder: contexts as one term sees them. A context's vector is the smooth inverse frequency sum
 * of its words (Arora, Liang and Ma, ICLR 2017), with three departures. A word counts for more the nearer it
 * stands to the term, and the more it has to do with the term, which makes uses gather by what the term means
 * in them rather than by the subject of the article. And the part along the term's own direction is
 * shortened, since all its senses share that. */
#pragma once

#include "meaning/senses/bag_of_words.h"
#include "meaning/senses/context.h"

/* How much a word counts in a context, wherever it stands. */
float encoder_word_weight(const lexicon *lex, uint32_t word);

/* What running text is like, which says nothing of a use. It borrows the lexicon. */
typedef struct {
    const lexicon *lex;
    float mean[DIMENSIONS_MAX]; /* Of its words' directions. */
    float usual_length;         /* Of their vectors. */
} background;

/* Reads the whole vocabulary, so keep the result for as long as the lexicon. */
void background_measure(background *out, const lexicon *lex);
/* Whether a word is common and goes with any subject, which leaves it a short vector. */
bool background_finds_vague(const background *b, uint32_t word);
/* The unit vector of the bag's words, each less `part` of the mean. Zero if the lexicon has none of them. */
void background_embed(const background *b, const bag *words, float part, float *out);

/* A plain value that borrows the background and the spelling. */
typedef struct {
    const background *text;
    const lexicon *lex;
    span spelling;
    uint32_t term; /* Or TERM_NONE. */
    uint8_t kinds; /* TERM_ flags. */
    float direction[DIMENSIONS_MAX];
} encoder;

/* For a term that the lexicon lacks, the sum of `nearest` stands for its direction. */
void encoder_focus(encoder *e, const background *text, span spelling, const bag *nearest);
/* A unit vector, or a shorter one if the context tells less than one rare word would. `weights` gets each
 * word's coefficient in it. */
void encoder_embed(const encoder *e, const use_context *c, float *out, float weights[CONTEXT_WORDS_MAX]);
/* The unit vector of a sum of contexts, from the sum of their weights. */
void encoder_embed_bag(const encoder *e, const bag *words, float *out);

/* Uses with their vectors. It borrows the contexts. */
typedef struct {
    const use_context *items;
    size_t count, dimensions;
    float *vectors;
    float (*weights)[CONTEXT_WORDS_MAX];
} encoded_uses;

encoded_uses encoder_embed_all(const encoder *e, const use_context *uses, size_t count);
void encoded_uses_free(encoded_uses *u);

static inline const float *encoded_vector(const encoded_uses *u, size_t use)
{
    return u->vectors + use * u->dimensions;
}
