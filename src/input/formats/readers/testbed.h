/* A testbed for the police line-up: lines of a word, a key for one of its senses, and the words that describe
 * that sense, parted by tabs, commas or semicolons. */
#pragma once

#include "input/formats/streams/stream.h"

enum { TESTBED_ROWS_MAX = 5000, TESTBED_LINE_BYTES_MAX = 4096 };

typedef struct {
    char *word, *clues; /* As typed, in valid UTF-8. */
} testbed_row;

typedef struct {
    testbed_row *rows;
    size_t count;
} testbed;

/* Skips empty lines, those that begin with '#', a title, a heading, and a line that repeats another. Any
 * other line that is no sense is an error, since a score on part of a testbed would mislead. Free the result
 * in either case. */
status testbed_read(stream *text, testbed *out, error *err);
void testbed_free(testbed *t);
