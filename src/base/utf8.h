/* Checking and measuring UTF-8. */
#pragma once

#include "base/span.h"

/* Overlong forms and surrogates are not valid. Runs of ASCII are passed over a word at a time. */
bool utf8_is_valid(span bytes);
/* In code points. */
size_t utf8_length(span text);
/* The bytes that the first so many code points take, or all of them. */
size_t utf8_offset(span text, size_t code_points);
/* The longest start of the text that has at most so many bytes and ends between two characters. */
span utf8_prefix(span text, size_t bytes_max);
/* Turns each directional embedding, override and isolate (UAX #9) into a zero-width space, so that text
 * cannot reorder what is shown around it. Offsets stay as they were. */
void utf8_disarm_overrides(char *text, size_t size);
