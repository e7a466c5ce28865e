/* The side of a finding that needs no vectors: the words that touch a term, and how it is typed. */
#pragma once

#include "drift/finding.h"

/* Fills in the finding's cues, partner, echo, capitals and personal share. */
void wording_compare(const inquiry *q, const group *fresh, const group *old, finding *f);
