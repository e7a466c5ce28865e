#include "input/formats/markup/outline.h"

#include "base/memory.h"
#include "base/scan.h"
#include "input/formats/markup/markup.h"
#include "input/formats/markup/prose.h"

#include <strings.h>

enum { SEARCHED_ANCESTORS_MAX = 64 };

/* What the words of a class say, a bit for each. */
enum {
    SAYS_FURNITURE = 1,
    SAYS_ELSEWHERE = 2,
    SAYS_TRIMMING = 4,
    SAYS_LISTING = 8,
    SAYS_STATE = 16,
    SAYS_STORY = 32,
    SAYS_BODY = 64
};

static unsigned read_class(span name)
{
    static const char *const words[] = {
        "comments comment commentlist disqus cookie cookies consent",
        "nav navbar navigation menu breadcrumb breadcrumbs sidebar masthead related recommended trending "
        "promo "
        "newsletter subscribe signup ad ads advert advertisement sponsor sponsored widget popup modal "
        "pagination "
        "caption complementary",
        "footer share sharing social tags byline credit copyright contentinfo",
        "latest popular teaser today topbar ticker",
        "has with no is allow allows show enabled disabled open closed category tag tone",
        "article story entry post",
        "body content text",
    };
    unsigned said = 0;
    while (name.size) {
        size_t size = 0;
        while (ascii_is_letter(span_at(name, size)))
            size++;
        for (size_t i = 0; size && i < COUNT_OF(words); i++)
            said |= span_among(span_before(name, size), words[i]) >= 0 ? 1u << i : 0;
        name = span_after(name, size + 1);
    }
    return said;
}

/* "has-comments" tells a box's state and not what it is, and "story-body comment" is an opinion piece. */
static unsigned read_names(const markup_token *tag)
{
    static const char *const attributes[] = {"class", "id", "role"};
    unsigned said = 0;
    bool is_body = false;
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
        for (span names = markup_attribute(tag, attributes[i]); names.size;) {
            unsigned one = read_class(span_split(&names, ' '));
            is_body |= one == (SAYS_STORY | SAYS_BODY);
            said |= one & SAYS_STATE ? 0 : one;
        }
    return is_body && said & SAYS_FURNITURE ? (said & ~(unsigned)SAYS_FURNITURE) | SAYS_TRIMMING : said;
}

static box box_of(const markup_token *tag)
{
    box b = {.name = tag->name};
    if (span_among(tag->name, "html body") >= 0)
        return b;
    unsigned said = read_names(tag);
    span style = markup_attribute(tag, "style");
    bool is_hidden = markup_attribute(tag, "hidden").size || span_find(style, "display:none") < style.size ||
                     span_find(style, "display: none") < style.size;
    bool is_apart =
        span_among(tag->name, "nav aside button dialog menu figcaption") >= 0 || said & SAYS_FURNITURE;
    b.is_elsewhere = is_apart || said & (SAYS_ELSEWHERE | SAYS_LISTING);
    b.role = span_is(markup_attribute(tag, "itemprop"), "articleBody") ? ROLE_ARTICLE
             : is_apart || is_hidden || span_is(tag->name, "footer")   ? ROLE_FURNITURE
             : said & (SAYS_ELSEWHERE | SAYS_TRIMMING) || span_among(tag->name, "header form") >= 0
                 ? ROLE_SUSPECT
             : span_among(tag->name, "article main") >= 0 ? ROLE_ARTICLE
                                                          : ROLE_NONE;
    return b;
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
    box opened = box_of(tag);
    opened.parent = o->open.box;
    opened.holds_article =
        span_is(tag->name, "h1") || (opened.role == ROLE_ARTICLE && !span_is(tag->name, "article"));
    RESERVE(o->boxes, o->box_capacity, o->box_count + 1);
    o->open.box = (uint32_t)o->box_count;
    o->boxes[o->box_count++] = opened;
}

static void add_mark(outline *o, const markup_token *tag)
{
    span value = markup_attribute(tag, span_is(tag->name, "time") ? "datetime" : "title");
    if (!value.size)
        return;
    RESERVE(o->marks, o->mark_capacity, o->mark_count + 1);
    o->marks[o->mark_count++] = (time_mark){value, tag->attributes, o->open.box, (uint32_t)o->paragraph_count,
                                            (uint32_t)o->text.size};
}

static void take_token(outline *o, const markup_token *token)
{
    if (token->kind == MARKUP_TEXT) {
        size_t before = o->text.size;
        prose_append(&o->text, token->text, false);
        o->open.link_bytes += o->in_link ? (uint32_t)(o->text.size - before) : 0;
    } else if (span_is(token->name, "a")) {
        o->in_link = token->kind == MARKUP_OPEN && markup_attribute(token, "href").size;
    } else if (token->kind == MARKUP_OPEN && span_among(token->name, "time abbr") >= 0) {
        add_mark(o, token);
    } else if (token->traits & ELEMENT_BLOCK) {
        end_paragraph(o);
        if (token->kind == MARKUP_CLOSE)
            close_box(o, token->name);
        else if (!(token->traits & ELEMENT_VOID))
            open_box(o, token);
    }
}

status outline_read(span html, outline *o, error *err)
{
    *o = (outline){0};
    o->boxes = NEW(box, 1);
    o->box_count = o->box_capacity = 1;
    markup_token token;
    for (markup m = {.rest = html, .is_page = true}; markup_next(&m, &token);) {
        take_token(o, &token);
        if (MAX(o->box_count, MAX(o->paragraph_count, o->mark_count)) > PAGE_BLOCKS_MAX)
            return fail(err, ERR_TOO_LARGE, "the page has more blocks than the limit of %d", PAGE_BLOCKS_MAX);
    }
    end_paragraph(o);
    for (size_t i = o->box_count; i--;) {
        box *b = &o->boxes[i], *parent = &o->boxes[b->parent];
        b->end = MAX(b->end, (uint32_t)i + 1);
        parent->end = MAX(parent->end, b->end);
    }
    return OK;
}

void outline_free(outline *o)
{
    free(o->boxes);
    free(o->paragraphs);
    free(o->marks);
    buffer_free(&o->text);
}
