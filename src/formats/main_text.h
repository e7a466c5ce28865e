/* Tells a page's article from its menus, comments and footers. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

enum { PAGE_BLOCKS_MAX = 200000 };

typedef struct {
    buffer text;    /* Each paragraph ends with a newline. */
    buffer heading; /* The longest <h1>. */
    span time;      /* The first <time datetime> outside the furniture, borrowed from the page. */
} main_text;

/* Free the result in either case. */
status main_text_find(span html, main_text *out, error *err);
void main_text_free(main_text *found);
