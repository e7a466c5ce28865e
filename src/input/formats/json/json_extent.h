/* Finds where a JSON value ends without parsing it, so that a damaged record costs no other, an array of any
 * size streams, and the parser never sees what is past a limit. */
#pragma once

#include "input/formats/streams/stream.h"

enum { JSON_DEPTH_MAX = 64, JSON_VALUES_MAX = 100000 };

/* The names under which feeds and APIs list their documents, best first. */
#define JSON_LIST_NAMES                                                                                   \
    "items articles documents docs results posts stories entries news records rows hits tweets statuses " \
    "children "                                                                                           \
    "edges data response"

typedef struct {
    size_t size; /* From the start of the window. Of a value past a limit, the rest has been consumed. */
    bool closed; /* Otherwise its line, or the input, was cut short. */
    bool too_deep, too_large;
    size_t list_depth; /* If not 0, a list too large to parse begins at `size`, inside so many objects. */
} json_extent;

/* Measures the value that begins the window, or with a `depth` the rest of as many open objects. */
json_extent json_measure(stream *in, size_t depth);
