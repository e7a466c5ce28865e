/* The uses that a word's senses are induced from: a sample of all time, more of the last weeks, so that a new
 * sense shows early, and some of its plural's, which may have plenty of a sense that is rare in the singular.
 * Repeats and furniture are left out. */
#pragma once

#include "keep/archive/use_sample.h"
#include "meaning/senses/tagger.h"

typedef struct {
    encoder encoder;
    const bag *nearest;
    use_totals totals;
    use_context *contexts;
    drawn_use *drawn; /* Beside those that were read from the archive. */
    size_t count;
    encoded_uses uses;
} training_set;

/* Borrows all that it is given. `nearest` is as for encoder_focus, and a NULL corpus has no uses. Free the
 * result in either case. */
status training_read(corpus *c, const background *text, span word, const bag *nearest, training_set *out,
                     error *err);
/* Appends uses that are not in the archive. */
void training_append(training_set *t, const use_context *more, size_t count);
void training_free(training_set *t);

/* Says whether an id must not be given out, besides those that the lexeme has. */
typedef bool id_taken_fn(void *context, const char *id);
/* Gives an id to each sense that lacks one. */
void training_give_ids(const training_set *t, lexeme *x, id_taken_fn *is_taken, void *context);
