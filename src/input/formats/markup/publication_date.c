/* A page holds many dates: today's, those of other stories, of comments and of updates. Each candidate gets a
 * rank by how surely it is that of publication, as in Barbaresi, "htmldate" (JOSS 2020). A date that is only
 * that of an update is never taken. */
#include "input/formats/markup/publication_date.h"

#include "base/memory.h"
#include "base/scan.h"
#include "input/formats/dates/date.h"
#include "input/formats/dates/date_search.h"
#include "input/formats/markup/markup.h"

#include <json.h>

enum { LINKED_DATA_BYTES_MAX = 1 << 20, ANCESTORS_MAX = 64, LABEL_BYTES = 40, BYLINE_BYTES_MAX = 200 };
enum { PARAGRAPHS_ABOVE = 3, PARAGRAPHS_BELOW = 25, SENTENCES_BELOW = 2, PARAGRAPHS_AFTER = 4 };
enum { SENTENCE_BYTES_MIN = 40, HEADLINE_BYTES_MIN = 20, URL_SLACK_DAYS = 2 };

/* Lower wins. */
typedef enum {
    RANK_META,
    RANK_LINKED_ARTICLE,
    RANK_PUBLISHED, /* Said so, beside the article. */
    RANK_LINKED_PAGE,
    RANK_VAGUE_META, /* From here on, the address wins if it disagrees. */
    RANK_BELOW_HEADING,
    RANK_ABOVE_HEADING,
    RANK_AFTER_ARTICLE,
    RANK_NONE,
} date_rank;

typedef struct {
    int64_t time_s;
    date_rank rank;
} best_date;

static void offer(best_date *best, span text, date_rank rank)
{
    int64_t time_s = rank < best->rank && text.size >= strlen("20210304") ? date_parse(text) : TIME_NONE;
    static const int64_t year_1500_s = INT64_C(-14831769600);
    if (time_s > year_1500_s && (time_s < 0 || time_s > DAY_S)) /* Templates print zeros for no date. */
        *best = (best_date){time_s, rank};
}

static void offer_meta(best_date *best, const markup_token *tag)
{
    static const char *const attributes[] = {"property", "name", "itemprop"};
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        span key = markup_attribute(tag, attributes[i]), content = markup_attribute(tag, "content");
        if (span_among(key,
                       "article:published_time og:article:published_time og:published_time article:published "
                       "article.published pubdate publishdate publish-date publish_date publication_date "
                       "dc.date.issued dcterms.issued parsely-pub-date citation_publication_date") >= 0)
            offer(best, content, RANK_META);
        else if (span_is(key, "datePublished"))
            offer(best, content, RANK_LINKED_PAGE);
        else if (span_among(key, "date dc.date dcterms.date dcterms.created sailthru.date") >= 0)
            offer(best, content, RANK_VAGUE_META);
    }
}

/* Only the page's own nodes: those below them are comments, pictures and other stories. */
static void offer_linked_node(best_date *best, json_object *node)
{
    for (size_t i = 0; json_object_is_type(node, json_type_array) && i < json_object_array_length(node); i++)
        offer_linked_node(best, json_object_array_get_idx(node, i));
    if (!json_object_is_type(node, json_type_object))
        return;
    span type = span_of(json_object_get_string(json_object_object_get(node, "@type")));
    bool is_article = span_find(type, "Article") < type.size || span_find(type, "Posting") < type.size;
    if (span_among(type, "Comment ImageObject VideoObject WebSite") < 0)
        offer(best, span_of(json_object_get_string(json_object_object_get(node, "datePublished"))),
              is_article ? RANK_LINKED_ARTICLE : RANK_LINKED_PAGE);
    offer_linked_node(best, json_object_object_get(node, "@graph"));
    offer_linked_node(best, json_object_object_get(node, "mainEntity"));
}

static void offer_linked_data(best_date *best, span script)
{
    if (!span_starts(span_skip_blanks(script), "[")) /* It may be wrapped in a comment. */
        script = span_after(script, span_find_byte(script, '{'));
    json_tokener *tokener = json_tokener_new();
    json_object *root = json_tokener_parse_ex(tokener, script.size ? script.data : "",
                                              (int)MIN(script.size, LINKED_DATA_BYTES_MAX));
    offer_linked_node(best, root);
    json_object_put(root);
    json_tokener_free(tokener);
}

