/* HTML as a flat run of tags and text. It takes linear time and no memory, whatever the bytes. */
#pragma once

#include "base/buffer.h"

enum {
    ELEMENT_KNOWN = 1,
    ELEMENT_BLOCK = 2,  /* It ends a paragraph. */
    ELEMENT_VOID = 4,   /* It has no closing tag. */
    ELEMENT_UNSEEN = 8, /* Its contents are not the page's text. They come with the opening tag. */
};

typedef enum { MARKUP_TEXT, MARKUP_OPEN, MARKUP_CLOSE } markup_kind;

typedef struct {
    markup_kind kind;
    span name, attributes;
    span text; /* With its character references. For an opening tag, the contents of an unseen element. */
    unsigned traits;
} markup_token;

/* Start from {html}. A '<' that opens nothing is text. Comments are passed over. */
typedef struct {
    span rest;
    bool is_page;           /* Otherwise it may be prose, where <ABC> and <name> are text. */
    unsigned vain_searches; /* For ends that were missing. After a few, no more are made. */
} markup;

bool markup_next(markup *m, markup_token *token);
/* The value as written, or empty. An attribute without a value gives its own name. */
span markup_attribute(const markup_token *token, const char *name);
/* Takes the next from a token's attributes. False after the last. */
bool markup_take_attribute(span *rest, span *name, span *value);
unsigned element_traits(span name);

/* The character reference, such as &eacute; or &#233;, that begins the text. Gives its size, or else 0. */
size_t reference_read(span text, int *code_point);
/* Appends text with its references resolved, also those that were escaped twice. */
void references_resolve(span text, buffer *out);
