/* From what a user types to a term. */
#pragma once

#include "keep/archive/induced_vector.h"
#include "serve/query/session.h"

/* Replaces *term by the spelling that the archive is searched for. Nothing typed has any meaning but as
 * words, except a final '*' where a prefix is allowed. */
status words_spell(query *q, span typed, bool may_be_prefix, buffer *term, error *err);

/* Any word or phrase, with a vector if it can have one. */
typedef struct {
    buffer spelling;
    uint32_t number;              /* In the lexicon, or TERM_NONE. */
    float vector[DIMENSIONS_MAX]; /* Of unit length: its own, or else induced. Zero if it is too rare. */
    bool too_rare;                /* It is not in the lexicon, nor in INDUCTION_STORIES_MIN stories. */
    use_sample sample;            /* Only for a term outside the lexicon. Repeats are left out. */
} asked_term;

/* Sets the result's `word`. A term that is nowhere fails as in words_find. Free the result in either case. */
status words_resolve(query *q, span typed, json_object *result, asked_term *out, error *err);
/* For a term that is too rare: adds a `note` that says so, and its uses as `examples`. */
status words_add_rare_uses(query *q, const asked_term *t, json_object *result, error *err);
void asked_term_free(asked_term *t);

/* For a word that the model lacks, ERR_NOT_FOUND, with near spellings in the message and in the result's
 * `suggestions`. Otherwise sets the result's `word`. */
status words_find(query *q, span typed, json_object *result, uint32_t *term, error *err);
