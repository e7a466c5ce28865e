/* The names that users gave to senses, found again under today's atoms. */
#pragma once

#include "query/session.h"

typedef struct {
    char *of[SENSES_MAX]; /* NULL for a sense without one. */
} sense_names;

/* Free the result in either case. */
status names_read(const query *q, uint32_t term, const senses *s, sense_names *out, error *err);
void names_free(sense_names *names);

typedef enum { HEIR_NONE, HEIR_BY_WORDS, HEIR_BY_SUCCESSION, HEIR_BY_ID } heir_kind;

typedef struct {
    heir_kind kind;
    size_t index;
} heir;

/* The sense that holds the atom or birth in the id, or else the atom's successor. Failing both, the one that
 * matches the `words` of `named`, the record of a name, which may be NULL. */
heir names_heir(const lexicon *lex, const senses *s, span id, json_object *named);
