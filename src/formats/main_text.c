/* The page becomes a tree of boxes (block elements) that hold paragraphs. Boxes that are named as furniture
 * are dropped. Running text counts for a box and link lists against it, after Kohlschütter, Fankhauser and
 * Nejdl, "Boilerplate Detection using Shallow Text Features" (WSDM 2010). The article is the smallest box
 * that holds most of what the best one does. */
#include "formats/main_text.h"

#include "base/memory.h"
#include "base/scan.h"
#include "formats/markup.h"
#include "formats/prose.h"

#include <stdint.h>
#include <strings.h>

enum { SEARCHED_ANCESTORS_MAX = 64, RUNNING_TEXT_BYTES_MIN = 60 };

typedef enum {
    ROLE_NONE,
    ROLE_ARTICLE,
    ROLE_SUSPECT,   /* Furniture, unless it holds most of the text: class="with-sidebar". */
    ROLE_FURNITURE, /* Unless it holds the article. */
} box_role;

typedef struct {
    span name, time;
    uint32_t parent, end; /* Its descendants are the boxes after it, up to `end`. */
    uint32_t paragraph_count;
    int32_t text_bytes, score;
    box_role role;
    bool holds_article, dropped;
} box;

typedef struct {
    uint32_t box, at, size, link_bytes;
} paragraph;

typedef struct {
    box *boxes; /* In the page's order. The first is the page. */
    size_t box_count, box_capacity;
    paragraph *paragraphs;
    size_t paragraph_count, paragraph_capacity;
    buffer text;
    paragraph open;
    bool in_link;
} outline;

static box_role role_of_names(span names)
{
    box_role role = ROLE_NONE;
    while (names.size) {
        size_t size = 0;
        while (ascii_is_letter(span_at(names, size)))
            size++;
        span word = span_before(names, size);
        names = span_after(names, size + 1);
        if (span_among(word, "comments comment commentlist disqus cookie cookies consent") >= 0)
            return ROLE_FURNITURE;
        if (span_among(word,
                       "nav navbar navigation menu breadcrumb breadcrumbs sidebar footer masthead related "
                       "recommended trending share sharing social promo newsletter subscribe signup ad "
                       "ads advert advertisement sponsor sponsored widget popup modal pagination tags "
                       "byline caption credit copyright contentinfo complementary") >= 0)
            role = ROLE_SUSPECT;
    }
    return role;
}

static box_role role_of(const markup_token *tag)
{
    if (span_among(tag->name, "html body") >= 0)
        return ROLE_NONE;
    if (span_is(markup_attribute(tag, "itemprop"), "articleBody"))
        return ROLE_ARTICLE;
    span style = markup_attribute(tag, "style");
    if (span_among(tag->name, "nav aside footer button dialog menu figcaption") >= 0 ||
        markup_attribute(tag, "hidden").size || span_find(style, "display:none") < style.size ||
        span_find(style, "display: none") < style.size)
        return ROLE_FURNITURE;
    box_role role = span_among(tag->name, "header form") >= 0 ? ROLE_SUSPECT : ROLE_NONE;
    static const char *const attributes[] = {"class", "id", "role"};
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        box_role named = role_of_names(markup_attribute(tag, attributes[i]));
        role = MAX(role, named);
    }
    return role == ROLE_NONE && span_among(tag->name, "article main") >= 0 ? ROLE_ARTICLE : role;
}

static void end_paragraph(outline *o)
{
    paragraph p = o->open;
    p.size = (uint32_t)span_trim(span_after(buffer_span(&o->text), p.at)).size;
    if (p.size) {
        RESERVE(o->paragraphs, o->paragraph_capacity, o->paragraph_count + 1);
        o->paragraphs[o->paragraph_count++] = p;
        prose_end_paragraph(&o->text);
    }
    o->open = (paragraph){.box = p.box, .at = (uint32_t)o->text.size};
}

static void close_box(outline *o, span name)
{
    uint32_t at = o->open.box;
    for (int n = 0; at && n < SEARCHED_ANCESTORS_MAX; n++, at = o->boxes[at].parent)
        if (o->boxes[at].name.size == name.size &&
            !strncasecmp(o->boxes[at].name.data, name.data, name.size)) {
            o->open.box = o->boxes[at].parent;
            return;
        }
}

