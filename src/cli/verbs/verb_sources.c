#include "base/record.h"
#include "cli/ask.h"
#include "cli/output/page.h"

#include <inttypes.h>
#include <stdio.h>

enum { NAME_COLUMNS = 34 };

static void show(json_object *answer)
{
    if (!record_count(answer, "sources")) {
        puts("No story is of those dates and sources.");
        return;
    }
    page_printf(STYLE_DIM, "%*s  stories      tokens  first       last        groups", NAME_COLUMNS, "");
    putchar('\n');
    for (size_t i = 0; i < record_count(answer, "sources"); i++) {
        json_object *outlet = record_item(answer, "sources", i);
        span name = record_text(outlet, "name");
        page_cell(STYLE_PLAIN, name.size ? name : span_of("(no source)"), NAME_COLUMNS);
        printf("%9" PRId64 "%12" PRId64 "  %-10.*s  %-10.*s  ", record_integer(outlet, "stories"),
               record_integer(outlet, "tokens"), SPAN_ARGS(page_date(outlet, "first")),
               SPAN_ARGS(page_date(outlet, "last")));
        page_list(STYLE_PLAIN, outlet, "groups");
        putchar('\n');
    }
}

static status run(const args *a, error *err)
{
    return ask(
        a,
        &(question){"sources", .show = show, .lines = "sources", .filters = true, .csv = true, .paged = true},
        err);
}

const verb verb_sources = {
    .name = "sources",
    .group = GROUP_CORPUS,
    .operands = "",
    .summary = "List the sources, with how much each has sent",
    .example = "sensewire sources --since 2020",
    .options = {options_filter, options_csv, options_dir, options_json},
    .run = run,
};
