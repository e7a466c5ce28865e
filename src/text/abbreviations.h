/* Unicode ends a sentence at nearly every stop before a capital. These are the stops that end none. */
#pragma once

#include "base/span.h"

/* `before` ends, and `after` starts, where Unicode would end a sentence. */
bool sentence_goes_on(span before, span after);
