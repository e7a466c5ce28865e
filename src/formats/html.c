#include "formats/html.h"

#include "base/memory.h"
#include "base/utf8.h"
#include "formats/charset.h"
#include "formats/link.h"
#include "formats/main_text.h"
#include "formats/markup.h"
#include "formats/prose.h"
#include "formats/readers.h"

/* What a page says of itself, as written. */
typedef struct {
    span tab_title, shared_title, url, site;
    int64_t time_s;
    int time_rank; /* Lower wins. */
} page_facts;

enum { RANK_META, RANK_LINKED_DATA, RANK_TIME_ELEMENT, RANK_NONE };

static void offer_time(page_facts *facts, span text, int rank)
{
    int64_t time_s = rank < facts->time_rank ? date_parse(text) : TIME_NONE;
    if (time_s != TIME_NONE) {
        facts->time_s = time_s;
        facts->time_rank = rank;
    }
}

static void read_meta(page_facts *facts, const markup_token *tag)
{
    span content = markup_attribute(tag, "content");
    static const char *const keys[] = {"property", "name", "itemprop"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        span key = markup_attribute(tag, keys[i]);
        if (span_is(key, "og:title"))
            facts->shared_title = content;
        else if (span_is(key, "og:site_name"))
            facts->site = content;
        else if (span_is(key, "og:url") && !facts->url.size)
            facts->url = content;
        else if (span_among(key, "article:published_time datePublished date pubdate publishdate publish-date "
                                 "publish_date dc.date dc.date.issued dcterms.created dcterms.issued "
                                 "parsely-pub-date sailthru.date") >= 0)
            offer_time(facts, content, RANK_META);
    }
}

static void read_linked_data(page_facts *facts, span json)
{
    json = span_after(json, span_find(json, "\"datePublished\"") + strlen("\"datePublished\""));
    span_split(&json, '"');
    offer_time(facts, span_split(&json, '"'), RANK_LINKED_DATA);
}

static page_facts read_facts(span html)
{
    page_facts facts = {.time_s = TIME_NONE, .time_rank = RANK_NONE};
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
        else if (span_is(tag.name, "script") && span_ends(markup_attribute(&tag, "type"), "ld+json"))
            read_linked_data(&facts, tag.text);
        else if (span_is(tag.name, "time") && span_is(markup_attribute(&tag, "itemprop"), "datePublished"))
            offer_time(&facts, markup_attribute(&tag, "datetime"), RANK_META);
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

static status read_article(stream *in, html_article *out, error *err)
{
    span html = stream_need(in, RECORD_BYTES_MAX + 1);
    TRY(stream_status(in, err));
    if (html.size > RECORD_BYTES_MAX)
        return fail(err, ERR_TOO_LARGE, "the page is larger than the limit of %d MiB",
                    RECORD_BYTES_MAX >> 20);
    page_facts facts = read_facts(html);
    set_text(&out->title, facts.shared_title.size ? facts.shared_title : facts.tab_title);
    set_text(&out->url, link_host(facts.url).size ? facts.url : (span){0});
    set_text(&out->site, facts.site);
    main_text found;
    status st = main_text_find(html, &found, err);
    if (heading_is_title(buffer_span(&found.heading), buffer_span(&out->title)))
        set_text(&out->title, buffer_span(&found.heading));
    offer_time(&facts, found.time, RANK_TIME_ELEMENT);
    out->time_s = facts.time_s;
    buffer_truncate(&out->text, 0);
    for (span rest = buffer_span(&found.text); rest.size;) {
        span paragraph = span_split(&rest, '\n');
        if (!span_equal(paragraph, buffer_span(&out->title))) {
            prose_end_paragraph(&out->text);
            buffer_append(&out->text, paragraph.data, paragraph.size);
        }
    }
    main_text_free(&found);
    const buffer *parts[] = {&out->title, &out->text, &out->url, &out->site};
    for (size_t i = 0; st == OK && i < COUNT_OF(parts); i++)
        st = utf8_is_valid(buffer_span(parts[i])) ? OK : fail_encoding(err, "the page");
    return st;
}

status html_read_article(span bytes, const char *content_type, html_article *out, error *err)
{
    memory_stream raw = stream_of(bytes);
    text_stream text;
    status st = text_stream_open(&text, &raw.stream, charset_parameter(span_of(content_type)), err);
    if (st == OK)
        st = read_article(&text.stream, out, err);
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

status read_page(stream *in, collector *c, const fields *known, error *err)
{
    html_article article = {0};
    status st = read_article(in, &article, err);
    if (st == OK) {
        fields page = *known;
        span *v = page.values;
        time_text time = time_format(article.time_s);
        page.is_plain = true;
        v[FIELD_TITLE] = buffer_span(&article.title);
        v[FIELD_TEXT] = buffer_span(&article.text);
        v[FIELD_TIME] = article.time_s != TIME_NONE ? span_of(time.text) : v[FIELD_TIME];
        v[FIELD_URL] = v[FIELD_URL].size ? v[FIELD_URL] : buffer_span(&article.url);
        v[FIELD_SOURCE] = article.site.size ? buffer_span(&article.site) : link_host(v[FIELD_URL]);
        /* A crawl holds many pages without words, and they are no fault. */
        if (article.title.size || article.text.size || !known->values[FIELD_URL].size)
            st = collector_add(c, &page, err);
    }
    html_article_free(&article);
    return st;
}
