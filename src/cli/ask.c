#include "cli/ask.h"

#include "base/memory.h"
#include "base/record.h"
#include "cli/output/terminal.h"
#include "serve/export/query_csv.h"

#define DATES_AND_SOURCES                                                                           \
    {"since", OPTION_TEXT, "DATE", .help = "from this year, month or day"},                         \
        {"until", OPTION_TEXT, "DATE", .help = "up to the end of this one"},                        \
        {"source", OPTION_TEXT, "NAME", .help = "only this source; repeat it to add others"},       \
    {                                                                                               \
        "group", OPTION_TEXT, "NAME", .help = "only this group of sources; repeat it to add others" \
    }

const option options_stories[] = {DATES_AND_SOURCES, {0}};
const option options_filter[] = {
    DATES_AND_SOURCES,
    {"originals", OPTION_FLAG, .help = "leave out stories that repeat an earlier one"},
    {0}};
const option options_csv[] = {{"csv", OPTION_FLAG, .help = "print a table for a spreadsheet"}, {0}};

static json_object *value_of(const args *a, const option *o)
{
    if (o->type == OPTION_INTEGER)
        return json_object_new_int64(args_integer(a, o->name));
    bool adds_up = !strcmp(o->name, "source") || !strcmp(o->name, "group");
    if (!adds_up || !args_nth(a, o->name, 1))
        return json_object_new_string(args_text(a, o->name));
    json_object *list = json_object_new_array();
    for (size_t n = 0; args_nth(a, o->name, n); n++)
        json_object_array_add(list, json_object_new_string(args_nth(a, o->name, n)));
    return list;
}

static void add_options(const args *a, const option *options, json_object *params)
{
    for (const option *o = options; o && o->name; o++) {
        if (!args_given(a, o->name))
            continue;
        char *name = memory_printf("%s", o->name);
        for (char *dash = name; (dash = strchr(dash, '-'));)
            *dash = '_';
        json_object_object_add(params, name, value_of(a, o));
        free(name);
    }
}

json_object *ask_params(const args *a, const question *asked)
{
    json_object *params = json_object_new_object();
    for (size_t i = 0; i < MIN(args_operand_count(a), ASK_OPERANDS_MAX) && asked->operands[i]; i++)
        record_set_text(params, asked->operands[i], span_of(args_operands(a)[i]));
    add_options(a, asked->options, params);
    add_options(a, asked->filters ? options_filter : NULL, params);
    return params;
}

void ask_add_operands(const args *a, size_t first, json_object *list)
{
    for (size_t i = first; i < args_operand_count(a); i++)
        json_object_array_add(list, json_object_new_string(args_operands(a)[i]));
}

/* NULL unless the user asked for CSV. */
static const csv_table *table_of(const args *a, const question *asked)
{
    return asked->csv && args_flag(a, "csv") ? csv_table_of(span_of(asked->query)) : NULL;
}

bool ask_is_for_people(const args *a, const question *asked)
{
    return !args_flag(a, "json") && !table_of(a, asked);
}

typedef struct {
    const question *asked;
    const csv_table *table;
    bool as_json;
    uint64_t printed;
    json_object *kept;
} row_printer;

static status print_row(void *context, json_object *row, error *err)
{
    row_printer *printer = context;
    sink out = sink_to_stdout();
    if (printer->table && !printer->printed++)
        csv_write_head(&out, printer->table->columns);
    if (printer->table)
        csv_table_write_item(&out, printer->table, row);
    else if (printer->as_json)
        print_json(row);
    else if (printer->asked->show_row)
        TRY(printer->asked->show_row(printer->asked->row_context, row, err));
    else
        json_object_array_add(printer->kept, json_object_get(row));
    return ferror(stdout) ? fail_errno(err, "writing the answer") : OK;
}

static status run_query(const args *a, const question *asked, json_object *params, row_printer *printer,
                        json_object **answer, error *err)
{
    *answer = NULL;
    if (table_of(a, asked) && args_flag(a, "json"))
        return fail(err, ERR_USAGE, "choose one of --csv and --json");
    query *q = query_open(args_text(a, "dir"));
    query_set_row_sink(q, printer ? print_row : NULL, printer);
    status st = query_run(q, asked->query, params, answer, err);
    query_close(q);
    if (st != OK) {
        json_object_put(*answer);
        *answer = NULL;
    }
    return st;
}

status ask_query(const args *a, const question *asked, json_object *params, json_object **answer, error *err)
{
    return run_query(a, asked, params, NULL, answer, err);
}

void ask_print(const args *a, const question *asked, json_object *answer)
{
    sink out = sink_to_stdout();
    if (ask_is_for_people(a, asked))
        asked->show(answer);
    else if (table_of(a, asked))
        csv_table_write(&out, table_of(a, asked), answer);
    else if (!asked->lines)
        print_json(answer);
    else
        for (size_t i = 0; i < record_count(answer, asked->lines); i++)
            print_json(record_item(answer, asked->lines, i));
}

status ask_with(const args *a, const question *asked, json_object *params, error *err)
{
    row_printer printer = {asked, table_of(a, asked), args_flag(a, "json"), .kept = json_object_new_array()};
    json_object *answer;
    status st = run_query(a, asked, params, asked->paged ? &printer : NULL, &answer, err);
    if (st == OK && asked->paged)
        json_object_object_add(answer, asked->lines, json_object_get(printer.kept));
    if (st == OK && !printer.printed)
        ask_print(a, asked, answer);
    /* What a table or a list of lines has no place for must still be said. */
    if (st == OK && !ask_is_for_people(a, asked) && (asked->lines || printer.table) &&
        record_text(answer, "note").size)
        print_notice("%s", record_text(answer, "note").data);
    json_object_put(printer.kept);
    json_object_put(answer);
    json_object_put(params);
    return st;
}

status ask(const args *a, const question *asked, error *err)
{
    return ask_with(a, asked, ask_params(a, asked), err);
}

static void write_to_stdout(void *context, const void *data, size_t size)
{
    (void)context;
    fwrite(data, 1, size, stdout);
}

sink sink_to_stdout(void)
{
    return (sink){write_to_stdout, NULL};
}
