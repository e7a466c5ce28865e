/* Groups from a table whose rows are a source and its group, as a spreadsheet or an editor saves it. */
#pragma once

#include "keep/store/source_groups.h"
#include "serve/query/session.h"

/* A heading may name the two columns, in any order and among others. A source with no story yet is kept,
 * unless none has any. What was passed over is said in the result's `note`. Free the list in either case. */
status group_table_read(query *q, span table, group_list *out, json_object *result, error *err);
