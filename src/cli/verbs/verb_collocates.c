#include "base/record.h"
#include "cli/ask.h"
#include "cli/output/page.h"

#include <inttypes.h>
#include <stdio.h>

enum { WORD_COLUMNS = 22 };

static const option options[] = {
    {"sense", OPTION_TEXT, "ID", .help = "only the uses in this sense, or in `none`"},
    {"left", OPTION_INTEGER, "N", "4", "how many words before the match count", 0, .max = 10},
    {"right", OPTION_INTEGER, "N", "4", "how many after it", 0, .max = 10},
    {"min-count", OPTION_INTEGER, "N", "2", "leave out words that are beside fewer uses", 1,
     .max = INT32_MAX},
    {"sort", OPTION_CHOICE, "log_dice|count", "log_dice", .help = "which come first"},
    {"limit", OPTION_INTEGER, "N", "30", "how many", 1, .max = 1000},
    {0}};

static void show(json_object *answer)
{
    page_text(STYLE_BOLD, record_text(answer, "query"));
    if (record_text(answer, "sense").size)
        page_printf(STYLE_PLAIN, " in the sense %s", record_text(answer, "sense").data);
    page_counts(answer);
    if (!record_count(answer, "collocates")) {
        puts(record_integer(answer, "uses") ? "\nNo word is beside it often enough; see --min-count."
                                            : "  no use");
        return;
    }
    fputs("\n\n", stdout);
    page_printf(STYLE_DIM, "%*s logDice    count     left    right   in all", WORD_COLUMNS, "");
    putchar('\n');
    for (size_t i = 0; i < record_count(answer, "collocates"); i++) {
        json_object *word = record_item(answer, "collocates", i);
        page_cell(STYLE_PLAIN, record_text(word, "word"), WORD_COLUMNS);
        printf("%8.2f%9" PRId64, record_number(word, "log_dice"), record_integer(word, "count"));
        page_printf(STYLE_DIM, "%9" PRId64 "%9" PRId64 "%9" PRId64, record_integer(word, "left"),
                    record_integer(word, "right"), record_integer(word, "frequency"));
        putchar('\n');
    }
}

static status run(const args *a, error *err)
{
    return ask(
        a, &(question){"collocates", {"query"}, options, show, "collocates", .filters = true, .csv = true},
        err);
}

const verb verb_collocates = {
    .name = "collocates",
    .group = GROUP_CORPUS,
    .operands = "QUERY",
    .operands_min = 1,
    .operands_max = 1,
    .summary = "List the words that typically stand beside a word, a phrase or a sense",
    .details = "`search QUERY --collocate WORD` lists the sentences behind a count.",
    .example = "sensewire collocates bubble --left 1 --right 0",
    .options = {options_filter, options, options_csv, options_dir, options_json},
    .run = run,
};
