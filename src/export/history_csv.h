/* A word's history as a table. */
#pragma once

#include "base/codec.h"

#include <json.h>

/* A header, then a row for each point of an answer to the query `history`. */
void history_write_csv(sink *s, json_object *answer);