static void open_box(outline *o, const markup_token *tag)
{
    /* Some closing tags may be left out. */
    if (span_is(o->boxes[o->open.box].name, "p"))
        close_box(o, span_of("p"));
    span around = o->boxes[o->open.box].name;
    if ((span_among(tag->name, "li dt dd td") >= 0 && span_equal(around, tag->name)) ||
        (span_is(tag->name, "tr") && span_among(around, "tr td th") >= 0))
        close_box(o, tag->name);
    box opened = {tag->name, .parent = o->open.box, .role = role_of(tag)};
    opened.holds_article =
        span_is(tag->name, "h1") || (opened.role == ROLE_ARTICLE && !span_is(tag->name, "article"));
    RESERVE(o->boxes, o->box_capacity, o->box_count + 1);
    o->open.box = (uint32_t)o->box_count;
    o->boxes[o->box_count++] = opened;
}

static void take_token(outline *o, const markup_token *token)
{
    if (token->kind == MARKUP_TEXT) {
        size_t before = o->text.size;
        prose_append(&o->text, token->text, false);
        o->open.link_bytes += o->in_link ? (uint32_t)(o->text.size - before) : 0;
    } else if (span_is(token->name, "a")) {
        o->in_link = token->kind == MARKUP_OPEN && markup_attribute(token, "href").size;
    } else if (span_is(token->name, "time") && !o->boxes[o->open.box].time.size) {
        o->boxes[o->open.box].time = markup_attribute(token, "datetime");
    } else if (token->traits & ELEMENT_BLOCK) {
        end_paragraph(o);
        if (token->kind == MARKUP_CLOSE)
            close_box(o, token->name);
        else if (!(token->traits & ELEMENT_VOID))
            open_box(o, token);
    }
}

static status read_outline(outline *o, span html, error *err)
{
    o->boxes = NEW(box, 1);
    o->box_count = o->box_capacity = 1;
    markup_token token;
    for (markup m = {.rest = html, .is_page = true}; markup_next(&m, &token);) {
        take_token(o, &token);
        if (MAX(o->box_count, o->paragraph_count) > PAGE_BLOCKS_MAX)
            return fail(err, ERR_TOO_LARGE, "the page has more blocks than the limit of %d", PAGE_BLOCKS_MAX);
    }
    end_paragraph(o);
    return OK;
}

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
        b->end = (uint32_t)i + 1;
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
        parent->end = MAX(parent->end, b->end);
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

static void write_article(const outline *o, size_t chosen, main_text *out)
{
    for (size_t i = 0; i < o->paragraph_count; i++) {
        const paragraph *p = &o->paragraphs[i];
        const box *b = &o->boxes[p->box];
        if (span_is(b->name, "h1") && p->size > out->heading.size) {
            buffer_truncate(&out->heading, 0);
            buffer_append(&out->heading, o->text.data + p->at, p->size);
        }
        if (p->box >= chosen && p->box < o->boxes[chosen].end && !b->dropped && !is_link(p))
            buffer_append(&out->text, o->text.data + p->at, p->size + 1);
    }
    /* A byline is dropped from the text, but a time in the article's own is the best there is. */
    while (chosen && o->boxes[chosen].role != ROLE_ARTICLE)
        chosen = o->boxes[chosen].parent;
    for (size_t i = chosen; i < o->boxes[chosen].end && !out->time.size; i++)
        if (o->boxes[i].role == ROLE_FURNITURE && o->boxes[i].dropped)
            i = o->boxes[i].end - 1;
        else
            out->time = o->boxes[i].time;
}

status main_text_find(span html, main_text *out, error *err)
{
    *out = (main_text){0};
    outline o = {0};
    status st = read_outline(&o, html, err);
    if (st == OK) {
        drop_furniture(&o, ROLE_FURNITURE);
        drop_furniture(&o, ROLE_SUSPECT);
        add_up(&o);
        write_article(&o, choose_box(&o), out);
    }
    free(o.boxes);
    free(o.paragraphs);
    buffer_free(&o.text);
    return st;
}

void main_text_free(main_text *found)
{
    buffer_free(&found->text);
    buffer_free(&found->heading);
}
