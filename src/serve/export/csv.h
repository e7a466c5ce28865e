/* JSON records as rows of CSV (RFC 4180). `columns` names their fields, and ends with NULL. A column
 * such as "text=best.text" is headed `text`, and holds that field of the record `best`. */
#pragma once

#include "base/codec.h"

#include <json.h>

void csv_write_head(sink *s, const char *const *columns);
/* A list becomes its items parted by spaces, or by "; " if one has a space, and null an empty cell. Text that
 * a spreadsheet would run as a formula gets an apostrophe in front, and control characters become spaces, and
 * none can reorder the text. */
void csv_write_row(sink *s, const char *const *columns, json_object *record);
