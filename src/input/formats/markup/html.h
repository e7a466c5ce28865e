/* The article in a web page, as plain text in which a newline ends a paragraph. Any thread may call these. */
#pragma once

#include "base/buffer.h"
#include "base/calendar.h"
#include "base/error.h"

/* Start from {0}. It keeps its memory when it is filled again. Any part may be empty. */
typedef struct {
    buffer title, text, url, site;
    int64_t time_s; /* When it was published, or TIME_NONE. */
} html_article;

/* A page's main text, without menus, comments and footers, and what it says of itself. The bytes are as a
 * server sent them, and `content_type` is the HTTP header or NULL. The result is valid UTF-8. */
status html_read_article(span bytes, const char *content_type, html_article *out, error *err);
/* The same for text that is decoded already. `address` is where it came from, and may be empty. */
status html_find_article(span html, span address, html_article *out, error *err);
/* Whether HTML is a whole page, rather than an article's paragraphs. */
bool html_is_page(span text);
void html_article_free(html_article *article);
