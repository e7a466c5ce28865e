/* Stories in XML. A kind is a row of the table below: the element that holds a story, and for each field the
 * XPaths that lead to it. Each story is parsed by itself, so a damaged one costs no other, a file of any size
 * streams, and files may have been joined. */
#include "base/memory.h"
#include "input/formats/markup/markup.h"
#include "input/formats/markup/prose.h"
#include "input/formats/markup/xml.h"
#include "input/formats/readers/readers.h"
#include "input/formats/records/arena.h"

#include <libxml/xpath.h>

enum { PATHS_MAX = 6, XPATH_STEPS_MAX = 20 * XML_MARKS_MAX, NAMED_DEPTH_MAX = 3, OPEN_ELEMENTS_MAX = 32 };

typedef struct {
    const char *name, *story;
    const char *paths[FIELD_COUNT][PATHS_MAX]; /* Best first. Without any, fields go by their usual names. */
} xml_kind;

/* A kind that may hold another comes before it. No path has the form //a//b, which takes libxml2 quadratic
 * time. */
static const xml_kind kinds[] = {
    {"NewsML-G2",
     "newsItem",
     {[FIELD_TEXT] = {"//body.content", "//body[ancestor::inlineXML]", "//inlineXML", "//inlineData"},
      [FIELD_TITLE] = {"//contentMeta/headline", "//hl1", "//itemMeta/title"},
      [FIELD_TIME] = {"//contentCreated", "//firstCreated", "//versionCreated"},
      [FIELD_ID] = {"/*/@guid"},
      [FIELD_SOURCE] = {"//provider/name", "//provider/@literal", "//creditline", "//copyrightHolder/name"}}},
    {"NewsML 1",
     "NewsItem",
     {[FIELD_TEXT] = {"//body.content", "//body[ancestor::DataContent]", "//DataContent"},
      [FIELD_TITLE] = {"//HeadLine", "//hl1"},
      [FIELD_TIME] = {"//FirstCreated", "//DateId"},
      [FIELD_ID] = {"//PublicIdentifier", "//NewsItemId"},
      [FIELD_SOURCE] = {"//Provider/Party/@FormalName", "//ProviderId"}}},
    {"NITF",
     "nitf",
     {[FIELD_TEXT] = {"//block[@class='full_text']", "//body.content", "//abstract"},
      [FIELD_TITLE] = {"//hl1", "/*/head/title"},
      [FIELD_TIME] = {"//pubdata/@date.publication", "//date.issue/@norm", "//date.release/@norm",
                      "//story.date/@norm", "//story.date"},
      [FIELD_ID] = {"//doc-id/@id-string"},
      [FIELD_SOURCE] = {"//pubdata/@name", "//distributor", "//doc.copyright/@holder"},
      [FIELD_URL] = {"//pubdata/@ex-ref"}}},
    {"TEI",
     "TEI TEI.2",
     {[FIELD_TEXT] = {"/*/text/body", "/*/text"},
      [FIELD_TITLE] = {"//titleStmt/title"},
      [FIELD_TIME] = {"//date[ancestor::sourceDesc]", "//creation/date", "//docDate", "//dateline/date",
                      "/*[not(.//sourceDesc/*[not(self::p or self::ab)])]//publicationStmt/date"},
      [FIELD_SOURCE] = {"//title[ancestor::sourceDesc][@level='j']", "//publisher[ancestor::sourceDesc]"},
      [FIELD_URL] = {"//ptr[ancestor::sourceDesc][@type='URL']/@target",
                     "//idno[ancestor::sourceDesc][@type='URL']"}}},
    {"Factiva XML",
     "ppsarticle",
     {[FIELD_TEXT] = {"//*[self::leadParagraph or self::tailParagraphs]"},
      [FIELD_TITLE] = {"//headline"},
      [FIELD_TIME] = {"//publicationDate/*"},
      [FIELD_ID] = {"//accessionNo"},
      [FIELD_SOURCE] = {"//sourceName"}}},
    {"XML", .story = "newsitem"},
    {"XML", .story = "article"},
    {"XML", .story = "story"},
    {"XML", .story = "doc"},
    {"XML", .story = "record row item post"},
    {"XML", .story = "document"},
};

typedef struct {
    stream *in;
    collector *collector;
    const xml_kind *kind;
    xmlXPathCompExpr *paths[FIELD_COUNT][PATHS_MAX];
    size_t stories;
    arena values;
    buffer text;
} xml_reader;

