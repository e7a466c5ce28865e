/* How the news databases lay out the stories that they export, as paragraphs. */
#pragma once

#include "input/formats/input.h"

/* A pattern matches a whole paragraph, in its case, and '|' parts alternatives. '#' is a number, '~' a word,
 * '@' one of Factiva's accession numbers and '*' any rest. A label is a pattern that may also begin a
 * paragraph, if it ends with ':' or a tab follows it. NULL matches nothing. */
typedef struct {
    const char *name;
    const char *signs[2]; /* The start of a file has both. */
    const char *boundary;
    const char *opener;       /* A label that also begins one, after a text. */
    bool boundary_ends_story; /* Otherwise it begins one. */
    bool is_wrapped;          /* Lines run on to the next empty or indented one. */

    /* Where a story has no labels for them, its source and title lie so many paragraphs from its date. A
     * title at 0 is the first paragraph, or the last before the head's labels. */
    bool has_date_line;
    int source_at, title_at;
    const char *before_date; /* What the paragraph before the date must be. */

    const char *labels[FIELD_COUNT]; /* Best first. A value follows on the same line, or is the next. */
    const char *summary;             /* The label of what stands in for a missing text. */
    const char *head;     /* Labels before the text. Without a label of its own, it follows them. */
    const char *closers;  /* Labels that end the text. */
    const char *trailers; /* Labels that are left out at its end. */
} export_layout;

/* NULL unless the text, with a paragraph or part of one on each line, begins an export. */
const export_layout *export_layout_of(span head);

bool pattern_matches(const char *pattern, span paragraph);
/* Which alternative of the label begins the paragraph, or -1. `value` is what follows it. */
int label_place(const char *label, span paragraph, span *value);
/* Without blanks and invisible marks at its ends. */
span export_trim(span line);
