/* Web addresses in running text, whose parts are no words. */
#pragma once

#include "base/span.h"

#include <stdint.h>

/* Where the address ends that opens with the word from `start` to `end`, or 0 if none does. A bare host name,
 * such as Amazon.com, is a word. */
uint32_t web_address_end(span text, uint32_t start, uint32_t end);
