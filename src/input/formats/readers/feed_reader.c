/* RSS and Atom. Each item is parsed by itself, so a damaged one costs no other and a feed of any size
 * streams. */
#include "base/memory.h"
#include "base/url.h"
#include "input/formats/feed_site.h"
#include "input/formats/markup/markup.h"
#include "input/formats/markup/prose.h"
#include "input/formats/markup/xml.h"
#include "input/formats/readers/readers.h"

enum { END_TAG_BYTES_MAX = 32, SWALLOWED_DEPTH_MAX = 4 };
enum { NOT_A_PAGE_PENALTY = 50, ATTACHMENT_PENALTY = 100 };

typedef enum { MARK_NONE, MARK_ITEM, MARK_ITEM_END, MARK_FEED_END } mark;

typedef struct {
    stream *in;
    collector *collector;
    feed_site site;
    buffer title, home, base; /* The feed's. */
    /* The item's. */
    const xmlNode *chosen[FIELD_COUNT];
    buffer values[FIELD_COUNT], link, item_base, prose;
} feed_reader;

/* Moves *at to the next tag that bounds an item, outside comments and CDATA. */
static mark find_mark(stream *in, size_t *at)
{
    for (span name; xml_find_tag(in, at, &name); ++*at) {
        if (span_among(name, "item entry atom:entry") >= 0)
            return MARK_ITEM;
        if (span_among(name, "/item /entry /atom:entry") >= 0)
            return MARK_ITEM_END;
        if (span_among(name, "/rss /feed /atom:feed /rdf:RDF /RDF") >= 0)
            return MARK_FEED_END;
    }
    return MARK_NONE;
}

/* What an element's `type` says it holds, or links to (RFC 4287, 3.1 and 4.1.3). Many feeds leave it out and
 * mean HTML, so it is not taken for text then. */
typedef enum { TYPE_UNSTATED, TYPE_TEXT, TYPE_HTML, TYPE_OTHER } content_type;

static content_type type_of(const xmlNode *node)
{
    span parameters = xml_attribute(node, "type"), type = span_trim(span_split(&parameters, ';'));
    if (span_is(xml_attribute(node, "mode"), "base64"))
        return TYPE_OTHER;
    if (span_among(type, "html xhtml text/html application/xhtml+xml") >= 0)
        return TYPE_HTML;
    if (span_ends(type, "xml") || !(span_count(type, '/') || span_among(type, "text plain") >= 0))
        return TYPE_UNSTATED;
    return !span_count(type, '/') || span_starts(type, "text/") ? TYPE_TEXT : TYPE_OTHER;
}

/* Elements such as media:title describe an attachment, and count only when the item has nothing else. */
static field_match match_element(const xmlNode *node, const input_config *config)
{
    static const char *const names[FIELD_COUNT] = {
        [FIELD_TEXT] = "encoded content full-text fulltext body description summary",
        [FIELD_TITLE] = "title",
        [FIELD_TIME] = "pubDate published issued date created publicationDate updated modified",
        [FIELD_ID] = "guid id identifier",
        [FIELD_SOURCE] = "",
        [FIELD_URL] = "origLink link",
    };
    span name = xml_name(node);
    int penalty = span_among(xml_prefix(node), "media itunes") >= 0 ? ATTACHMENT_PENALTY : 1;
    for (field f = 0; f < FIELD_COUNT; f++)
        if (config->field_names[f] && span_is(name, config->field_names[f]))
            return (field_match){.field = f};
    for (field f = 0; f < FIELD_COUNT && !(penalty > 1 && span_is(name, "content")); f++)
        if (span_among(name, names[f]) >= 0) {
            bool is_page = !xml_attribute(node, "type").size || type_of(node) == TYPE_HTML;
            penalty += f == FIELD_URL && !is_page ? NOT_A_PAGE_PENALTY : 0;
            return (field_match){.field = f, .rank = span_among(name, names[f]) + penalty};
        }
    return (field_match){.field = FIELD_COUNT};
}

static void read_element(const xmlNode *node, field f, buffer *out)
{
    span href = xml_attribute(node, "href"), relation = xml_attribute(node, "rel");
    if (f == FIELD_URL && href.size &&
        (!relation.size || span_is(relation, "alternate") || span_ends(relation, "/relation/alternate")))
        buffer_append(out, href.data, href.size);
    else if (f == FIELD_URL || type_of(node) != TYPE_OTHER)
        xml_append_text(node, out);
}

static void offer_children(feed_reader *r, const xmlNode *parent, int depth, fields *item)
{
    for (const xmlNode *node = parent->children; node; node = node->next) {
        if (node->type != XML_ELEMENT_NODE)
            continue;
        field_match match = match_element(node, r->collector->config);
        if (match.field != FIELD_COUNT) {
            buffer value = {0};
            read_element(node, match.field, &value);
            if (fields_offer(item, match, xml_name(node), buffer_span(&value))) {
                buffer_free(&r->values[match.field]);
                r->values[match.field] = value;
                r->chosen[match.field] = node;
            } else {
                buffer_free(&value);
            }
        } else if (node->children && node->children->type != XML_ELEMENT_NODE) {
            fields_offer(item, match, xml_name(node), span_of((const char *)node->children->content));
        }
        /* media:group holds fields, and an element that was never closed has swallowed those after it. */
        if (depth > 0 ? !span_is(xml_name(node), "source") : depth == 0 && span_is(xml_name(node), "group"))
            offer_children(r, node, depth - 1, item);
    }
}

/* XML Base: each xml:base is relative to the one around it. The result lies in `room`, or is `outer`. */
static span rebase(span outer, span written, buffer *room)
{
    buffer scratch = {0}, kept = {0};
    span base = url_resolve(written, outer, &scratch);
    if (url_is_web(base)) {
        buffer_append(&kept, base.data, base.size);
        buffer_free(room);
        *room = kept;
        outer = buffer_span(room);
    }
    buffer_free(&scratch);
    return outer;
}

