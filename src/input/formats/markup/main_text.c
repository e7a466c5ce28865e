/* Boilerplate removal. Boxes that are named as furniture are dropped. Running text counts for a box and link
 * lists against it, after Kohlschütter, Fankhauser and Nejdl, "Boilerplate Detection using Shallow Text
 * Features" (WSDM 2010). The article is the smallest box that holds most of what the best one does. */
#include "input/formats/markup/main_text.h"

#include "base/memory.h"
#include "base/scan.h"

enum { RUNNING_TEXT_BYTES_MIN = 60 };

static bool is_link(const paragraph *p)
{
    return p->link_bytes * 3 > p->size * 2;
}

static int32_t score_of(const outline *o, const paragraph *p)
{
    if (is_link(p))
        return -(int32_t)p->size / 2;
    bool runs = p->size >= RUNNING_TEXT_BYTES_MIN || span_is(o->boxes[p->box].name, "p");
    return runs ? (int32_t)(p->size - p->link_bytes) : 0;
}

/* Totals the paragraphs that are not dropped, for each box with its descendants. */
static void add_up(outline *o)
{
    for (size_t i = 0; i < o->box_count; i++) {
        box *b = &o->boxes[i];
        b->paragraph_count = b->text_bytes = b->score = 0;
    }
    for (size_t i = 0; i < o->paragraph_count; i++) {
        box *b = &o->boxes[o->paragraphs[i].box];
        int32_t score = b->dropped ? 0 : score_of(o, &o->paragraphs[i]);
        b->score += score;
        b->text_bytes += MAX(score, 0);
        b->paragraph_count += score > 0;
    }
    for (size_t i = o->box_count - 1; i > 0; i--) {
        const box *b = &o->boxes[i];
        box *parent = &o->boxes[b->parent];
        parent->score += b->score;
        parent->text_bytes += b->text_bytes;
        parent->paragraph_count += b->paragraph_count;
        parent->holds_article |= b->holds_article;
    }
}

static void drop_furniture(outline *o, box_role role)
{
    add_up(o);
    int32_t page_bytes = o->boxes[0].text_bytes;
    for (size_t i = 1; i < o->box_count; i++) {
        box *b = &o->boxes[i];
        bool is_all = b->text_bytes > page_bytes / 20 * 19;
        bool is_much = b->holds_article ? b->text_bytes > page_bytes / 5
                                        : role == ROLE_SUSPECT && b->text_bytes > page_bytes / 2;
        b->dropped |= o->boxes[b->parent].dropped || (b->role == role && !is_all && !is_much);
    }
}

static size_t choose_box(const outline *o)
{
    size_t best = 0;
    for (size_t i = 1; i < o->box_count; i++)
        if (o->boxes[i].score > o->boxes[best].score &&
            (o->boxes[i].paragraph_count > 1 || o->boxes[i].role == ROLE_ARTICLE))
            best = i;
    size_t chosen = best;
    for (size_t i = best + 1; i < o->boxes[chosen].end; i++) {
        const box *b = &o->boxes[i];
        bool in_article = o->boxes[chosen].role == ROLE_ARTICLE;
        double share = b->role == ROLE_ARTICLE ? 0.6 : in_article || b->paragraph_count < 2 ? 1 : 0.8;
        if (b->score > 0 && b->score > share * o->boxes[best].score)
            chosen = i;
    }
    return chosen;
}

bool main_text_has(const outline *o, main_text article, const paragraph *p)
{
    return outline_holds(o, article.box, p->box) && !o->boxes[p->box].dropped && !is_link(p);
}

main_text main_text_find(outline *o)
{
    drop_furniture(o, ROLE_FURNITURE);
    drop_furniture(o, ROLE_SUSPECT);
    add_up(o);
    main_text found = {choose_box(o), SIZE_MAX};
    for (size_t i = 0, longest = 0; i < o->paragraph_count; i++)
        if (span_is(o->boxes[o->paragraphs[i].box].name, "h1") && o->paragraphs[i].size > longest)
            longest = o->paragraphs[found.heading = i].size;
    return found;
}
