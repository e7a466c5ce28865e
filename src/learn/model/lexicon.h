/* What the model knows at one moment: terms, vectors, atoms and codes. A lexicon is a read-only view, of the
 * live model during a round or of a snapshot's bytes. Any number of threads may read one. */
#pragma once

#include "base/calendar.h"
#include "base/codec.h"
#include "base/error.h"
#include "base/ranking.h"
#include "base/vector.h"
#include "learn/atoms/code.h"
#include "learn/sketch/term.h"

enum { DIMENSIONS_MAX = 1024 };

typedef struct {
    int64_t time_s; /* Stream time, or TIME_NONE if no story had a date. */
    double tokens;  /* The decayed count of all tokens. */
    uint32_t dimensions;

    /* A term is a word, or a phrase: two words joined by '_'. Terms are numbered by age, not by frequency,
     * and the numbers hold for this lexicon only. What lasts is a term's spelling and its hash. */
    uint32_t term_count;
    const char *spellings;
    const uint32_t *spelling_at; /* term_count + 1 offsets. */
    const uint64_t *hashes;      /* hash_bytes of the spelling. */
    const float *counts;         /* Decayed uses. */
    const float *capitals; /* Those of them typed with a capital, not counting the first word of a sentence or
                              titles. */
    const uint8_t *kinds;  /* TERM_ flags. */
    const half *vectors;
    uint32_t index_size; /* An open-addressed table of term numbers, by hash. */
    const uint32_t *index;

    /* Atoms live in the space of lexicon_direction. */
    const float *centre;
    uint32_t atom_count;
    const float *atoms;           /* Unit rows. */
    const float *atom_anchors;    /* Where each stood when it got its id. */
    const uint64_t *atom_ids;     /* Lasting, never reused, never 0. */
    const uint64_t *atom_parents; /* The id of the retired atom that this one succeeds, or 0. */
    const uint16_t *code_atoms; /* CODE_SIZE rows of `atoms` for each term, heaviest first, then ATOM_NONE. */
    const float *code_weights;  /* Positive, beside code_atoms. */
} lexicon;

/* TERM_NONE if it is not there. */
uint32_t lexicon_find(const lexicon *lex, span spelling);
uint32_t lexicon_find_hash(const lexicon *lex, uint64_t hash);

static inline span lexicon_spelling(const lexicon *lex, uint32_t term)
{
    return (span){lex->spellings + lex->spelling_at[term],
                  lex->spelling_at[term + 1] - lex->spelling_at[term]};
}

static inline const half *lexicon_vector(const lexicon *lex, uint32_t term)
{
    return lex->vectors + (size_t)term * lex->dimensions;
}

static inline void lexicon_prefetch(const lexicon *lex, uint32_t term)
{
    vector_prefetch(lexicon_vector(lex, term), lex->dimensions * sizeof *lex->vectors);
}

static inline const float *lexicon_atom(const lexicon *lex, uint32_t atom)
{
    return lex->atoms + (size_t)atom * lex->dimensions;
}

void lexicon_unit_vector(const lexicon *lex, uint32_t term, float *out);
/* The term's unit vector, less the centre, and normalised again: what its code approximates. */
void lexicon_direction(const lexicon *lex, uint32_t term, float *out);
/* About the reverse: turns a direction of any length into a unit vector among those of the terms. */
void lexicon_undo_centring(const lexicon *lex, float *vector);

/* Makes `copy`, which starts as {0}, the owner of arrays like those of `from`. Unless `moved` is NULL, it is
 * a copy of the same terms already, or of the first of them, and of the vectors it lacks only the listed
 * ones. */
void lexicon_copy(lexicon *copy, const lexicon *from, const uint32_t *moved, size_t moved_count);
void lexicon_free_copy(lexicon *copy);

/* The body of a snapshot. */
void lexicon_put(sink *s, const lexicon *lex);
/* Checks every offset and number, then points into the bytes, which must be 8-aligned and outlive the view.
 */
status lexicon_view(span bytes, lexicon *out, error *err);
