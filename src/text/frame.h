/* What stays the same when a template is filled in: a sentence with its names and numbers blanked out. */
#pragma once

#include "text/reading.h"

/* A hash of the frame. A sentence that is little but names is hashed whole. Where it quotes `title`, which
 * may be NULL, that is a blank too. */
uint64_t frame_of(const reading *r, const sentence *s, const sentence *title);

/* A hash of how a sentence opens, if it could be a byline: "Reporting by" and then mostly names. Else 0. */
uint64_t frame_of_byline(const reading *r, const sentence *s);
