/* From what a user types to a term. */
#pragma once

#include "query/session.h"

/* For a word that the model lacks, ERR_NOT_FOUND, with near spellings in the message and in the result's
 * `suggestions`. Otherwise sets the result's `word`. */
status words_find(query *q, span typed, json_object *result, uint32_t *term, error *err);
