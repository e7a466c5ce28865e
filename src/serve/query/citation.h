/* A cited sentence as JSON: the one shape in which every answer and event quotes the archive. */
#pragma once

#include "keep/archive/corpus.h"

#include <json.h>

enum { ALSO_MAX = 10 };

/* Adds `text`, with the match from `start` to `end` in code points; the story's `time`, `source`, `url`,
 * `title` and id, as `story`; `repeat`; and the other sources that carried it, as `also_count` and the first
 * ALSO_MAX in `also`. `cited` is what corpus_cite gave for the use, and stays valid. */
status citation_describe(corpus *c, const occurrence *use, const citation *cited, json_object *record,
                         error *err);
/* Cites the use, and describes it. */
status citation_add(corpus *c, span term, const occurrence *use, json_object *record, error *err);

/* A story's id is written as 16 hexadecimal digits, since JavaScript's numbers cannot hold it. */
void story_id_set(json_object *record, const char *name, uint64_t id);
bool story_id_parse(span text, uint64_t *id);
