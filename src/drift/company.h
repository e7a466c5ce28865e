/* When the news turns to a new story, a word's old associates turn with it. When the word takes a new
 * meaning, it leaves them behind. */
#pragma once

#include "drift/dossiers.h"

/* The mean cosine with `now` of the uses since a day of the words nearest to `then`, other than `term`. Both
 * are unit vectors. */
float company_kept(const dossiers *files, const space *s, uint32_t term, const float *then, const float *now,
                   int32_t since_day);
