/* From clusters of uses to senses: those that are one meaning in different subjects are merged, and those
 * that the term's vector and uses do not bear out are dropped. */
#pragma once

#include "senses/gist.h"
#include "senses/mixture.h"

/* Leaves at most `limit` clusters, born ones among them, and at least one if there was one. `gists` has room
 * for CLUSTERS_MAX, and gets one for each that is left. */
void winnow(mixture *m, const lens *l, const circle *around, size_t limit, gist *gists);
