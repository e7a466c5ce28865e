#include "base/memory.h"
#include "base/record.h"
#include "cli/ask.h"
#include "cli/page.h"

#include <math.h>
#include <stdio.h>

enum { CHART_ROWS = 36, DATE_COLUMNS = 10, SOURCE_COLUMNS = 18, SHARE_COLUMNS = 5, COUNT_COLUMNS = 14 };

static const option options[] = {{"since", OPTION_TEXT, "DATE", .help = "from this year, month or day"},
                                 {"until", OPTION_TEXT, "DATE", .help = "up to the end of this one"},
                                 {"period", OPTION_CHOICE, "day|week|month|quarter|year|all",
                                  .help = "the length of a row (default: the model's, or what fits a chart)"},
                                 {"by-source", OPTION_FLAG, .help = "a row for each source"},
                                 {"source", OPTION_TEXT, "NAME", .help = "only this source"},
                                 {0}};

/* Each sense has its own mark, so that the chart reads without colour. */
static const char *mark_of(size_t sense)
{
    static const char *const marks[] = {"█", "░", "▓", "○", "▒", "◆", "+", "●", "×", "□"};
    return marks[sense % COUNT_OF(marks)];
}

static void show_time(json_object *answer, json_object *point)
{
    const char *period = record_text(answer, "period").data;
    span date = page_date(point, "time");
    if (!strcmp(period, "quarter"))
        printf("%.4s Q%ld     ", date.data, (strtol(date.data + 5, NULL, 10) + 2) / 3);
    else if (strcmp(period, "all") != 0)
        printf("%-*.*s", DATE_COLUMNS + 2,
               !strcmp(period, "year")    ? 4
               : !strcmp(period, "month") ? 7
                                          : DATE_COLUMNS,
               date.data);
}

/* A row is the points of every sense for one time and source. */
static void show_row(json_object *answer, size_t first, int bar_columns)
{
    json_object *head = record_item(answer, "points", first);
    size_t senses = record_count(answer, "senses");
    bool thin = strcmp(record_text(head, "evidence").data, "enough") != 0;
    show_time(answer, head);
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
    for (size_t i = 0; i < senses; i++)
        page_printf(thin ? STYLE_DIM : STYLE_PLAIN, "%*.0f%%", SHARE_COLUMNS - 1,
                    100 * record_number(record_item(answer, "points", first + i), "share"));
    page_printf(STYLE_DIM, "%9lld%s", (long long)record_integer(head, "word_stories"), thin ? " few" : "");
    putchar('\n');
}

static void show_chart(json_object *answer)
{
    size_t senses = record_count(answer, "senses");
    int label_columns = (strcmp(record_text(answer, "period").data, "all") ? DATE_COLUMNS + 2 : 0) +
                        (record_flag(answer, "by_source") ? SOURCE_COLUMNS : 0);
    int bar_columns =
        CLAMP(page_columns() - label_columns - (int)senses * SHARE_COLUMNS - COUNT_COLUMNS, 10, 50);
    printf("\n%*s", label_columns + bar_columns, "");
    for (size_t i = 0; i < senses; i++)
        page_printf(STYLE_SERIES + i, "%*s%s", SHARE_COLUMNS - 1, "", mark_of(i));
    page_text(STYLE_DIM, span_of("  stories"));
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
    puts(" first seen");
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
    if (!record_count(answer, "points"))
        return;
    putchar('\n');
    for (size_t i = 0; i < record_count(answer, "senses"); i++) {
        page_printf(STYLE_SERIES + i, "%s ", mark_of(i));
        page_sense(STYLE_BOLD, record_item(answer, "senses", i));
        putchar('\n');
    }
    show_chart(answer);
    for (size_t i = 0; i < record_count(answer, "senses"); i++)
        show_first_uses(record_item(answer, "senses", i), i);
}

static status run(const args *a, error *err)
{
    const question asked = {"history", {"word"}, options, show, "points", .csv = true};
    json_object *params = ask_params(a, &asked);
    if (ask_is_for_people(a, &asked) && !args_given(a, "period"))
        record_set_integer(params, "rows", args_flag(a, "by-source") ? 1 : CHART_ROWS);
    return ask_with(a, &asked, params, err);
}

const verb verb_history = {
    .name = "history",
    .group = GROUP_ASK,
    .operands = "WORD",
    .operands_min = 1,
    .operands_max = 1,
    .summary = "Chart each sense's share of a word's uses over time",
    .details = "It also shows who used each sense first. --json and --csv add a 95% interval to each share.",
    .example = "sensewire history bubble --since 2019 --period month",
    .options = {options, options_csv, options_dir, options_json},
    .run = run,
};
