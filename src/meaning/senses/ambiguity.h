/* A guess at whether a word has several senses, from its code alone and at next to no cost. The paper's claim
 * is that such a word is a sum of atoms that have little to do with each other. */
#pragma once

#include "meaning/senses/encoder.h"

/* The weight of the heaviest atom that is unlike the first, or less for a long word. 0 for a phrase, a number
 * or a vague word. */
float ambiguity_of(const background *text, uint32_t term);
