/* A term's circle: the thousand or so terms that have most to do with it. Every word that describes one of
 * its senses comes from here, so the vocabulary is read only once. */
#pragma once

#include "senses/lens.h"

typedef struct {
    ranked *terms;     /* With their cosines to the term, nearest first. Its own forms are left out. */
    float *directions; /* A row for each. */
    size_t count;
} circle;

/* The nearest terms, and those that keep the term company in its uses. */
circle circle_gather(const lens *l, const context *uses, size_t use_count);
void circle_free(circle *c);
