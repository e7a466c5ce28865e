#include "formats/json_record.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/record.h"
#include "base/scan.h"
#include "formats/json_extent.h"
#include "formats/link.h"

#include <math.h>

enum { KNOWN_NAMES = 64 };

struct json_records {
    collector *collector;
    const char *base_url;
    unsigned offered;
    struct {
        uint64_t hash;
        field_match match;
    } known[KNOWN_NAMES]; /* The records of a file repeat their names. */
    buffer paragraphs, number, link;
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
    buffer_free(&j->paragraphs);
    buffer_free(&j->number);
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

static span join_paragraphs(json_records *j, json_object *array)
{
    buffer_truncate(&j->paragraphs, 0);
    for (size_t i = 0; i < json_object_array_length(array); i++) {
        json_object *item = json_object_array_get_idx(array, i);
        json_object *inner = member_among(item, "text value content");
        span paragraph = string_of(inner ? inner : item);
        if (json_object_is_type(inner ? inner : item, json_type_string))
            buffer_printf(&j->paragraphs, "%.*s\n", SPAN_ARGS(paragraph));
    }
    return buffer_span(&j->paragraphs);
}

static span whole_number_of(json_records *j, json_object *number)
{
    buffer_truncate(&j->number, 0);
    buffer_printf(&j->number, "%.0f", floor(json_object_get_double(number)));
    return buffer_span(&j->number);
}

static status offer(json_records *j, fields *r, field_match match, span name, json_object *value, error *err)
{
    if (match.field == FIELD_COUNT) {
        fields_offer(r, match, name, string_of(value));
        return OK;
    }
    if (match.rank > 1 && json_object_is_type(value, json_type_boolean)) /* Such as "published": true. */
        return OK;
    if (r->values[match.field].size && match.rank >= r->ranks[match.field] && !match.is_day)
        return OK;
    /* APIs wrap values, as in "source": {"name": ...} and "title": {"rendered": ...}. */
    for (json_object *inner;
         (inner = member_among(value, "name main rendered text value $date $numberLong $oid"));)
        value = inner;
    span text = string_of(value);
    if (match.field == FIELD_TEXT && json_object_is_type(value, json_type_array) && !j->paragraphs.size)
        text = join_paragraphs(j, value);
    else if (match.field == FIELD_TIME && json_object_is_type(value, json_type_double) && !j->number.size)
        text = whole_number_of(j, value);
    else if (match.field == FIELD_TIME && is_container(value))
        text = span_of(json_object_get_string(value));
    bool is_words = json_object_is_type(value, json_type_string) || is_container(value) || !value;
    if (match.field == FIELD_TEXT && !is_words && match.rank <= 1)
        return fail(err, ERR_INVALID, "\"%.*s\" must be a string", SPAN_ARGS(name));
    if (match.field != FIELD_TEXT || is_words)
        fields_offer(r, match, name, text);
    return OK;
}

static status fill_record(json_records *j, json_object *object, fields *r, error *err)
{
    if (!json_object_is_type(object, json_type_object))
        return fail(err, ERR_INVALID, "an item of the list is not a JSON object");
    buffer_truncate(&j->paragraphs, 0);
    buffer_truncate(&j->number, 0);
    json_object_iter member;
    json_object_object_foreachC(object, member)
    {
        span name = span_of(member.key);
        TRY(offer(j, r, match_of(j, name), name, member.val, err));
    }
    const char *const *given = j->collector->config->field_names;
    for (field f = 0; f < FIELD_COUNT; f++) {
        json_object *value = given[f] && strchr(given[f], '.') ? member_at(object, given[f]) : NULL;
        if (value)
            TRY(offer(j, r, (field_match){.field = f}, span_of(given[f]), value, err));
    }
    return OK;
}

static status add_record(json_records *j, const fields *r, status filled, error *why, error *err)
{
    if (filled == OK && fields_check_names(r, j->collector->config->field_names, &j->offered, why) == OK)
        return collector_add(j->collector, r, err);
    collector_refuse(j->collector, r->line, why);
    return OK;
}

static json_object *list_in(json_object *object)
{
    json_object *inner;
    while ((inner = member_among(object, JSON_LIST_NAMES)))
        object = inner;
    return json_object_is_type(object, json_type_array) ? object : NULL;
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
        fields r = {.line = line};
        error why;
        status filled = fill_record(j, json_object_array_get_idx(list, i), &r, &why);
        if (is_json_feed(wrapper) || !j->collector->name)
            feed_site_apply(&site, &r, &j->link);
        st = add_record(j, &r, filled, &why, err);
    }

    return st;
}

status json_records_add(json_records *j, json_object *object, uint64_t line, bool in_list, error *err)
{
    fields r = {.line = line};
    error why;
    status filled = fill_record(j, object, &r, &why);
    /* A document may have a list of its own, and a feed a title and a description. */
    json_object *list = r.values[FIELD_TEXT].size && r.ranks[FIELD_TEXT] <= 1 ? NULL : list_in(object);
    bool is_bare = !r.values[FIELD_TEXT].size && !r.values[FIELD_TITLE].size;
    if (list && !member_among(object, "body content") &&
        (is_bare || is_json_feed(object) ||
         member_among(json_object_array_get_idx(list, 0), "text body content content_text content_html")))
        return add_list(j, object, list, line, err);
    if (!j->collector->name && !in_list)
        return fail(err, ERR_INVALID, "the JSON is not a feed: it has no items");
    if (!j->collector->name)
        feed_site_apply(&(feed_site){.url = span_of(j->base_url)}, &r, &j->link);
    return add_record(j, &r, filled, &why, err);
}
