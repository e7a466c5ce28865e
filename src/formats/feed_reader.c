/* RSS and Atom. Each item is parsed by itself, so a damaged one costs no other and a feed of any size
 * streams. */
#include "base/memory.h"
#include "formats/link.h"
#include "formats/prose.h"
#include "formats/readers.h"
#include "formats/xml.h"

enum { TAG_NAME_BYTES_MAX = 16, SWALLOWED_DEPTH_MAX = 4 };

typedef enum { MARK_NONE, MARK_ITEM, MARK_ITEM_END, MARK_FEED_END } mark;

typedef struct {
    stream *in;
    collector *collector;
    feed_site site;
    buffer title, home;               /* The feed's. */
    buffer values[FIELD_COUNT], link; /* The item's. */
} feed_reader;

static span tag_name_at(stream *in, size_t at)
{
    span name =
        span_before(span_after(stream_need(in, at + TAG_NAME_BYTES_MAX), at + 1), TAG_NAME_BYTES_MAX - 1);
    size_t size = 0;
    while (size < name.size && name.data[size] != '>' && !is_blank(name.data[size]))
        size++;
    return span_before(name, size);
}

/* Moves *at to the next tag that bounds an item, outside comments and CDATA. */
static mark find_mark(stream *in, size_t *at)
{
    for (; (*at = stream_find(in, *at, "<", RECORD_BYTES_MAX)) != SIZE_MAX; ++*at) {
        span name = tag_name_at(in, *at);
        if (span_among(name, "item entry atom:entry") >= 0)
            return MARK_ITEM;
        if (span_among(name, "/item /entry /atom:entry") >= 0)
            return MARK_ITEM_END;
        if (span_among(name, "/rss /feed /atom:feed /rdf:RDF /RDF") >= 0)
            return MARK_FEED_END;
        const char *end = span_starts(name, "![CDATA[") ? "]]>" : span_starts(name, "!--") ? "-->" : NULL;
        if (end && (*at = stream_find(in, *at, end, RECORD_BYTES_MAX)) == SIZE_MAX)
            break;
    }
    return MARK_NONE;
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
    int penalty = span_among(xml_prefix(node), "media itunes") >= 0 ? 100 : 1;
    for (field f = 0; f < FIELD_COUNT; f++)
        if (config->field_names[f] && span_is(name, config->field_names[f]))
            return (field_match){.field = f};
    for (field f = 0; f < FIELD_COUNT && !(penalty > 1 && span_is(name, "content")); f++)
        if (span_among(name, names[f]) >= 0)
            return (field_match){.field = f, .rank = span_among(name, names[f]) + penalty};
    return (field_match){.field = FIELD_COUNT};
}

static void read_element(const xmlNode *node, field f, buffer *out)
{
    span href = xml_attribute(node, "href"), relation = xml_attribute(node, "rel");
    if (f == FIELD_URL && href.size && (!relation.size || span_is(relation, "alternate")))
        buffer_append(out, href.data, href.size);
    else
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
    offer_children(r, xmlDocGetRootElement(tree), recovered ? SWALLOWED_DEPTH_MAX : 0, &item);
    if (!item.values[FIELD_URL].size && link_host(item.values[FIELD_ID]).size)
        item.values[FIELD_URL] = item.values[FIELD_ID];
    feed_site_apply(&r->site, &item, &r->link);
    status st = collector_add(r->collector, &item, err);
    xmlFreeDoc(tree);
    return st;
}

/* What comes before the first item. A fault in it costs only the feed's name. */
static void read_channel(feed_reader *r, span xml)
{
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
        size_t size = found == MARK_ITEM_END ? at + tag_name_at(r->in, at).size + 2 : at;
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
    buffer_free(&r.link);
    for (field f = 0; f < FIELD_COUNT; f++)
        buffer_free(&r.values[f]);
    return st;
}
