#include "export/query_csv.h"

#include "base/memory.h"
#include "base/record.h"
#include "base/scan.h"
#include "base/utf8.h"

#define COLUMNS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The sentence is also given in three parts, as concordancers do. */
static void write_use(sink *s, const char *const *columns, json_object *use)
{
    span text = record_text(use, "text");
    size_t start = utf8_offset(text, (size_t)record_integer(use, "start"));
    size_t end = utf8_offset(text, (size_t)record_integer(use, "end"));
    record_set_text(use, "left", span_trim(span_before(text, start)));
    record_set_text(use, "match", span_after(span_before(text, end), start));
    record_set_text(use, "right", span_trim(span_after(text, end)));
    csv_write_row(s, columns, use);
}

static const csv_table tables[] = {
    {"search", "uses",
     COLUMNS("time", "source", "title", "url", "left", "match", "right", "text", "start", "end", "sense",
             "label", "repeat", "story"),
     write_use},
    {"frequency", "rows",
     .columns = COLUMNS("query", "time", "source", "group", "uses", "stories", "tokens", "all_stories",
                        "per_million")},
    {"collocates", "collocates",
     .columns = COLUMNS("word", "count", "left", "right", "stories", "frequency", "log_dice")},
    {"sources", "sources", .columns = COLUMNS("name", "stories", "tokens", "first", "last", "groups")},
    {"events", "events",
     .columns = COLUMNS("seq", "time", "kind", "words", "senses", "cause", "score", "summary")},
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
