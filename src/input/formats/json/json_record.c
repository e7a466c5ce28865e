#include "input/formats/json/json_record.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/record.h"
#include "base/scan.h"
#include "input/formats/feed_site.h"
#include "input/formats/json/json_extent.h"
#include "input/formats/records/arena.h"

#include <math.h>

enum { KNOWN_NAMES = 256, NESTING_MAX = 4, NAME_BYTES_MAX = 200 };

/* The members of these objects are the record's own. Other nested objects may hold only its text. */
#define WRAPPER_NAMES                                                                                       \
    "_source fields attributes data doc _doc document article story item node post record payload content " \
    "body "                                                                                                 \
    "meta metadata properties extended_tweet note_tweet"
#define VALUE_NAMES "name main rendered text value $date $numberLong $oid"

struct json_records {
    collector *collector;
    const char *base_url;
    struct {
        uint64_t hash;
        field_match match;
    } known[KNOWN_NAMES]; /* The records of a file repeat their names. */
    arena made;           /* Names and values of the record in hand that are not in its JSON. */
    buffer scratch, link;
};

json_records *json_records_new(collector *c, const char *base_url)
{
    json_records *j = NEW(json_records, 1);
    j->collector = c;
    j->base_url = base_url;
    return j;
}

void json_records_free(json_records *j)
{
    arena_clear(&j->made);
    buffer_free(&j->scratch);
    buffer_free(&j->link);
    free(j);
}

static field_match match_of(json_records *j, span name)
{
    uint64_t hash = hash_bytes(name);
    size_t slot = hash % KNOWN_NAMES;
    if (j->known[slot].hash != hash) {
        j->known[slot].hash = hash;
        j->known[slot].match = field_named(name, j->collector->config->field_names);
    }
    return j->known[slot].match;
}

static bool is_container(json_object *value)
{
    return json_object_is_type(value, json_type_object) || json_object_is_type(value, json_type_array);
}

static span string_of(json_object *value)
{
    return is_container(value) ? (span){0} : record_value_text(value);
}

/* The member with one of the names, in any case. */
static json_object *member_among(json_object *object, const char *names)
{
    json_object *best = NULL;
    int best_place = INT32_MAX;
    json_object_iter member;
    if (json_object_is_type(object, json_type_object))
        json_object_object_foreachC(object, member)
        {
            int place = span_among(span_of(member.key), names);
            if (place >= 0 && place < best_place && member.val) {
                best = member.val;
                best_place = place;
            }
        }
    return best;
}

/* A name such as fields.body. */
static json_object *member_at(json_object *object, const char *path)
{
    for (span rest = span_of(path); object && rest.size;) {
        span step = span_split(&rest, '.');
        char *name = memory_printf("%.*s", SPAN_ARGS(step));
        object = member_among(object, name);
        free(name);
    }
    return object;
}

static bool is_object(json_object *value)
{
    return json_object_is_type(value, json_type_object);
}

static bool is_array(json_object *value)
{
    return json_object_is_type(value, json_type_array);
}

static void append_paragraphs(json_object *value, buffer *out)
{
    if (json_object_is_type(value, json_type_string))
        buffer_printf(out, "%.*s\n", SPAN_ARGS(string_of(value)));
    else if (is_object(value))
        append_paragraphs(member_among(value, "text value content paragraphs bodyHtml html children"), out);
    for (size_t i = 0; is_array(value) && i < json_object_array_length(value); i++)
        append_paragraphs(json_object_array_get_idx(value, i), out);
}

static span text_of(json_records *j, field_match match, json_object *value)
{
    buffer_truncate(&j->scratch, 0);
    bool is_fraction = json_object_is_type(value, json_type_double);
    if (is_fraction && !isfinite(json_object_get_double(value))) /* Python writes NaN for an empty cell. */
        return (span){0};
    if (is_array(value) && (match.field == FIELD_TEXT || match.field == FIELD_COUNT))
        append_paragraphs(value, &j->scratch);
    else if (is_array(value) && json_object_array_length(value) == 1) /* As Solr and Scrapy give any field. */
        return string_of(json_object_array_get_idx(value, 0));
    else if (match.field == FIELD_TIME && is_fraction)
        buffer_printf(&j->scratch, "%.6f", json_object_get_double(value));
    else
        return match.field == FIELD_TIME && is_container(value) ? span_of(json_object_get_string(value))
                                                                : string_of(value);
    return arena_copy(&j->made, buffer_span(&j->scratch));
}

