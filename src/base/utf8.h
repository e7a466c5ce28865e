/* The check that text is UTF-8. */
#pragma once

#include "base/span.h"

/* Overlong forms and surrogates are not. Runs of ASCII are passed over a word at a time. */
bool utf8_is_valid(span bytes);
