/* Logistic regression over a candidate's features. bench/drift/fit.py fits the weights to the labels beside
 * it. */
#pragma once

#include "meaning/drift/features.h"

/* The chance that a reader would call it a new term, sense or slogan, and whole. */
float score_language(const features *f);
/* The chance that it is an ordinary word, taken over by the name of a thing. */
float score_name(const features *f);
