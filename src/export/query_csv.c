#include "export/query_csv.h"

#include "base/memory.h"
#include "base/record.h"

#define COLUMNS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const csv_table tables[] = {
    {"history", "points",
     .columns = COLUMNS("word", "time", "source", "sense", "label", "name", "share", "low", "high", "uses",
                        "stories", "sources", "word_uses", "word_stories", "word_sources", "sampled",
                        "unclear", "evidence")},
};

const csv_table *csv_table_nth(size_t n)
{
    return n < COUNT_OF(tables) ? &tables[n] : NULL;
}

const csv_table *csv_table_of(span query_name)
{
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        if (span_equal(query_name, span_of(tables[i].query)))
            return &tables[i];
    return NULL;
}

void csv_table_write_item(sink *s, const csv_table *table, json_object *item)
{
    (table->write_item ? table->write_item : csv_write_row)(s, table->columns, item);
}

void csv_table_write(sink *s, const csv_table *table, json_object *answer)
{
    csv_write_head(s, table->columns);
    if (!table->list)
        csv_table_write_item(s, table, answer);
    for (size_t i = 0; table->list && i < record_count(answer, table->list); i++)
        csv_table_write_item(s, table, record_item(answer, table->list, i));
}
