#include "input/formats/markup/html.h"

#include "base/memory.h"
#include "base/url.h"
#include "base/utf8.h"
#include "input/formats/markup/markup.h"
#include "input/formats/markup/prose.h"
#include "input/formats/markup/publication_date.h"
#include "input/formats/records/fields.h"
#include "input/formats/streams/charset.h"

enum { PAGE_SIGN_BYTES = 4 << 10 };

/* What a page says of itself, as written. */
typedef struct {
    span tab_title, shared_title, url, site;
} page_facts;

static void read_meta(page_facts *facts, const markup_token *tag)
{
    span key = markup_attribute(tag, "property"), content = markup_attribute(tag, "content");
    key = key.size ? key : markup_attribute(tag, "name");
    if (span_is(key, "og:title"))
        facts->shared_title = content;
    else if (span_is(key, "og:site_name"))
        facts->site = content;
    else if (span_is(key, "og:url") && !facts->url.size)
        facts->url = content;
}

static page_facts read_facts(span html)
{
    page_facts facts = {0};
    markup_token tag;
    for (markup m = {.rest = html, .is_page = true}; markup_next(&m, &tag);) {
        if (tag.kind != MARKUP_OPEN)
            continue;
        if (span_is(tag.name, "meta"))
            read_meta(&facts, &tag);
        else if (span_is(tag.name, "title") && !facts.tab_title.size)
            facts.tab_title = tag.text;
        else if (span_is(tag.name, "link") && span_is(markup_attribute(&tag, "rel"), "canonical"))
            facts.url = markup_attribute(&tag, "href");
    }
    return facts;
}

static void set_text(buffer *out, span written)
{
    buffer_truncate(out, 0);
    prose_append(out, written, false);
    buffer_truncate(out, span_trim(buffer_span(out)).size);
}

/* A tab's title often adds the site's name to the headline, but the first heading may be only that name. */
static bool heading_is_title(span heading, span title)
{
    if (!title.size || heading.size > title.size)
        return heading.size > 0;
    return heading.size * 3 >= title.size && memmem(title.data, title.size, heading.data, heading.size);
}

static void write_article(span html, outline *o, span address, html_article *out)
{
    page_facts facts = read_facts(html);
    set_text(&out->title, facts.shared_title.size ? facts.shared_title : facts.tab_title);
    set_text(&out->url, url_is_web(facts.url) ? facts.url : (span){0});
    set_text(&out->site, facts.site);
    main_text found = main_text_find(o);
    span heading = found.heading == SIZE_MAX ? (span){0} : outline_text(o, &o->paragraphs[found.heading]);
    if (heading_is_title(heading, buffer_span(&out->title)))
        set_text(&out->title, heading);
    out->time_s = publication_date(html, o, found, out->url.size ? buffer_span(&out->url) : address);
    buffer_truncate(&out->text, 0);
    for (size_t i = 0; i < o->paragraph_count; i++) {
        span text = outline_text(o, &o->paragraphs[i]);
        if (main_text_has(o, found, &o->paragraphs[i]) && !span_equal(text, buffer_span(&out->title))) {
            prose_end_paragraph(&out->text);
            buffer_append(&out->text, text.data, text.size);
        }
    }
}

status html_find_article(span html, span address, html_article *out, error *err)
{
    if (html.size > RECORD_BYTES_MAX)
        return fail(err, ERR_TOO_LARGE, "the page is larger than the limit of %d MiB",
                    RECORD_BYTES_MAX >> 20);
    outline o;
    status st = outline_read(html, &o, err);
    if (st == OK)
        write_article(html, &o, address, out);
    outline_free(&o);
    const buffer *parts[] = {&out->title, &out->text, &out->url, &out->site};
    for (size_t i = 0; st == OK && i < COUNT_OF(parts); i++)
        st = utf8_is_valid(buffer_span(parts[i])) ? OK : fail_encoding(err, "the page");
    return st;
}

bool html_is_page(span text)
{
    if (!span_starts(span_after(text, span_starts(text, "\ufeff") ? 3 : 0), "<"))
        return false;
    markup_token tag;
    for (markup m = {.rest = span_before(text, PAGE_SIGN_BYTES), .is_page = true}; markup_next(&m, &tag);)
        if (span_among(tag.name, "head title meta nav main article header") >= 0 ||
            span_among(markup_attribute(&tag, "class"), "menu nav navbar navigation sidebar") >= 0 ||
            (span_is(tag.name, "body") && span_find(text, "href=") < text.size))
            return true;
    return false;
}

status html_read_article(span bytes, const char *content_type, html_article *out, error *err)
{
    memory_stream raw = stream_of(bytes);
    text_stream text;
    status st = text_stream_open(&text, &raw.stream, charset_parameter(span_of(content_type)), err);
    if (st == OK)
        st = html_find_article(stream_need(&text.stream, RECORD_BYTES_MAX + 1), (span){0}, out, err);
    text_stream_close(&text);
    stream_close(&raw.stream);
    return st;
}

void html_article_free(html_article *article)
{
    buffer_free(&article->title);
    buffer_free(&article->text);
    buffer_free(&article->url);
    buffer_free(&article->site);
}
