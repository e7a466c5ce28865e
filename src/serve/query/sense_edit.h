/* A user's change to one word's senses. It holds the inventory's write lock from begin to end, so that it
 * starts from what is stored and loses nobody else's change. */
#pragma once

#include "serve/query/profile.h"

typedef struct {
    query *q;
    inventory *writer;
    profile word;   /* As it was. */
    lexeme *lexeme; /* A copy, to change. Its senses keep their places. */
} sense_edit;

/* Once the session has begun. `typed` is a word or an id. End the edit in either case. */
status sense_edit_begin(query *q, span typed, json_object *result, sense_edit *out, error *err);
/* The place of the standing sense that an id leads to. From now on the lexeme has that very id. */
status sense_edit_find(sense_edit *e, span id, json_object *result, int *place, error *err);
/* If `outcome` is OK, pins the senses that the user has taken up, stores the lexeme, and describes in the
 * result the standing sense that `place` leads to. Releases all in either case. */
status sense_edit_end(sense_edit *e, status outcome, int place, json_object *result, error *err);
