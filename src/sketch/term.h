/* Terms are the words and phrases of the vocabulary, known by number. */
#pragma once

#include <stdint.h>

#define TERM_NONE UINT32_MAX

enum {
    TERM_PHRASE = 1,
    TERM_NUMBER = 2, /* It has no letter. */
};
