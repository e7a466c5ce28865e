/* The senses of one term: its atoms, cleaned, and tested against its uses. docs/senses.md has the method. */
#pragma once

#include "senses/context.h"

enum {
    SENSES_MAX = 16,
    SENSE_ATOMS_MAX = 8,
    SENSE_WORDS = 12,
    SENSE_LABEL_WORDS = 3,
    SENSE_NONE = -1,
};

/* A sense that drift found in the uses. */
typedef struct {
    uint64_t number;    /* From 1. */
    const ranked *cues; /* Terms, whose weighted sum points at its contexts. */
    size_t cue_count;
} born_sense;

typedef struct {
    const char *id;    /* Such as tie#812, after its first atom, or bubble#n17 for one born from uses. */
    const char *label; /* Its first words, parted by ", ". */
    uint64_t born;     /* The number of a born sense, or 0. */
    /* The ids of the atoms folded into it. Each also names it: a name that a user gave to TERM#ATOM belongs
     * to the sense that holds that atom now. Only a born sense may have none. */
    uint64_t atoms[SENSE_ATOMS_MAX];
    uint32_t atom_count;
    float weight; /* How much of the term's direction lies along it. */
    float share;  /* Of the term's own uses. With none, an estimate from the weights. */
    uint32_t uses;
    uint32_t words[SENSE_WORDS]; /* Terms that describe it, best first. Fewer only in a tiny vocabulary. */
    uint32_t word_count;
} sense;

typedef struct senses senses;

/* `uses` is a fair sample of the term's uses, a few hundred if there are so many, and may be empty. Borrowed
 * ones may be among them. The result borrows the lexicon alone, and any number of threads may read it. It has
 * no sense only if the lexicon has no atom for the term. */
senses *senses_find(const lexicon *lex, uint32_t term, const context *uses, size_t use_count,
                    const born_sense *born, size_t born_count);
void senses_free(senses *s); /* NULL is fine. */

/* Commonest first. */
size_t senses_count(const senses *s);
const sense *senses_get(const senses *s, size_t index);

typedef struct {
    int index;                 /* Of the sense in use, or SENSE_NONE where none fits. */
    float confidence;          /* From 0 to 1. For SENSE_NONE, that none fits. */
    float fit;                 /* The cosine of the context with the nearest sense. */
    float chances[SENSES_MAX]; /* Of each sense, given that it is one of them. */
} tagging;

tagging senses_tag(const senses *s, const context *use);

/* Chooses up to `limit` of any uses that show a sense well and differ from each other. Writes their places in
 * `uses`, best first, and returns how many. */
size_t senses_examples(const senses *s, size_t index, const context *uses, size_t use_count, uint32_t *out,
                       size_t limit);