static span base_of(feed_reader *r, const xmlNode *node)
{
    if (!node || node->type != XML_ELEMENT_NODE)
        return feed_site_base(&r->site);
    span outer = base_of(r, node->parent), written = xml_attribute(node, "base");
    return written.size ? rebase(outer, written, &r->item_base) : outer;
}

static bool is_plain(const feed_reader *r, const fields *item, field f)
{
    return item->values[f].size && type_of(r->chosen[f]) == TYPE_TEXT;
}

/* A record is plain as a whole or not at all, so its other field is made plain here. */
static void keep_plain_text(feed_reader *r, fields *item)
{
    item->is_plain = is_plain(r, item, FIELD_TITLE) || is_plain(r, item, FIELD_TEXT);
    for (const field *f = (const field[]){FIELD_TITLE, FIELD_TEXT, FIELD_COUNT};
         item->is_plain && *f != FIELD_COUNT; f++)
        item->values[*f] =
            is_plain(r, item, *f) ? span_trim(item->values[*f]) : prose_of(item->values[*f], &r->prose);
}

static status read_item(feed_reader *r, span xml, error *err)
{
    fields item = {.line = stream_line_number(r->in)};
    xmlDoc *tree;
    bool recovered;
    error why;
    if (xml_parse(xml, &tree, &recovered, &why) != OK) {
        collector_refuse(r->collector, item.line, &why);
        return OK;
    }
    r->collector->counts.recovered += recovered;
    memset(r->chosen, 0, sizeof r->chosen);
    offer_children(r, xmlDocGetRootElement(tree), recovered ? SWALLOWED_DEPTH_MAX : 0, &item);
    if (!item.values[FIELD_URL].size && url_is_web(span_trim(item.values[FIELD_ID])))
        item.values[FIELD_URL] = item.values[FIELD_ID];
    feed_site site = r->site;
    site.base = base_of(r, r->chosen[FIELD_URL]);
    feed_site_apply(&site, &item, &r->link);
    keep_plain_text(r, &item);
    status st = collector_add(r->collector, &item, err);
    xmlFreeDoc(tree);
    return st;
}

/* The elements around the items are never parsed whole, so their tags are read as they stand. */
static void read_outer_bases(feed_reader *r, span xml)
{
    r->site.base = (span){0};
    markup_token tag;
    for (markup m = {.rest = xml, .is_page = true}; markup_next(&m, &tag);) {
        if (tag.kind != MARKUP_OPEN || span_among(tag.name, "rss channel feed atom:feed rdf:RDF RDF") < 0)
            continue;
        buffer_truncate(&r->link, 0);
        references_resolve(span_trim(markup_attribute(&tag, "xml:base")), &r->link);
        if (r->link.size)
            r->site.base = rebase(feed_site_base(&r->site), buffer_span(&r->link), &r->base);
    }
}

/* What comes before the first item. A fault in it costs only the feed's name. */
static void read_channel(feed_reader *r, span xml)
{
    read_outer_bases(r, xml);
    xml = span_after(
        xml, MIN(MIN(span_find(xml, "<channel"), span_find(xml, "<feed")), span_find(xml, "<atom:feed")));
    xmlDoc *tree;
    if (xml_parse(xml, &tree, &(bool){false}, NULL) != OK)
        return;
    fields channel = {0};
    offer_children(r, xmlDocGetRootElement(tree), 0, &channel);
    xmlFreeDoc(tree);
    buffer_truncate(&r->title, 0);
    buffer_truncate(&r->home, 0);
    prose_append(&r->title, prose_of(channel.values[FIELD_TITLE], &r->link), false);
    buffer_append(&r->home, channel.values[FIELD_URL].data, channel.values[FIELD_URL].size);
    r->site.title = buffer_span(&r->title);
    r->site.home = buffer_span(&r->home);
}

static status read_items(feed_reader *r, error *err)
{
    bool in_item = false, seen_item = false;
    for (size_t at = 0;; at++) {
        mark found = find_mark(r->in, &at);
        if (found == MARK_NONE)
            break;
        size_t size =
            found == MARK_ITEM_END
                ? at +
                      span_find_byte(span_before(span_after(stream_window(r->in), at), END_TAG_BYTES_MAX),
                                     '>') +
                      1
                : at;
        span xml = span_before(stream_window(r->in), size);
        if (in_item)
            TRY(read_item(r, xml, err));
        else if (!seen_item)
            read_channel(r, xml);
        stream_consume(r->in, at);
        at = 0;
        in_item = found == MARK_ITEM;
        seen_item = found != MARK_FEED_END; /* Another feed may follow. */
    }
    if (stream_window(r->in).size > RECORD_BYTES_MAX)
        return fail(err, ERR_TOO_LARGE, "an item is larger than the limit of %d MiB", RECORD_BYTES_MAX >> 20);
    bool closed = !seen_item && span_starts(stream_window(r->in), "</");
    return closed ? OK : fail(err, ERR_INVALID, "the feed is not closed; it may be cut short");
}

status read_feed(stream *in, collector *c, const char *base_url, error *err)
{
    feed_reader r = {in, c, .site.url = span_of(base_url)};
    status st = read_items(&r, err);
    buffer_free(&r.title);
    buffer_free(&r.home);
    buffer_free(&r.base);
    buffer_free(&r.link);
    buffer_free(&r.item_base);
    buffer_free(&r.prose);
    for (field f = 0; f < FIELD_COUNT; f++)
        buffer_free(&r.values[f]);
    return st;
}
