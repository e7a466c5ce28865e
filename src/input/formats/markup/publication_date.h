/* When a page's article was published. */
#pragma once

#include "input/formats/markup/main_text.h"

/* TIME_NONE unless the page or its address tells. The address may be empty. */
int64_t publication_date(span html, const outline *o, main_text article, span url);