static status offer(json_records *j, fields *r, field_match match, span name, json_object *value, error *err)
{
    if (match.rank > 1 && json_object_is_type(value, json_type_boolean)) /* Such as "published": true. */
        return OK;
    if (match.kind == NAME_ASIDE && is_container(value))
        return OK;
    span text = text_of(j, match, value);
    bool is_words = json_object_is_type(value, json_type_string) || is_container(value) || !text.size;
    if (match.field == FIELD_TEXT && !is_words && match.rank <= 1)
        return fail(err, ERR_INVALID, "\"%.*s\" must be a string", SPAN_ARGS(name));
    if (match.field != FIELD_TEXT || is_words)
        fields_offer(r, match, name, text);
    return OK;
}

typedef struct {
    span path; /* Such as response.fields */
    int depth;
    bool is_own; /* Only wrappers lie around it. */
} nesting;

static span path_to(json_records *j, span outer, span name)
{
    if (!outer.size)
        return name;
    buffer_truncate(&j->scratch, 0);
    buffer_printf(&j->scratch, "%.*s.%.*s", SPAN_ARGS(span_before(outer, NAME_BYTES_MAX)),
                  SPAN_ARGS(span_before(name, NAME_BYTES_MAX)));
    return arena_copy(&j->made, buffer_span(&j->scratch));
}

/* APIs wrap values, as in "source": {"name": ...} and "title": {"rendered": ...}. */
static json_object *unwrapped(json_object *value)
{
    for (json_object *inner; (inner = member_among(value, VALUE_NAMES));)
        value = inner;
    return value;
}

static status offer_members(json_records *j, json_object *object, nesting at, fields *r, error *err)
{
    json_object_iter member;
    json_object_object_foreachC(object, member)
    {
        span key = span_of(member.key), name = path_to(j, at.path, key);
        field_match match = match_of(j, key);
        bool is_wrapper = is_object(member.val) && span_among(key, WRAPPER_NAMES) >= 0;
        json_object *value =
            match.field == FIELD_COUNT || (is_wrapper && match.rank) ? member.val : unwrapped(member.val);
        if (is_wrapper && match.field == FIELD_TEXT && is_object(value) &&
            member_among(value, "rendered value"))
            value = unwrapped(value);
        bool may_hold_more = is_wrapper || match.field == FIELD_TEXT ||
                             (match.field == FIELD_COUNT && match.kind != NAME_ASIDE);
        if (is_object(value) && may_hold_more) {
            if (at.depth < NESTING_MAX)
                TRY(offer_members(j, value, (nesting){name, at.depth + 1, at.is_own && is_wrapper}, r, err));
            continue;
        }
        if (!at.is_own && match.kind != NAME_BODY && match.kind != NAME_ASIDE &&
            (match.rank || match.field == FIELD_COUNT))
            match = (field_match){FIELD_COUNT, .kind = match.kind == NAME_SUMMARY ? NAME_ASIDE : NAME_PLAIN};
        match.rank += match.rank ? at.depth * RANK_NESTED : 0;
        TRY(offer(j, r, match, name, value, err));
    }
    return OK;
}

static status fill_record(json_records *j, json_object *object, fields *r, error *err)
{
    if (!is_object(object))
        return fail(err, ERR_INVALID, "an item of the list is not a JSON object");
    arena_clear(&j->made);
    r->guessed_name = j->collector->seen.guessed_text;
    TRY(offer_members(j, object, (nesting){.is_own = true}, r, err));
    const char *const *given = j->collector->config->field_names;
    for (field f = 0; f < FIELD_COUNT; f++) {
        json_object *value = given[f] && strchr(given[f], '.') ? member_at(object, given[f]) : NULL;
        if (value)
            TRY(offer(j, r, (field_match){.field = f}, span_of(given[f]), unwrapped(value), err));
    }
    return OK;
}

static status add_record(json_records *j, fields *r, status filled, const error *why, error *err)
{
    if (filled == OK)
        return collector_add_named(j->collector, r, err);
    collector_refuse(j->collector, r->line, why);
    return OK;
}

static json_object *list_in(json_object *object)
{
    json_object *inner;
    while ((inner = member_among(object, JSON_LIST_NAMES)))
        object = inner;
    return is_array(object) ? object : NULL;
}

/* A list under any other name, whose first item has a text and some other field. */
static json_object *other_list_in(json_records *j, json_object *object)
{
    json_object_iter member;
    json_object_object_foreachC(object, member)
    {
        json_object *first = is_array(member.val) ? json_object_array_get_idx(member.val, 0) : NULL;
        fields r = {0};
        if (first && fill_record(j, first, &r, NULL) == OK && r.offered & 1u << FIELD_TEXT &&
            r.offered & (1u << FIELD_TITLE | 1u << FIELD_TIME))
            return member.val;
    }
    return NULL;
}

/* pandas' orient="split" names the columns once, and gives each row as a list. The result is a new reference.
 */
