/* Whether two clusters of a term's uses are two meanings, or one meaning in two subjects. It is a linear
 * score in log odds, fitted to model-labelled clusters of random words. docs/senses.md has the evidence that
 * it weighs. */
#pragma once

#include "meaning/senses/mixture.h"
#include "meaning/senses/signature.h"

/* The part of the log odds that is the same for every two clusters of the term. The mixture has been fitted.
 */
float merge_odds_prior(const encoder *e, const related_terms *around, const mixture *m);
/* The rest of the log odds that clusters `a` and `b` are one meaning. `signatures` are beside the clusters.
 */
float merge_odds_of(const mixture *m, const signature *signatures, size_t a, size_t b);
