#include "serve/query/group_table.h"

#include "base/memory.h"
#include "base/record.h"
#include "input/formats/readers/csv_parser.h"
#include "input/formats/streams/charset.h"
#include "serve/query/filter.h"

#include <inttypes.h>

static const char source_headings[] = "source sources outlet outlets publisher publication media name";
static const char group_headings[] = "group groups bias leaning lean rating category side label type";

typedef struct {
    query *q;
    group_list *groups;
    size_t source_column, group_column, columns;
    bool has_heading;
    size_t known, members, ungrouped;
} table_reader;

static bool is_known(const table_reader *r, span name)
{
    return r->q->corpus && corpus_find_source(r->q->corpus, name, &(uint32_t){0}, NULL) == OK;
}

/* The column whose heading comes earliest among the words, or row->count. */
static size_t find_column(const csv_row *row, const char *headings)
{
    size_t best = row->count;
    unsigned best_place = UINT32_MAX;
    for (size_t i = 0; i < row->count; i++) {
        unsigned place = (unsigned)span_among(csv_cell(row, i), headings);
        if (place < best_place) {
            best = i;
            best_place = place;
        }
    }
    return best;
}

/* Of two columns, one heading is enough to tell both. */
static bool take_heading(table_reader *r, const csv_row *row)
{
    size_t sources = find_column(row, source_headings), groups = find_column(row, group_headings);
    if (row->count == 2 && MIN(sources, groups) < 2 && !is_known(r, csv_cell(row, 0))) {
        sources = sources < 2 ? sources : 1 - groups;
        groups = 1 - sources;
    }
    if (MAX(sources, groups) == row->count)
        return false;
    *r = (table_reader){r->q, r->groups, sources, groups, row->count, .has_heading = true};
    return true;
}

static status take_row(void *user, const csv_row *row, error *err)
{
    table_reader *r = user;
    if (!r->members && !r->has_heading && take_heading(r, row))
        return OK;
    if (row->count > r->columns)
        return fail(err, ERR_INVALID, "there are %zu cells, not %zu; %s", row->count, r->columns,
                    r->has_heading
                        ? "put quotes around a name that has the separator in it"
                        : "a line is a source and its group, unless a heading names those two columns");
    span name = csv_cell(row, r->source_column), group = csv_cell(row, r->group_column);
    if (!name.size || !group.size) {
        r->ungrouped++;
        return OK;
    }
    TRY(group_check_name(group, err));
    source_group_add(group_list_add(r->groups, group), name);
    r->members++;
    r->known += is_known(r, name);
    return OK;
}

/* A heading in words that are not listed above: a first row of an unknown source, alone in its group. */
static void drop_heading(table_reader *r, buffer *remarks)
{
    const source_group *first = r->groups->items;
    if (r->has_heading || !r->known || first->count > 1 || is_known(r, span_of(first->sources[0])))
        return;
    buffer_printf(remarks, "\"%s\" and \"%s\" were read as headings. ", first->sources[0], first->name);
    group_list_remove_first(r->groups);
}

static status check_table(table_reader *r, json_object *result, error *err)
{
    if (!r->members)
        return fail(err, ERR_INVALID,
                    "no line has a source and its group, parted by a tab, comma or semicolon");
    if (r->q->corpus && !r->known) {
        status st =
            filter_find_source(r->q, span_of(r->groups->items[0].sources[0]), result, &(uint32_t){0}, err);
        error_place(err, "none of the table's sources is known, and they should come first in each line");
        return st;
    }
    buffer remarks = {0};
    drop_heading(r, &remarks);
    if (r->ungrouped)
        buffer_printf(&remarks, "%zu %s a source or a group, and %s passed over.", r->ungrouped,
                      r->ungrouped == 1 ? "line lacks" : "lines lack", r->ungrouped == 1 ? "was" : "were");
    record_set_text(result, "note", span_trim(buffer_span(&remarks)));
    buffer_free(&remarks);
    return OK;
}

status group_table_read(query *q, span table, group_list *out, json_object *result, error *err)
{
    table_reader reader = {q, out, .group_column = 1, .columns = 2};
    memory_stream raw = stream_of(table);
    text_stream text;
    uint64_t line = 0;
    status st = text_stream_open(&text, &raw.stream, (span){0}, err);
    if (st == OK && (st = csv_read_list(&text.stream, take_row, &reader, &line, err)) != OK)
        error_place(err, "line %" PRIu64, line);
    text_stream_close(&text);
    stream_close(&raw.stream);
    return st == OK ? check_table(&reader, result, err) : st;
}
