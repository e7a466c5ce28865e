/* From clusters of uses to senses: those that are one meaning in different subjects are merged, and those
 * that the term's vector and uses do not bear out are dropped. */
#pragma once

#include "meaning/senses/mixture.h"
#include "meaning/senses/signature.h"

/* Leaves at most `limit` clusters, and at least one if there was one. `signatures` has room
 * for CLUSTERS_MAX, and gets one for each that is left. `subjects` gets, for each use, the cluster that it
 * had before any were merged, or CLUSTERS_MAX. */
void prune(mixture *m, const encoder *e, const related_terms *around, size_t limit, signature *signatures,
           uint8_t *subjects);