static void offer_metadata(best_date *best, span html)
{
    markup_token tag;
    for (markup m = {.rest = html, .is_page = true}; best->rank > RANK_META && markup_next(&m, &tag);)
        if (tag.kind == MARKUP_OPEN && span_is(tag.name, "meta"))
            offer_meta(best, &tag);
        else if (tag.kind == MARKUP_OPEN && span_is(tag.name, "script") &&
                 span_ends(markup_attribute(&tag, "type"), "ld+json"))
            offer_linked_data(best, tag.text);
}

typedef enum { LABEL_NONE, LABEL_PUBLISHED, LABEL_UPDATED } label;

/* What the last such word in the text says. */
static label label_in(span text)
{
    static const char *const stems[] = {"publi",   "posted",   "pubdate",  "created",    "veröffentl",
                                        "pubbl",   "gepubl",   "update",   "modifi",     "edited",
                                        "revised", "aktualis", "actualiz", "mis à jour", "aggiorn",
                                        "atualiz", "bijgew",   "stand:",   "retrieved",  "accessed"};
    enum { PUBLISHED_STEMS = 7 };
    for (size_t at = text.size; at--;)
        for (size_t i = 0; i < COUNT_OF(stems); i++)
            if (span_starts(span_after(text, at), stems[i]))
                return i < PUBLISHED_STEMS ? LABEL_PUBLISHED : LABEL_UPDATED;
    return LABEL_NONE;
}

typedef struct {
    const outline *o;
    size_t box;                        /* The article's. */
    size_t heading, bylines_end, last; /* Paragraphs. */
} date_sources;

/* The words just before a place. Those of the paragraph before count if they are a label alone. */
static label label_before(const date_sources *l, size_t index, size_t at)
{
    const paragraph *p = &l->o->paragraphs[MIN(index, l->o->paragraph_count - 1)];
    size_t start = MIN(p->at, at);
    if (start == at && p > l->o->paragraphs && p[-1].size < LABEL_BYTES / 2 &&
        !date_in_line(outline_text(l->o, p - 1)).size)
        start = p[-1].at;
    return label_in(
        span_after(span_before(buffer_span(&l->o->text), at), MAX(start, at - MIN(at, LABEL_BYTES))));
}

static bool is_sentence(const outline *o, const paragraph *p)
{
    span text = outline_text(o, p);
    bool is_byline = span_starts(text, "by ") || label_in(span_before(text, LABEL_BYTES / 2)) ||
                     span_count(text, '|') || span_ends(text, ".m.");
    return p->size > BYLINE_BYTES_MAX ||
           (p->size >= SENTENCE_BYTES_MIN && !is_byline &&
            (strchr(".?!\"", text.data[text.size - 1]) || span_ends(text, "。") || span_ends(text, "”")));
}

static date_sources find_landmarks(const outline *o, main_text article)
{
    date_sources l = {o, article.box, .heading = article.heading};
    for (size_t i = 0, sentences = 0; i < o->paragraph_count; i++) {
        if (!main_text_has(o, article, &o->paragraphs[i]) || !is_sentence(o, &o->paragraphs[i]))
            continue;
        l.heading = sentences ? l.heading : MIN(l.heading, i);
        l.bylines_end = sentences++ < SENTENCES_BELOW ? i + 1 : l.bylines_end;
        l.last = i;
    }
    l.heading = l.heading == SIZE_MAX ? 0 : l.heading;
    l.last = MAX(l.last, l.heading);
    l.bylines_end = CLAMP(l.bylines_end, l.heading + PARAGRAPHS_ABOVE, l.heading + PARAGRAPHS_BELOW);
    return l;
}

/* Whether the way up from a box to the article leads through no sidebar or the like, nor through the header
 * or footer of the whole site. */
