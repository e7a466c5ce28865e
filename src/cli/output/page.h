/* Answers laid out for people, on stdout. Styles are used only on a terminal, and never if NO_COLOR is set.
 * All text goes through print_text. */
#pragma once

#include "base/span.h"

#include <json.h>
#include <stdint.h>

/* STYLE_SERIES + n is the colour of the nth series of a chart. */
typedef enum { STYLE_PLAIN, STYLE_BOLD, STYLE_DIM, STYLE_SERIES } style;

/* The terminal's width, within what reads well. */
int page_columns(void);

int page_width(span text);

/* These two return the columns that they took. */
int page_text(style look, span text);
__attribute__((format(printf, 2, 3))) int page_printf(style look, const char *format, ...);
/* Cuts or pads the text to the width. */
void page_cell(style look, span text, int columns);
void page_repeat(style look, const char *mark, int count);

/* As many of the record's `words` as fit in the rest of a line, and the line's end. */
void page_words(json_object *record, int used_columns);
/* The texts in one of the record's lists, parted by commas. */
void page_list(style look, json_object *record, const char *name);
/* A cited sentence, cut to one line of the columns, with its match marked and starting after `left_columns`.
 */
void page_concordance_line(json_object *use, int left_columns, int columns);
/* An example sentence with its word marked, wrapped and cut to a few lines, then its date, source and link.
 */
void page_example(json_object *example, int indent);
/* A sense's name or label, then its id. */
void page_sense(style look, json_object *sense);
/* The record's `note`, if it has one, on a line of its own. */
void page_note(json_object *record);
/* Such as "1,204 uses", after the text `before`. */
void page_count(const char *before, int64_t count, const char *one, const char *many);
/* "1,204 uses in 830 stories from 12 sources", from the fields with those names. */
void page_counts(json_object *record);
/* The date of a field that holds a time. */
span page_date(json_object *record, const char *name);
/* A row's `time`, as befits the answer's `period`, padded to page_period_columns. */
void page_period(json_object *answer, json_object *row);
int page_period_columns(json_object *answer);
