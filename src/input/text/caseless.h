/* Caseless matching of names, such as those of sources, by Unicode's NFKC_Casefold. It also takes a no-break
 * space for a space, and an accent for the same however it was composed. */
#pragma once

#include "base/buffer.h"

#include <stdint.h>

/* Two names match if their keys are equal. The caller frees the result. */
buffer caseless_key(span name);
/* Of the key. */
uint64_t caseless_hash(span name);
