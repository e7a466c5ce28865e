/* A note's key is the request's id, and its value a JSON object. */
#include "keep/store/requests.h"

#include "base/record.h"
#include "keep/store/notes.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>

typedef struct {
    char text[24];
} request_key;

static request_key key_of(uint64_t id)
{
    request_key key;
    snprintf(key.text, sizeof key.text, "%" PRIu64, id);
    return key;
}

status requests_add(const char *dir, request *r, error *err)
{
    if (getrandom(&r->id, sizeof r->id, 0) != sizeof r->id)
        return fail_errno(err, "cannot name the request");
    json_object *value = json_object_new_object();
    record_set_flag(value, "forgets", r->forgets);
    record_set_integer(value, "first_s", r->within.first_s);
    record_set_integer(value, "last_s", r->within.last_s);
    record_set_flag(value, "any_source", r->any_source);
    json_object *sources = record_add_list(value, "sources");
    for (size_t i = 0; i < r->source_count; i++)
        json_object_array_add(sources, json_object_new_int64(r->sources[i]));
    status st = notes_set(dir, NOTE_REQUEST, span_of(key_of(r->id).text), record_json(value), err);
    json_object_put(value);
    return st;
}

static status parse(const note *n, request *out, error *err)
{
    json_object *value = record_parse(span_of(n->value));
    *out = (request){.id = strtoull(n->key, NULL, 10),
                     .forgets = record_flag(value, "forgets"),
                     .within = {record_integer(value, "first_s"), record_integer(value, "last_s")},
                     .any_source = record_flag(value, "any_source")};
    for (json_object *item; out->source_count < REQUEST_SOURCES_MAX &&
                            (item = record_item(value, "sources", out->source_count));)
        out->sources[out->source_count++] = (uint32_t)json_object_get_int64(item);
    json_object_put(value);
    return value ? OK : fail(err, ERR_CORRUPT, "%s: request %s is damaged", notes_schema.file, n->key);
}

status requests_first(const char *dir, request *out, error *err)
{
    note_list notes;
    status st = notes_read(dir, NOTE_REQUEST, &notes, err);
    if (st == OK)
        st = notes.count ? parse(&notes.items[0], out, err) : fail(err, ERR_NOT_FOUND, "no request waits");
    note_list_free(&notes);
    return st;
}

status requests_remove(const char *dir, uint64_t id, error *err)
{
    return notes_remove(dir, NOTE_REQUEST, span_of(key_of(id).text), err);
}
