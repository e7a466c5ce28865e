#include "base/memory.h"
#include "base/record.h"
#include "cli/ask.h"
#include "cli/output/page.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { CHART_ROWS = 36, NAME_COLUMNS = 24, FIGURE_COLUMNS = 27, BAR_COLUMNS_MIN = 10, BAR_COLUMNS_MAX = 50 };

static const option options[] = {
    {"period", OPTION_CHOICE, "day|week|month|quarter|year|all",
     .help = "the length of a row (default: month, or what fits a chart; all by source or group)"},
    {"by-source", OPTION_FLAG, .help = "rows for each source"},
    {"by-group", OPTION_FLAG, .help = "rows for each group of sources"},
    {0}};

/* Every query has a row for each cell: a period, of one source or group. */
typedef struct {
    json_object *answer;
    size_t query_count, cell_count;
    const char *facet; /* The field that names a row's source or group, or NULL. */
    double peak;
    int bar_columns, query_columns;
} chart;

static json_object *row_at(const chart *c, size_t cell, size_t nth_query)
{
    return record_item(c->answer, "rows", nth_query * c->cell_count + cell);
}

static bool is_shown(const chart *c, size_t cell)
{
    bool is_used = !c->facet || strcmp(c->facet, "source") != 0;
    for (size_t i = 0; i < c->query_count; i++)
        is_used |= record_integer(row_at(c, cell, i), "uses") > 0;
    return is_used;
}

static void show_bar(const chart *c, style look, double rate)
{
    static const char *const eighths[] = {" ", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    int length = rate > 0 ? MAX((int)lround(8 * c->bar_columns * rate / c->peak), 1) : 0;
    page_repeat(look, "█", length / 8);
    page_text(look, span_of(eighths[length % 8]));
    printf("%*s", c->bar_columns - length / 8, "");
}

static int label_columns(const chart *c)
{
    return page_period_columns(c->answer) + (c->facet ? NAME_COLUMNS + 2 : 0);
}

static void show_cell(const chart *c, size_t cell)
{
    for (size_t i = 0; i < c->query_count; i++) {
        json_object *row = row_at(c, cell, i);
        if (i == 0 && c->facet) {
            span name = record_text(row, c->facet);
            page_cell(STYLE_PLAIN, name.size ? name : span_of("(no source)"), NAME_COLUMNS);
            fputs("  ", stdout);
        }
        if (i == 0)
            page_period(c->answer, row);
        else
            printf("%*s", label_columns(c), "");
        if (c->query_columns) {
            page_cell(STYLE_SERIES + i, record_text(row, "query"), c->query_columns - 1);
            putchar(' ');
        }
        show_bar(c, STYLE_SERIES + i, record_number(row, "per_million"));
        printf("%9.1f", record_number(row, "per_million"));
        page_printf(STYLE_DIM, "%9" PRId64 "%8" PRId64, record_integer(row, "uses"),
                    record_integer(row, "stories"));
        putchar('\n');
    }
}

static void show_chart(chart *c)
{
    size_t hidden = 0;
    for (size_t i = 0; i < record_count(c->answer, "rows"); i++)
        c->peak = fmax(c->peak, record_number(record_item(c->answer, "rows", i), "per_million"));
    int before_bar = label_columns(c) + c->query_columns;
    c->bar_columns = CLAMP(page_columns() - before_bar - FIGURE_COLUMNS, BAR_COLUMNS_MIN, BAR_COLUMNS_MAX);
    putchar('\n');
    page_printf(STYLE_DIM, "%*s     uses stories", before_bar + c->bar_columns + 10, "per million tokens");
    putchar('\n');
    for (size_t cell = 0; cell < c->cell_count; cell++)
        if (is_shown(c, cell))
            show_cell(c, cell);
        else
            hidden++;
    if (hidden) {
        page_count("", (int64_t)hidden, "row with no use is", "rows with no use are");
        page_printf(STYLE_DIM, " left out; --csv has all.");
        putchar('\n');
    }
}

static void show_totals(chart *c)
{
    for (size_t i = 0; i < c->query_count; i++) {
        json_object *total = record_item(c->answer, "totals", i);
        int columns =
            page_text(c->query_count > 1 ? STYLE_SERIES + i : STYLE_BOLD, record_text(total, "query"));
        c->query_columns = c->query_count > 1 ? CLAMP(columns + 1, c->query_columns, NAME_COLUMNS) : 0;
        page_counts(total);
        if (record_integer(total, "uses"))
            page_printf(STYLE_DIM, ", %.4g per million", record_number(total, "per_million"));
        else
            page_printf(STYLE_DIM, "  no use");
        if (record_text(total, "first").size)
            page_printf(STYLE_DIM, ", first on %.*s", SPAN_ARGS(page_date(total, "first")));
        putchar('\n');
    }
}

static void show(json_object *answer)
{
    chart c = {answer, .query_count = record_count(answer, "totals")};
    json_object *first = record_item(answer, "rows", 0);
    c.facet = json_object_object_get_ex(first, "source", NULL) ? "source"
              : record_text(first, "group").size               ? "group"
                                                               : NULL;
    c.cell_count = record_count(answer, "rows") / c.query_count;
    show_totals(&c);
    page_note(answer);
    if (c.facet || c.cell_count > 1)
        show_chart(&c);
}

static status run(const args *a, error *err)
{
    const question asked = {"frequency",     .options = options, .show = show, .lines = "rows",
                            .filters = true, .csv = true,        .paged = true};
    json_object *params = ask_params(a, &asked);
    ask_add_operands(a, 0, record_add_list(params, "query"));
    bool has_facets = args_flag(a, "by-source") || args_flag(a, "by-group");
    if (ask_is_for_people(a, &asked) && !args_given(a, "period") && !has_facets)
        record_set_integer(params, "rows", CHART_ROWS);
    return ask_with(a, &asked, params, err);
}

const verb verb_frequency = {
    .name = "frequency",
    .group = GROUP_CORPUS,
    .operands = "QUERY...",
    .operands_min = 1,
    .operands_max = SIZE_MAX,
    .summary = "Chart how often words or phrases are used, over time or by source",
    .details =
        "Counts are exact, and a rate is per million tokens of the same stories. Put quotes around a phrase.",
    .example = "sensewire frequency 'illegal aliens' 'undocumented immigrants' --period year",
    .options = {options_filter, options, options_csv, options_dir, options_json},
    .run = run,
};
