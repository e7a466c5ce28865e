/* Keeps the documents of one language, by libexttextcat's letter statistics. */
#pragma once

#include "base/document.h"

typedef struct language_filter language_filter;

/* `code` is ISO 639, such as en or zh. An unknown one gives ERR_USAGE, and *out is then NULL. */
status language_filter_new(const char *code, language_filter **out, error *err);
void language_filter_free(language_filter *f); /* NULL is fine. */

/* False when the document is clearly in another language. The answer depends on the document alone. One
 * thread at a time, so give each worker its own filter. */
bool language_filter_keeps(language_filter *f, const document *doc);
