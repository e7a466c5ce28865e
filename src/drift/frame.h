/* A word keeps its grammar when it enters a new story, and seldom when it takes a new meaning. Its frame is
 * the kind of word on either side: a name, a number, a word that tells something, or one of the small words,
 * each of which is a kind of its own. */
#pragma once

#include "drift/cloud.h"

/* The Bhattacharyya coefficient of two groups' kinds on the left, plus that on the right. */
float frame_overlap(const space *s, const group *a, const group *b);
