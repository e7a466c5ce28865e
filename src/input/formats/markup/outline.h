/* A page as a tree of boxes (block elements) that hold paragraphs, with what each box's names say of it. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <stdint.h>

enum { PAGE_BLOCKS_MAX = 200000 };

typedef enum {
    ROLE_NONE,
    ROLE_ARTICLE,
    ROLE_SUSPECT,   /* Furniture, unless it holds most of the text: class="sidebar-layout". */
    ROLE_FURNITURE, /* Unless it holds the article. */
} box_role;

typedef struct {
    span name;
    uint32_t parent, end; /* Its descendants are the boxes after it, up to `end`. */
    box_role role;
    bool is_elsewhere; /* It speaks of other things than the article, as a sidebar does and a byline does not.
                        */

    /* Set by main_text_find. */
    uint32_t paragraph_count;
    int32_t text_bytes, score;
    bool holds_article, dropped;
} box;

typedef struct {
    uint32_t box, at, size, link_bytes;
} paragraph;

/* A date that is written for programs, as in <time datetime>. */
typedef struct {
    span value, names;
    uint32_t box, paragraph, at; /* The paragraph that holds it or comes next, and its place in the text. */
} time_mark;

/* Its spans are borrowed from the page. */
typedef struct {
    box *boxes; /* In the page's order. The first is the page. */
    paragraph *paragraphs;
    time_mark *marks;
    size_t box_count, box_capacity, paragraph_count, paragraph_capacity, mark_count, mark_capacity;
    buffer text; /* Each paragraph ends with a newline. */
    paragraph open;
    bool in_link;
} outline;

/* Free the result in either case. */
status outline_read(span html, outline *o, error *err);
void outline_free(outline *o);

static inline span outline_text(const outline *o, const paragraph *p)
{
    return (span){o->text.data + p->at, p->size};
}

static inline bool outline_holds(const outline *o, size_t outer, size_t inner)
{
    return inner >= outer && inner < o->boxes[outer].end;
}
