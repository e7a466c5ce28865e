#include "base/record.h"
#include "cli/ask.h"
#include "cli/output/page.h"

#include <math.h>
#include <stdio.h>

enum { INDENT = 4, BAR_COLUMNS = 10 };

static const option options[] = {
    {"at", OPTION_TEXT, "DATE", .help = "as it was used then: 2012, 2012-05 or 2012-05-10"},
    {"examples", OPTION_INTEGER, "N", "3", "sentences for each sense", .min = 0, .max = 50},
    {0}};

static void show_share(json_object *record, style look, bool is_estimate)
{
    if (!record_text(record, "share").size)
        return;
    double share = record_number(record, "share");
    int filled = (int)ceil(share * BAR_COLUMNS - 0.25);
    char percent[8];
    snprintf(percent, sizeof percent, "%s%.0f%%", is_estimate ? "~" : "", 100 * share);
    page_repeat(look, "█", filled);
    page_repeat(STYLE_DIM, "·", BAR_COLUMNS - filled);
    printf(" %5s  ", percent);
}

static void show_examples(json_object *record, size_t limit)
{
    for (size_t i = 0; i < limit && i < record_count(record, "examples"); i++)
        page_example(record_item(record, "examples", i), INDENT + 2);
}

/* A word without senses has all its uses here, and any other shows one. */
static void show_unassigned(json_object *answer)
{
    json_object *unassigned = json_object_object_get(answer, "unassigned");
    bool has_senses = record_count(answer, "senses") + record_count(answer, "absent") > 0;
    if (has_senses && record_number(unassigned, "share") > 0) {
        printf("\n%*s", INDENT, "");
        show_share(unassigned, STYLE_DIM, record_flag(answer, "estimated"));
        puts("no sense fits");
    }
    show_examples(unassigned, has_senses ? 1 : SIZE_MAX);
}

static void show_sense(json_object *answer, size_t place)
{
    json_object *sense = record_item(answer, "senses", place);
    bool is_asked = span_equal(record_text(sense, "id"), record_text(answer, "asked"));
    printf("\n%2zu%c ", place + 1, is_asked ? '>' : ' ');
    show_share(sense, STYLE_SERIES + place, record_flag(answer, "estimated"));
    page_sense(STYLE_BOLD, sense);
    printf("\n%*s", INDENT, "");
    page_words(sense, INDENT);
    show_examples(sense, SIZE_MAX);
}

static void show(json_object *answer)
{
    page_text(STYLE_BOLD, record_text(answer, "word"));
    page_counts(answer);
    if (record_text(answer, "since").size)
        page_printf(STYLE_DIM, ", %s%.*s", record_text(answer, "until").size ? "" : "from ",
                    SPAN_ARGS(page_date(answer, "since")));
    if (record_text(answer, "until").size)
        page_printf(STYLE_DIM, "%s to %.*s", record_text(answer, "since").size ? "" : ", up",
                    SPAN_ARGS(page_date(answer, "until")));
    putchar('\n');
    page_note(answer);
    for (size_t i = 0; i < record_count(answer, "senses"); i++)
        show_sense(answer, i);
    show_unassigned(answer);
    for (size_t i = 0; i < record_count(answer, "absent"); i++) {
        fputs(i ? "               " : "\nNot seen then: ", stdout);
        page_sense(STYLE_PLAIN, record_item(answer, "absent", i));
        putchar('\n');
    }
}

static status run(const args *a, error *err)
{
    return ask(a, &(question){"senses", {"word"}, options, .show = show, .filters = true}, err);
}

const verb verb_senses = {
    .name = "senses",
    .group = GROUP_START,
    .operands = "WORD",
    .operands_min = 1,
    .operands_max = 1,
    .summary = "Show a word's senses, with their shares and sentences",
    .details = "WORD may be a phrase, or a sense's id. A share marked ~ is estimated from a sample.",
    .example = "sensewire senses bubble --at 2020-08",
    .options = {options, options_filter, options_dir, options_json},
    .run = run,
};
