/* A term's related terms: the thousand or so terms that have most to do with it. Every word that describes
 * one of its senses comes from here, so the vocabulary is read only once. */
#pragma once

#include "meaning/senses/encoder.h"

typedef struct {
    ranked *terms;     /* With their cosines to the term, nearest first. Its own forms are left out. */
    float *directions; /* A row for each. */
    size_t count;
} related_terms;

/* The nearest terms, and those that keep the term company in its uses. */
related_terms related_gather(const encoder *e, const use_context *uses, size_t use_count);
void related_free(related_terms *c);
