#include "base/memory.h"
#include "base/record.h"
#include "cli/ask.h"
#include "cli/output/page.h"

#include <inttypes.h>
#include <stdio.h>

enum { KIND_COLUMNS = 14, INDENT = 8 };

static const option options[] = {
    {"since", OPTION_TEXT, "DATE", .help = "raised from this year, month or day"},
    {"until", OPTION_TEXT, "DATE", .help = "up to the end of this one"},
    {"word", OPTION_TEXT, "WORD", .help = "only those about this word"},
    {"sense", OPTION_TEXT, "ID", .help = "only those about this sense"},
    {"kind", OPTION_TEXT, "KIND", .help = "only those of this kind, such as alert"},
    {"after", OPTION_INTEGER, "SEQ", "0", "only those with a higher number", 0, .max = 1e15},
    {"newest", OPTION_FLAG, .help = "newest first"},
    {"limit", OPTION_INTEGER, "N", NULL, "the most to list (default: all)", 1, .max = 1e15},
    {0}};

static void show(json_object *answer)
{
    for (size_t i = 0; i < record_count(answer, "events"); i++) {
        json_object *event = record_item(answer, "events", i);
        page_printf(STYLE_DIM, "%*" PRId64 "  %-10.*s  ", INDENT - 2, record_integer(event, "seq"),
                    SPAN_ARGS(page_date(event, "time")));
        page_cell(STYLE_PLAIN, record_text(event, "kind"), KIND_COLUMNS);
        putchar(' ');
        page_list(STYLE_BOLD, event, record_count(event, "senses") ? "senses" : "words");
        if (record_text(event, "summary").size) {
            printf("\n%*s", INDENT, "");
            page_text(STYLE_PLAIN, record_text(event, "summary"));
        }
        putchar('\n');
    }
    if (!record_count(answer, "events"))
        puts("No event matches.");
}

static status run(const args *a, error *err)
{
    return ask(a,
               &(question){"events", .options = options, .show = show, .lines = "events", .csv = true,
                           .paged = true},
               err);
}

const verb verb_events = {
    .name = "events",
    .group = GROUP_FOLLOW,
    .operands = "",
    .summary = "List the stored events, oldest first",
    .example = "sensewire events --word bubble --since 2020",
    .options = {options, options_csv, options_dir, options_json},
    .run = run,
};
