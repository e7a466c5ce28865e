/* Sentence break suppressions (UTS #35, "Segmentation Suppressions"). Unicode ends a sentence at nearly every
 * stop before a capital; these are the stops, of abbreviations and ordinals, that end none. */
#pragma once

#include "base/span.h"

#include <stdint.h>

typedef struct abbreviations abbreviations;

abbreviations *abbreviations_new(void);
void abbreviations_free(abbreviations *a); /* NULL is fine. */

/* `cut` is where Unicode would end a sentence, before the end of the paragraph. */
bool sentence_goes_on(const abbreviations *a, span paragraph, uint32_t cut);
