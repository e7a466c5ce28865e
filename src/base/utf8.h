/* Checking and measuring UTF-8. */
#pragma once

#include "base/span.h"

/* Overlong forms and surrogates are not valid. Runs of ASCII are passed over a word at a time. */
bool utf8_is_valid(span bytes);
/* In code points. */
size_t utf8_length(span text);
/* The bytes that the first so many code points take, or all of them. */
size_t utf8_offset(span text, size_t code_points);
