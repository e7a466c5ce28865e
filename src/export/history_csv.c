#include "export/history_csv.h"

#include "base/record.h"
#include "export/csv.h"

void history_write_csv(sink *s, json_object *answer)
{
    static const char *const columns[] = {
        "word",         "time",    "source",  "sense",    "label",   "name",      "share",
        "low",          "high",    "uses",    "stories",  "sources", "word_uses", "word_stories",
        "word_sources", "sampled", "unclear", "evidence", NULL};
    csv_write_head(s, columns);
    for (size_t i = 0; i < record_count(answer, "points"); i++)
        csv_write_row(s, columns, record_item(answer, "points", i));
}
