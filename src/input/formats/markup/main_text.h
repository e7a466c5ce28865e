/* Tells a page's article from its menus, comments and footers. */
#pragma once

#include "input/formats/markup/outline.h"

/* Places in the outline. */
typedef struct {
    size_t box;
    size_t heading; /* The paragraph of the longest <h1>, or SIZE_MAX. */
} main_text;

main_text main_text_find(outline *o);
bool main_text_has(const outline *o, main_text article, const paragraph *p);