/* Names that differ only in case are different kinds, unless they are the usual ones. */
static bool is_story(const xml_kind *kind, span tag)
{
    if (span_count(tag, ':') && !span_starts(tag, "/"))
        span_split(&tag, ':');
    return span_among(tag, kind->story) >= 0 &&
           (!kind->paths[FIELD_TEXT][0] || memmem(kind->story, strlen(kind->story), tag.data, tag.size));
}

static const xml_kind *kind_of(span head)
{
    memory_stream in = stream_of(head);
    const xml_kind *best = kinds + COUNT_OF(kinds);
    span tag;
    for (size_t at = 0; xml_find_tag(&in.stream, &at, &tag); at++)
        for (const xml_kind *kind = kinds; kind < best; kind++)
            best = is_story(kind, tag) ? kind : best;
    stream_close(&in.stream);
    return best < kinds + COUNT_OF(kinds) ? best : NULL;
}

/* For XML of no listed kind: the first element that holds a text beside a title or a time, or else the first
 * text. Empty if there is none. */
static span story_element_in(span head, const input_config *config)
{
    struct {
        span name;
        unsigned children; /* A bit for each field. */
    } open[OPEN_ELEMENTS_MAX] = {0};
    span first_text = {0};
    size_t depth = 0;
    markup_token tag;
    for (markup m = {.rest = head, .is_page = true}; markup_next(&m, &tag);) {
        while (tag.kind == MARKUP_CLOSE && depth && !span_equal(open[depth--].name, tag.name)) {
        }
        if (tag.kind != MARKUP_OPEN || span_ends(tag.attributes, "/") || depth + 1 == OPEN_ELEMENTS_MAX)
            continue;
        field f = field_named(tag.name, config->field_names).field;
        unsigned children = open[depth].children |= 1u << f;
        if (depth && children & 1u << FIELD_TEXT && children & (1u << FIELD_TITLE | 1u << FIELD_TIME))
            return open[depth].name;
        first_text = f == FIELD_TEXT && !first_text.size ? tag.name : first_text;
        open[++depth].name = tag.name;
        open[depth].children = 0;
    }
    return first_text;
}

bool has_xml_stories(span head)
{
    return kind_of(head) != NULL;
}

static bool has_own_words(const xmlNode *parent)
{
    for (const xmlNode *node = parent->children; node; node = node->next)
        if (node->type == XML_TEXT_NODE && span_trim(span_of((const char *)node->content)).size)
            return true;
    return false;
}

/* Without notes, captions and what an editor has corrected. */
static void append_prose(const xmlNode *parent, bool keep_newlines, buffer *out)
{
    bool is_mixed = has_own_words(parent), joins = false;
    for (const xmlNode *node = parent->children; node; node = node->next) {
        span name = xml_name(node), text = span_of((const char *)node->content);
        if (node->type == XML_TEXT_NODE)
            prose_append(out, joins ? span_skip_blanks(text) : text, keep_newlines);
        joins = node->type == XML_ELEMENT_NODE && span_is(xml_attribute(node, "break"), "no");
        if (node->type != XML_ELEMENT_NODE ||
            span_among(name, "note fn fw figure media figcaption script style del teiHeader") >= 0 ||
            (span_is(xml_name(parent), "choice") && span_among(name, "sic orig abbr") >= 0))
            continue;
        bool is_block =
            span_among(
                name, "p para paragraph div head h1 h2 h3 h4 hl2 l lg li item ab u sp td cell bq block") >= 0;
        if (joins)
            buffer_truncate(out, span_trim(buffer_span(out)).size);
        else if (is_block)
            prose_end_paragraph(out);
        else if (span_among(name, "lb pb cb") >= 0 || (!is_mixed && span_among(name, "pc c") < 0))
            prose_append(out, span_of(" "), false);
        append_prose(node, false, out);
        if (is_block)
            prose_end_paragraph(out);
    }
}

/* In a text without paragraphs of its own, a newline ends one. */
static span prose_in(xml_reader *r, const xmlNode *node, field f)
{
    buffer_truncate(&r->text, 0);
    append_prose(node, f != FIELD_TITLE && !xml_first(node), &r->text);
    return arena_copy(&r->values, span_trim(buffer_span(&r->text)));
}

static bool lies_in(const xmlNode *node, const xmlNode *outer)
{
    while (node && node != outer)
        node = node->parent;
    return node != NULL;
}

