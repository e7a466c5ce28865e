#include "serve/export/query_csv.h"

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

static void write_measure(sink *s, const char *const *columns, json_object *row, const char *measure,
                          span item, json_object *test)
{
    record_set_text(row, "measure", span_of(measure));
    record_set_text(row, "item", item);
    json_object_object_add(row, "test", json_object_get(test));
    csv_write_row(s, columns, row);
}

static void set_value(json_object *row, const char *side, json_object *from, const char *field)
{
    json_object *value = json_object_new_object();
    json_object_object_add(value, "value", json_object_get(json_object_object_get(from, field)));
    json_object_object_add(value, "from", json_object_get(from));
    json_object_object_add(row, side, value);
}

/* A row for the rate, one for each sense's share, and one for each marked collocate's count. */
static void write_comparison(sink *s, const char *const *columns, json_object *answer)
{
    static const char *const sides[] = {"before", "after"};
    json_object *row = json_object_new_object();
    json_object_object_add(row, "answer", json_object_get(answer));
    for (int i = 0; i < 2; i++)
        set_value(row, sides[i], json_object_object_get(answer, sides[i]), "per_million");
    write_measure(s, columns, row, "per_million", (span){0}, json_object_object_get(answer, "rate"));
    for (size_t n = 0; n < record_count(answer, "senses"); n++) {
        json_object *sense = record_item(answer, "senses", n);
        for (int i = 0; i < 2; i++)
            set_value(row, sides[i], json_object_object_get(sense, sides[i]), "share");
        write_measure(s, columns, row, "sense_share", record_text(sense, "id"), sense);
    }
    for (int i = 0; i < 2; i++) {
        json_object *side = json_object_object_get(answer, sides[i]), *word;
        for (size_t n = 0; (word = record_item(side, "collocates", n)); n++) {
            set_value(row, sides[i], word, "count");
            set_value(row, sides[1 - i], word, "other_count");
            write_measure(s, columns, row, "collocate_count", record_text(word, "word"), word);
        }
    }
    json_object_put(row);
}

static const csv_table tables[] = {
    {"compare", NULL,
     COLUMNS("word=answer.word", "measure", "item", "label=test.label", "before=before.value",
             "before_low=before.from.low", "before_high=before.from.high", "after=after.value",
             "after_low=after.from.low", "after_high=after.from.high", "p=test.p",
             "before_group=answer.before.group", "before_since=answer.before.since",
             "before_until=answer.before.until", "after_group=answer.after.group",
             "after_since=answer.after.since", "after_until=answer.after.until"),
     write_comparison},
    {"search", "uses",
     COLUMNS("time", "source", "title", "url", "left", "match", "right", "text", "start", "end", "sense",
             "label", "name", "repeat", "story"),
     write_use},
    {"frequency", "rows",
     .columns = COLUMNS("query", "time", "source", "group", "uses", "stories", "tokens", "all_stories",
                        "per_million")},
    {"collocates", "collocates",
     .columns = COLUMNS("word", "count", "left", "right", "stories", "frequency", "log_dice")},
    {"sources", "sources", .columns = COLUMNS("name", "stories", "tokens", "first", "last", "groups")},
    {"trends", "trends",
     .columns = COLUMNS("term", "time", "cause", "score", "stories", "first", "review", "text=best.text",
                        "source=best.source", "url=best.url", "title=best.title", "text_time=best.time")},
    {"events", "events",
     .columns = COLUMNS("seq", "time", "kind", "words", "senses", "cause", "score", "summary")},
    {"history", "points",
     .columns = COLUMNS("word", "time", "source", "sense", "label", "name", "share", "low", "high", "uses",
                        "stories", "sources", "word_uses", "word_stories", "word_sources", "sampled",
                        "unclear", "evidence", "estimated")},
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
