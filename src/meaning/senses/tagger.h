/* Word sense disambiguation by the nearest prototype, with a reject option: a lexeme, read with one lexicon.
 *
 * Which sense a use has is decided by its cosine with each prototype, the prototype's size, and capitals.
 * Whether it has any is decided by its *fit*, which also weighs the tokens right beside it: a meaning that
 * the corpus lacks may share a subject with one that it has, but seldom its grammar. */
#pragma once

#include "meaning/senses/encoder.h"
#include "meaning/senses/lexeme.h"

enum { SENSE_ATOMS_MAX = 8 };

typedef struct tagger tagger;

/* Borrows both, and the lexeme must not change meanwhile. Any number of threads may read the result. */
tagger *tagger_new(const background *text, const lexeme *x);
void tagger_free(tagger *t); /* NULL is fine. */

/* The senses that stand have an *index*, from 0, in the order of their places in the lexeme. */
size_t tagger_count(const tagger *t);
int tagger_place(const tagger *t, size_t index);
/* Of the standing sense that the one at this place leads to. */
int tagger_index(const tagger *t, int place);
const sense *tagger_sense(const tagger *t, size_t index);
const encoder *tagger_encoder(const tagger *t);

/* The unit direction of one prototype, or of all that count for a standing sense. */
void prototype_direction(const encoder *e, const prototype *p, float *out);
const float *tagger_direction(const tagger *t, size_t index);
/* Writes the ids of up to SENSE_ATOMS_MAX atoms that are near both the sense and the term, nearest first. */
size_t tagger_atoms(const tagger *t, size_t index, uint64_t *out);

/* The sense whose words are most like these, which are parted by spaces, and their cosine. SENSE_NONE if
 * there is no sense. */
int tagger_match_words(const tagger *t, span words, float *cosine);

typedef struct {
    int index;        /* Of the sense in use, or SENSE_NONE where none fits. */
    int nearest;      /* Of the likeliest sense, whether or not it fits. SENSE_NONE if there is none. */
    int place;        /* Of the sense, merged or not, that has the likeliest prototype, */
    size_t prototype; /* and which of its prototypes that is. */
    float confidence; /* That `index` is right. */
    float score, cosine, fit;  /* With that prototype. */
    float chances[SENSES_MAX]; /* Of each sense, given that it is one of them. */
} tagging;

tagging tagger_tag(const tagger *t, const use_context *use);
/* The same, given the use's vector. */
tagging tagger_tag_encoded(const tagger *t, const use_context *use, const float *vector);
/* By the models alone: neither dates nor remembered sentences count. */
tagging tagger_classify(const tagger *t, const use_context *use, const float *vector);
/* The place of the sense that remembers the use, or SENSE_NONE. */
int tagger_recall(const tagger *t, const use_context *use);

/* The fit that a use of the lexeme's own sample would have if it had been left out, given its cosine so. */
float tagger_fit_apart(const tagger *t, const use_context *use, float cosine, float capitals);