/* A text is all that its path finds, and any other field the first. TEI has a date in `when`. */
static span value_at(xml_reader *r, xmlXPathContext *context, xmlXPathCompExpr *path, field f)
{
    xmlXPathObject *result = xmlXPathCompiledEval(path, context);
    xmlNodeSet *found = result ? result->nodesetval : NULL;
    buffer_truncate(&r->text, 0);
    const xmlNode *last = NULL;
    for (int i = 0; i < xmlXPathNodeSetGetLength(found) && (f == FIELD_TEXT || !r->text.size); i++)
        if (!lies_in(found->nodeTab[i], last)) {
            last = found->nodeTab[i];
            span when =
                f == FIELD_TIME && last->type == XML_ELEMENT_NODE ? xml_attribute(last, "when") : (span){0};
            buffer_append(&r->text, when.data, when.size);
            if (!when.size)
                append_prose(last, f == FIELD_TEXT && !xml_first(last), &r->text);
            prose_end_paragraph(&r->text);
        }
    xmlXPathFreeObject(result);
    return arena_copy(&r->values, span_trim(buffer_span(&r->text)));
}

/* So that paths need no prefixes. */
static void drop_namespaces(xmlNode *node)
{
    node->ns = NULL;
    if (xml_name(node).data != (const char *)node->name)
        xmlNodeSetName(node, (const xmlChar *)xml_name(node).data);
    for (xmlNode *child = xmlFirstElementChild(node); child; child = xmlNextElementSibling(child))
        drop_namespaces(child);
}

static status offer_by_paths(xml_reader *r, xmlDoc *tree, fields *story, error *err)
{
    drop_namespaces(xmlDocGetRootElement(tree));
    xmlXPathContext *context = xmlXPathNewContext(tree);
    context->opLimit = XPATH_STEPS_MAX;
    bool within_limit = true;
    for (field f = 0; f < FIELD_COUNT; f++)
        for (int i = 0; i < PATHS_MAX && r->paths[f][i] && !story->values[f].size && within_limit; i++) {
            context->opCount = 0;
            fields_offer(story, (field_match){f, .rank = 1}, (span){0},
                         value_at(r, context, r->paths[f][i], f));
            within_limit = context->opCount < context->opLimit;
        }
    xmlXPathFreeContext(context);
    return within_limit ? OK : fail(err, ERR_TOO_LARGE, "the story's XML is too intricate to search");
}

/* In a kind with paths, only the names that the user gave count. */
static bool offer_named(xml_reader *r, const xmlNode *node, int depth, fields *story)
{
    span name = xml_name(node);
    field_match match = field_named(name, r->collector->config->field_names);
    bool is_given = match.field != FIELD_COUNT && !match.rank;
    bool is_group = node->type == XML_ELEMENT_NODE && xml_first(node) &&
                    (match.field == FIELD_COUNT || r->paths[FIELD_TEXT][0]);
    if (!is_given && (is_group || r->paths[FIELD_TEXT][0]))
        return match.kind == NAME_ASIDE;
    match.rank += match.rank ? depth * RANK_NESTED : 0;
    fields_offer(story, match, name, prose_in(r, node, match.field));
    return true;
}

static void offer_by_names(xml_reader *r, const xmlNode *parent, int depth, fields *story)
{
    for (const xmlAttr *attribute = parent->properties; attribute && !depth; attribute = attribute->next)
        offer_named(r, (const xmlNode *)attribute, depth, story);
    for (const xmlNode *node = xml_first(parent); node; node = xml_next(node))
        if (!span_is(xml_name(node), "p") && !offer_named(r, node, depth, story) &&
            (depth < NAMED_DEPTH_MAX || r->paths[FIELD_TEXT][0]))
            offer_by_names(r, node, depth + 1, story);
}

/* As in <doc title="...">The text</doc>, or in <p> elements beside a <title>. */
static void offer_own_text(xml_reader *r, xmlNode *root, fields *story)
{
    bool has_paragraphs = false;
    for (xmlNode *node = xmlFirstElementChild(root), *next; node; node = next) {
        next = xmlNextElementSibling(node);
        bool is_prose = span_among(xml_name(node), "p para paragraph div") >= 0;
        has_paragraphs |= is_prose;
        if (!is_prose &&
            (!has_own_words(root) ||
             field_named(xml_name(node), r->collector->config->field_names).field != FIELD_COUNT) &&
            node->children)
            xmlNodeSetContent(node, NULL);
    }
    if (has_paragraphs || has_own_words(root))
        fields_offer(story, (field_match){FIELD_TEXT, .rank = 1}, xml_name(root),
                     prose_in(r, root, FIELD_TEXT));
}

