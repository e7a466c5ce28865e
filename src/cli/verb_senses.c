#include "base/record.h"
#include "cli/ask.h"
#include "cli/page.h"

#include <math.h>
#include <stdio.h>

enum { INDENT = 4, BAR_COLUMNS = 10 };

static const option options[] = {
    {"at", OPTION_TEXT, "DATE", .help = "as it was used then: 2012, 2012-05 or 2012-05-10"},
    {"examples", OPTION_INTEGER, "N", "3", "sentences for each sense", .min = 0, .max = 50},
    {0}};

static void show_sense(json_object *sense, size_t place)
{
    printf("\n%2zu  ", place + 1);
    if (record_text(sense, "share").size) {
        double share = record_number(sense, "share");
        int filled = (int)ceil(share * BAR_COLUMNS - 0.25);
        page_repeat(STYLE_SERIES + place, "█", filled);
        page_repeat(STYLE_DIM, "·", BAR_COLUMNS - filled);
        printf(" %3.0f%%  ", 100 * share);
    }
    page_sense(STYLE_BOLD, sense);
    printf("\n%*s", INDENT, "");
    page_words(sense, INDENT);
    for (size_t i = 0; i < record_count(sense, "examples"); i++)
        page_example(record_item(sense, "examples", i), INDENT + 2);
}

static void show(json_object *answer)
{
    page_text(STYLE_BOLD, record_text(answer, "word"));
    page_counts(answer);
    if (record_text(answer, "since").size)
        page_printf(STYLE_DIM, ", %.*s to %.*s", SPAN_ARGS(page_date(answer, "since")),
                    SPAN_ARGS(page_date(answer, "until")));
    putchar('\n');
    page_note(answer);
    for (size_t i = 0; i < record_count(answer, "senses"); i++)
        show_sense(record_item(answer, "senses", i), i);
    for (size_t i = 0; i < record_count(answer, "absent"); i++) {
        fputs(i ? "               " : "\nNot seen then: ", stdout);
        page_sense(STYLE_PLAIN, record_item(answer, "absent", i));
        putchar('\n');
    }
}

static status run(const args *a, error *err)
{
    return ask(a, &(question){"senses", {"word"}, options, .show = show}, err);
}

const verb verb_senses = {
    .name = "senses",
    .group = GROUP_ASK,
    .operands = "WORD",
    .operands_min = 1,
    .operands_max = 1,
    .summary = "Show a word's senses, with their shares and sentences",
    .example = "sensewire senses bubble --at 2020-08",
    .options = {options, options_dir, options_json},
    .run = run,
};
