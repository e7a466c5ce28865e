/* Keeps a generation's segments few, as a log-structured merge tree does (O'Neil et al. 1996), in tiers. */
#pragma once

#include "keep/archive/segment.h"

/* Joins the newest segments if several are of a like size, but never into one of more than `tokens_max`,
 * which bounds the time that a merge takes. */
status segments_merge(connection *c, uint64_t generation, uint64_t tokens_max, error *err);