static bool is_beside_article(const date_sources *l, size_t at)
{
    const outline *o = l->o;
    bool in_frame = false;
    for (int n = 0; n < ANCESTORS_MAX; n++, at = o->boxes[at].parent) {
        const box *b = &o->boxes[at];
        bool holds_heading = outline_holds(o, at, o->paragraphs[l->heading].box);
        if (outline_holds(o, at, l->box) || (holds_heading && !span_is(b->name, "header")))
            return !in_frame || (at && !span_is(b->name, "body") && !span_is(b->name, "html"));
        if (b->is_elsewhere || (span_is(b->name, "article") && !outline_holds(o, l->box, at)))
            return false;
        in_frame |= span_among(b->name, "header footer") >= 0 && !holds_heading;
    }
    return false;
}

static date_rank rank_of(const date_sources *l, size_t index, size_t box_index, label said)
{
    const paragraph *p = &l->o->paragraphs[MIN(index, l->o->paragraph_count - 1)];
    date_rank rank = index >= l->heading && index <= l->bylines_end                 ? RANK_BELOW_HEADING
                     : index < l->heading && index + PARAGRAPHS_ABOVE >= l->heading ? RANK_ABOVE_HEADING
                     : index >= l->last && index <= l->last + PARAGRAPHS_AFTER      ? RANK_AFTER_ARTICLE
                                                                                    : RANK_NONE;
    bool is_listed_story =
        span_is(l->o->boxes[box_index].name, "li") && p->link_bytes >= HEADLINE_BYTES_MIN && !said;
    if (rank == RANK_NONE || said == LABEL_UPDATED || is_listed_story || !is_beside_article(l, box_index))
        return RANK_NONE;
    return said == LABEL_PUBLISHED ? RANK_PUBLISHED : rank;
}

/* Themes give a first date both classes, "published" and "updated". */
static label label_of_mark(const date_sources *l, const time_mark *mark)
{
    span names = span_before(mark->names, BYLINE_BYTES_MAX);
    label shown = label_before(l, mark->paragraph, mark->at), named = LABEL_NONE;
    while (names.size && named != LABEL_PUBLISHED) {
        label word = label_in(span_split(&names, ' '));
        named = word ? word : named;
    }
    return named == LABEL_PUBLISHED || !shown ? named : shown;
}

static void offer_visible(best_date *best, const date_sources *l)
{
    const outline *o = l->o;
    for (const time_mark *mark = o->marks; mark < o->marks + o->mark_count; mark++) {
        if (rank_of(l, mark->paragraph, mark->box, LABEL_PUBLISHED) == RANK_NONE)
            continue;
        label said = label_of_mark(l, mark);
        offer(best, mark->value, rank_of(l, mark->paragraph, mark->box, said));
    }
    for (size_t i = 0, mark = 0; i < o->paragraph_count; i++) {
        const paragraph *p = &o->paragraphs[i];
        while (mark < o->mark_count && o->marks[mark].paragraph < i)
            mark++;
        bool has_mark = mark < o->mark_count && o->marks[mark].paragraph == i &&
                        date_parse(o->marks[mark].value) != TIME_NONE;
        if (rank_of(l, i, p->box, LABEL_PUBLISHED) == RANK_NONE || is_sentence(o, p) ||
            span_is(o->boxes[p->box].name, "h1"))
            continue;
        span rest = outline_text(o, p);
        for (span date; (date = date_in_line(rest)).size;
             rest = span_after(rest, (size_t)(date.data - rest.data) + date.size)) {
            label said = label_before(l, i, (size_t)(date.data - o->text.data));
            if (said || (!has_mark && (i < l->last || (i == l->last + 1 && date.size == p->size))))
                offer(best, date, rank_of(l, i, p->box, said));
        }
    }
}

int64_t publication_date(span html, const outline *o, main_text article, span url)
{
    best_date best = {TIME_NONE, RANK_NONE};
    offer_metadata(&best, html);
    if (best.rank > RANK_PUBLISHED && o->paragraph_count) {
        date_sources l = find_landmarks(o, article);
        offer_visible(&best, &l);
    }
    buffer scratch = {0};
    int64_t address_s = best.rank >= RANK_VAGUE_META ? date_parse(date_in_url(url, &scratch)) : TIME_NONE;
    buffer_free(&scratch);
    bool agrees = best.rank != RANK_NONE && address_s != TIME_NONE &&
                  llabs(best.time_s - address_s) <= URL_SLACK_DAYS * DAY_S;
    return address_s == TIME_NONE || agrees ? best.time_s : address_s;
}