static status read_story(xml_reader *r, span xml, error *err)
{
    fields story = {.line = stream_line_number(r->in), .may_lose_time = r->paths[FIELD_TEXT][0] != NULL};
    xmlDoc *tree;
    error why;
    status st = xml_parse_strictly(xml, &tree, &why);
    const char *const *given = r->collector->config->field_names;
    bool has_given = false;
    for (field f = 0; f < FIELD_COUNT; f++)
        has_given |= given[f] != NULL;
    if (st == OK && (!r->paths[FIELD_TEXT][0] || has_given))
        offer_by_names(r, xmlDocGetRootElement(tree), 0, &story);
    if (st == OK && r->paths[FIELD_TEXT][0])
        st = offer_by_paths(r, tree, &story, &why);
    else if (st == OK && !(story.offered & 1u << FIELD_TEXT))
        offer_own_text(r, xmlDocGetRootElement(tree), &story);
    if (st != OK)
        collector_refuse(r->collector, story.line, &why);
    st = st == OK ? collector_add_named(r->collector, &story, err) : OK;
    xmlFreeDoc(tree);
    arena_clear(&r->values);
    return st;
}

/* The size of the story that begins the window. One that is not closed ends where the next begins. */
static size_t measure_story(xml_reader *r)
{
    size_t at = 1, end = stream_find(r->in, at, "<", RECORD_BYTES_MAX);
    span opening = span_trim(span_before(stream_window(r->in), end));
    if (span_ends(opening, "/>"))
        return opening.size;
    for (span tag; xml_find_tag(r->in, &at, &tag); at++) {
        if (is_story(r->kind, tag))
            return at;
        if (span_starts(tag, "/") && is_story(r->kind, span_after(tag, 1)))
            return (end = stream_find(r->in, at, ">", RECORD_BYTES_MAX)) == SIZE_MAX ? end : end + 1;
    }
    return SIZE_MAX;
}

static status read_stories(xml_reader *r, error *err)
{
    span tag;
    for (size_t at = 0; xml_find_tag(r->in, &at, &tag); at = 0) {
        bool opens_story = is_story(r->kind, tag);
        stream_consume(r->in, at);
        size_t size = opens_story ? measure_story(r) : 1;
        if (size == SIZE_MAX)
            return fail(err, ERR_INVALID,
                        "the story at line %llu is not closed within %d MiB; the file may be cut short",
                        (unsigned long long)stream_line_number(r->in), RECORD_BYTES_MAX >> 20);
        r->stories += opens_story;
        if (opens_story)
            TRY(read_story(r, span_before(stream_window(r->in), size), err));
        stream_consume(r->in, size);
    }
    if (!r->stories && r->in->ended)
        return fail(err, ERR_INVALID, "no story can be found in this XML");
    return r->in->ended
               ? OK
               : fail(err, ERR_TOO_LARGE, "more than %d MiB lie between two tags", RECORD_BYTES_MAX >> 20);
}

status read_xml(stream *in, collector *c, error *err)
{
    span head = span_before(stream_peek(in, STREAM_BLOCK_BYTES), STREAM_BLOCK_BYTES);
    xml_reader r = {in, c, .kind = kind_of(head)};
    char story[64] = "";
    const xml_kind unlisted = {"XML", .story = story};
    if (!r.kind) {
        snprintf(story, sizeof story, "%.*s", SPAN_ARGS(story_element_in(head, c->config)));
        r.kind = &unlisted;
    }
    if (!r.kind->story[0])
        return fail(err, ERR_INVALID,
                    "this XML is no feed, page, NITF, NewsML or TEI, and no element has a usual name for a "
                    "text; name it with --field text=NAME");
    c->format = r.kind->name;
    xml_begin();
    for (field f = 0; f < FIELD_COUNT; f++)
        for (int i = 0; i < PATHS_MAX && r.kind->paths[f][i]; i++)
            r.paths[f][i] = xmlXPathCompile((const xmlChar *)r.kind->paths[f][i]);
    status st = read_stories(&r, err);
    for (field f = 0; f < FIELD_COUNT; f++)
        for (int i = 0; i < PATHS_MAX; i++)
            xmlXPathFreeCompExpr(r.paths[f][i]);
    buffer_free(&r.text);
    return st;
}
