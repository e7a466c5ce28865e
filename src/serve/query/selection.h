/* The uses that `search` and `collocates` are asked about: those of `query` that pass the filter and have the
 * `sense`. Both walk the same selection, so that a count always leads to exactly its sentences. */
#pragma once

#include "serve/query/filter.h"
#include "serve/query/profile.h"

enum { WINDOW_USUAL = 4, WINDOW_MAX = 10 };

/* How many tokens on each side of a match, and within its sentence, count as beside it. */
typedef struct {
    uint32_t left, right;
} window;

/* Tokens from `first` up to, but not including, `end`. */
typedef struct {
    const token *first, *end;
} token_run;

token_run window_left(window reach, const citation *cited);
token_run window_right(window reach, const citation *cited);

typedef struct {
    span typed, sense_id;
    filter filter;
    window reach;
    buffer term;
    profile senses; /* Its `tagger` is NULL until it is read. */
    int sense;      /* The index that `sense_id` leads to, or SENSE_NONE for `none`. */
} selection;

/* Reads `query`, which may be a sense's id, the filter, `sense`, `left` and `right`. */
void selection_read(params *p, selection *out);
/* Once the session has begun. Sets the result's `query`. Free the selection in either case. */
status selection_resolve(query *q, selection *s, json_object *result, error *err);
/* Makes the term's senses known, unless it is a prefix or there is no model yet. */
status selection_find_senses(query *q, selection *s, error *err);
/* Adds the `sense` of a cited use, with its `label` and `name`, which are null if it has none. */
void selection_add_sense(const selection *s, const citation *cited, json_object *record);
void selection_free(selection *s);

/* Uses in one story: one with its sentence, or if no sentence had to be read, all of them with NULL. A
 * failure ends the walk, and is passed on. */
typedef status uses_fn(void *user, const story_info *story, const uint32_t *positions, size_t count,
                       const citation *cited, error *err);
/* By story number, then position. */
status selection_walk(query *q, const selection *s, bool with_sentences, uses_fn *take, void *user,
                      error *err);
