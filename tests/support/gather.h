/* Reads bytes as if they were a file, and writes down what came of them. */
#pragma once

#include "input/formats/account.h"

typedef struct {
    buffer documents;         /* A line for each: TIME|TITLE|TEXT, with '/' for a newline. */
    buffer labels;            /* A line for each: SOURCE|ID|URL. */
    buffer refusals, notices; /* A line for each. */
    size_t count, refused;
    input_account account;
} gathered;

/* The bytes arrive `block_bytes` at a time. The config may be NULL. */
gathered gather(const char *name, span bytes, size_t block_bytes, const input_config *config);
void gathered_free(gathered *g);