static json_object *item_at(json_object *wrapper, json_object *list, size_t index)
{
    json_object *item = json_object_array_get_idx(list, index);
    json_object *columns = is_array(item) ? member_among(wrapper, "columns") : NULL;
    if (!is_array(columns))
        return json_object_get(item);
    json_object *row = json_object_new_object();
    for (size_t i = 0; i < MIN(json_object_array_length(columns), json_object_array_length(item)); i++) {
        json_object *column = unwrapped(json_object_array_get_idx(columns, i));
        if (json_object_is_type(column, json_type_string) && string_of(column).size <= NAME_BYTES_MAX)
            json_object_object_add(row, json_object_get_string(column),
                                   json_object_get(json_object_array_get_idx(item, i)));
    }
    return row;
}

/* An object of lists of one length, as to_dict("list") gives, as a list of rows. NULL for any other. */
static json_object *rows_of_lists(json_object *object)
{
    size_t length = 0;
    json_object_iter member;
    json_object_object_foreachC(object, member)
    {
        if (!is_array(member.val) || (length && json_object_array_length(member.val) != length) ||
            (length = json_object_array_length(member.val)) < 2 || strlen(member.key) > NAME_BYTES_MAX)
            return NULL;
    }
    json_object *rows =
        json_object_object_length(object) > 1 && !list_in(object) ? json_object_new_array() : NULL;
    for (size_t i = 0; rows && i < length; i++) {
        json_object *row = record_append(rows);
        json_object_object_foreachC(object, member) json_object_object_add(
            row, member.key, json_object_get(json_object_array_get_idx(member.val, i)));
    }
    return rows;
}

static bool has_own(const fields *r, field f)
{
    return r->values[f].size && r->matches[f].rank < RANK_NESTED;
}

/* Elasticsearch's bulk format has such a line before each document. */
static bool is_bulk_action(json_object *object)
{
    json_object *action =
        json_object_object_length(object) == 1 ? member_among(object, "index create") : NULL;
    return is_object(action) && !member_among(action, "text title");
}

static bool is_json_feed(json_object *object)
{
    span version = string_of(member_among(object, "version"));
    return span_find(version, "jsonfeed") < version.size;
}

static status add_list(json_records *j, json_object *wrapper, json_object *list, uint64_t line, error *err)
{

    span title = string_of(member_among(wrapper, "title"));
    span home = string_of(member_among(wrapper, "home_page_url feed_url"));
    feed_site site = {.title = title, .home = home, .url = span_of(j->base_url)};

    status st = OK;
    for (size_t i = 0; st == OK && i < json_object_array_length(list); i++) {
        json_object *item = item_at(wrapper, list, i);
        fields r = {.line = line};
        error why;
        status filled = fill_record(j, item, &r, &why);
        if (is_json_feed(wrapper) || !j->collector->name)
            feed_site_apply(&site, &r, &j->link);
        st = add_record(j, &r, filled, &why, err);
        json_object_put(item);
    }

    return st;
}

/* A document may have a list of its own, and a feed a title and a description. */
static json_object *documents_in(json_object *object, const fields *r)
{
    json_object *list = has_own(r, FIELD_TEXT) && r->matches[FIELD_TEXT].rank <= 1 ? NULL : list_in(object);
    if (!list || member_among(object, "body content"))
        return NULL;
    bool is_bare = !has_own(r, FIELD_TEXT) && !has_own(r, FIELD_TITLE);
    bool lists_texts =
        member_among(json_object_array_get_idx(list, 0), "text body content content_text content_html");
    return is_bare || lists_texts || is_json_feed(object) ? list : NULL;
}

static status add_object(json_records *j, json_object *object, uint64_t line, bool in_list, error *err)
{
    fields r = {.line = line};
    error why;
    status filled = fill_record(j, object, &r, &why);
    json_object *list = documents_in(object, &r);
    if (!list && !in_list && !(r.offered & (1u << FIELD_TEXT | 1u << FIELD_TITLE))) {
        list = other_list_in(j, object);
        r = (fields){.line = line}; /* The search has used up its arena. */
        filled = fill_record(j, object, &r, &why);
    }
    if (list)
        return add_list(j, object, list, line, err);
    if (!j->collector->name && !in_list)
        return fail(err, ERR_INVALID, "the JSON is not a feed: it has no items");
    if (!j->collector->name)
        feed_site_apply(&(feed_site){.url = span_of(j->base_url)}, &r, &j->link);
    return add_record(j, &r, filled, &why, err);
}

status json_records_add(json_records *j, json_object *object, uint64_t line, bool in_list, error *err)
{
    if (!is_object(object)) {
        collector_refuse(j->collector, line,
                         &(error){ERR_INVALID, "an item of the list is not a JSON object"});
        return OK;
    }
    if (is_bulk_action(object))
        return OK;
    json_object *rows = rows_of_lists(object);
    status st = rows ? add_list(j, object, rows, line, err) : add_object(j, object, line, in_list, err);
    json_object_put(rows);
    return st;
}
