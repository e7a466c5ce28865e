/* The words that describe a sense. */
#pragma once

#include "meaning/senses/mixture.h"
#include "meaning/senses/related.h"

/* Writes up to `limit` terms for one cluster, best first, and returns how many. They are near both the
 * cluster and the term, suit no other cluster better, and say different things. */
size_t keywords_choose(const encoder *e, const related_terms *around, const mixture *m, size_t index,
                       uint32_t *out, size_t limit);
