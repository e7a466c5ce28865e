#include "base/memory.h"
#include "base/record.h"
#include "cli/ask.h"
#include "cli/output/page.h"

#include <math.h>
#include <stdio.h>

enum { CHART_ROWS = 36, SOURCE_COLUMNS = 18, SHARE_COLUMNS = 5, COUNT_COLUMNS = 14 };

static const option options[] = {{"period", OPTION_CHOICE, "day|week|month|quarter|year|all",
                                  .help = "the length of a row (default: the model's, or what fits a chart)"},
                                 {"by-source", OPTION_FLAG, .help = "a row for each source"},
                                 {0}};

static const char unassigned_mark[] = "·";

/* Each sense has its own mark, so that the chart reads without colour. */
static const char *mark_of(size_t sense)
{
    static const char *const marks[] = {"█", "░", "▓", "○", "▒", "◆", "+", "●", "×", "□"};
    return marks[sense % COUNT_OF(marks)];
}

/* A row is the points of every sense for one time and source. */
static void show_row(json_object *answer, size_t first, int bar_columns)
{
    json_object *head = record_item(answer, "points", first);
    size_t senses = record_count(answer, "senses");
    bool thin = strcmp(record_text(head, "evidence").data, "enough") != 0;
    page_period(answer, head);
    if (record_flag(answer, "by_source")) {
        span name = record_text(head, "source");
        page_cell(STYLE_PLAIN, name.size ? name : span_of("(no source)"), SOURCE_COLUMNS - 2);
        fputs("  ", stdout);
    }
    double sum = 0;
    int drawn = 0;
    for (size_t i = 0; i < senses; i++) {
        sum += record_number(record_item(answer, "points", first + i), "share");
        int end = (int)lround(sum * bar_columns);
        page_repeat(thin ? STYLE_DIM : STYLE_SERIES + i, mark_of(i), end - drawn);
        drawn = end;
    }
    page_repeat(STYLE_DIM, unassigned_mark, bar_columns - drawn);
    for (size_t i = 0; i < senses; i++)
        page_printf(thin ? STYLE_DIM : STYLE_PLAIN, "%*.0f%%", SHARE_COLUMNS - 1,
                    100 * record_number(record_item(answer, "points", first + i), "share"));
    page_printf(STYLE_DIM, "%*.0f%%%9lld%s", SHARE_COLUMNS - 1, 100 * record_number(head, "unclear"),
                (long long)record_integer(head, "word_stories"),
                thin                             ? " few"
                : record_flag(head, "estimated") ? " ~"
                                                 : "");
    putchar('\n');
}

static void show_chart(json_object *answer)
{
    size_t senses = record_count(answer, "senses");
    int label_columns = page_period_columns(answer) + (record_flag(answer, "by_source") ? SOURCE_COLUMNS : 0);
    int bar_columns =
        CLAMP(page_columns() - label_columns - (int)(senses + 1) * SHARE_COLUMNS - COUNT_COLUMNS, 10, 50);
    printf("\n%*s", label_columns + bar_columns, "");
    for (size_t i = 0; i < senses; i++)
        page_printf(STYLE_SERIES + i, "%*s%s", SHARE_COLUMNS - 1, "", mark_of(i));
    page_printf(STYLE_DIM, "%*s%s  stories", SHARE_COLUMNS - 1, "", unassigned_mark);
    putchar('\n');
    for (size_t first = 0; first < record_count(answer, "points"); first += senses)
        show_row(answer, first, bar_columns);
}

static void show_first_uses(json_object *sense, size_t place)
{
    if (!record_count(sense, "first"))
        return;
    putchar('\n');
    page_text(STYLE_SERIES + place, span_of(mark_of(place)));
    puts(record_flag(record_item(sense, "first", 0), "estimated") ? " first seen in a sample"
                                                                  : " first seen");
    page_example(record_item(sense, "first", 0), 2);
    for (size_t i = 1; i < record_count(sense, "first"); i++) {
        json_object *next = record_item(sense, "first", i);
        page_printf(STYLE_DIM, "   %.*s  %s", SPAN_ARGS(page_date(next, "time")),
                    record_text(next, "source").data);
        putchar('\n');
    }
}

static void show(json_object *answer)
{
    page_text(STYLE_BOLD, record_text(answer, "word"));
    page_counts(answer);
    putchar('\n');
    page_note(answer);
    for (size_t i = 0; i < record_count(answer, "examples"); i++)
        page_example(record_item(answer, "examples", i), 2);
    if (!record_count(answer, "points") || !record_count(answer, "senses"))
        return;
    putchar('\n');
    for (size_t i = 0; i < record_count(answer, "senses"); i++) {
        page_printf(STYLE_SERIES + i, "%s ", mark_of(i));
        page_sense(STYLE_BOLD, record_item(answer, "senses", i));
        putchar('\n');
    }
    page_printf(STYLE_DIM, "%s no sense fits", unassigned_mark);
    putchar('\n');
    show_chart(answer);
    for (size_t i = 0; i < record_count(answer, "senses"); i++)
        show_first_uses(record_item(answer, "senses", i), i);
}

static status run(const args *a, error *err)
{
    const question asked = {"history", {"word"}, options, show, "points", .filters = true, .csv = true};
    json_object *params = ask_params(a, &asked);
    if (ask_is_for_people(a, &asked) && !args_given(a, "period"))
        record_set_integer(params, "rows", args_flag(a, "by-source") ? 1 : CHART_ROWS);
    return ask_with(a, &asked, params, err);
}

const verb verb_history = {
    .name = "history",
    .group = GROUP_SENSES,
    .operands = "WORD",
    .operands_min = 1,
    .operands_max = 1,
    .summary = "Chart each sense's share of a word's uses over time",
    .details =
        "It also shows who used each sense first. A row marked ~ has its shares from a sample; its count is\n"
        "exact. --json and --csv add a 95% interval to each share. WORD may be a phrase, or a sense's id.",
    .example = "sensewire history bubble --since 2019 --period month",
    .options = {options, options_filter, options_csv, options_dir, options_json},
    .run = run,
};
