/* Finds the documents in a JSON object: the object itself, or the list in a JSON Feed or an API's answer. */
#pragma once

#include "input/formats/records/collector.h"

#include <json.h>

typedef struct json_records json_records;

/* For one file. Both arguments are borrowed, and `base_url` may be NULL. */
json_records *json_records_new(collector *c, const char *base_url);
void json_records_free(json_records *j);
/* `in_list` is for an item of a list that was too long to parse whole. Fails if the collector does, or if a
 * live feed has no list. */
status json_records_add(json_records *j, json_object *object, uint64_t line, bool in_list, error *err);
