/* "Did you mean": the names nearest to one that is unknown, by Damerau-Levenshtein distance without regard to
 * case, then those that hold it or are a word of it. */
#pragma once

#include "base/error.h"
#include "base/span.h"

#include <json.h>
#include <stdint.h>

enum { SUGGESTIONS_MAX = 5, SUGGESTION_LETTERS_MAX = 48 };

typedef struct {
    int32_t letters[SUGGESTION_LETTERS_MAX];
    int count;
} folded_name;

typedef enum {
    SUGGEST_NEAR,   /* Among many names, such as words: only near ones. */
    SUGGEST_ALWAYS, /* Among few: if none is near, those of highest prior. */
} suggestion_policy;

typedef struct {
    folded_name typed;
    suggestion_policy policy;
    struct {
        char *name;
        int distance;
        float prior;
    } best[SUGGESTIONS_MAX];
    size_t count;
} suggester;

suggester suggester_for(span typed, suggestion_policy policy);
/* Of names that are equally near, the higher prior comes first. */
void suggester_offer(suggester *s, span name, float prior);
/* Releases the suggester. Sets the result's `suggestions`, and fails with ERR_NOT_FOUND and the message,
 * followed by "; did you mean ...?" if there are any. `result` may be NULL. */
__attribute__((format(printf, 4, 5))) status suggester_fail(suggester *s, json_object *result, error *err,
                                                            const char *format, ...);
