/* JSON objects, written and read field by field. Writers take over any object they are given; readers lend.
 */
#pragma once

#include "base/span.h"

#include <json.h>
#include <stdint.h>

/* A new record, or NULL unless the text is one JSON object in UTF-8, nested at most 8 deep. */
json_object *record_parse(span text);
/* One line of JSON that ends with a NUL, lent until the record is changed or written again. */
span record_json(json_object *record);

/* NULL, which JSON writes as null, for an empty text. */
json_object *record_new_text(span text);
/* To four decimals, or six below 0.01. Null if it is not finite. */
json_object *record_new_number(double value);

/* An empty text and TIME_NONE become null. */
void record_set_text(json_object *record, const char *name, span text);
void record_set_time(json_object *record, const char *name, int64_t time_s);
void record_set_integer(json_object *record, const char *name, int64_t value);
void record_set_number(json_object *record, const char *name, double value);
void record_set_flag(json_object *record, const char *name, bool value);
/* These add an empty list or record, and lend it for filling. */
json_object *record_add_list(json_object *record, const char *name);
json_object *record_append(json_object *list);

/* A field that is missing or null reads as empty, zero or false. */
span record_text(json_object *record, const char *name);
int64_t record_integer(json_object *record, const char *name);
double record_number(json_object *record, const char *name);
bool record_flag(json_object *record, const char *name);
/* The length of a list, and its items, then NULL. */
size_t record_count(json_object *record, const char *name);
json_object *record_item(json_object *record, const char *name, size_t index);
/* A value as text. Empty for null. */
span record_value_text(json_object *value);
