#include "base/record.h"
#include "cli/ask.h"
#include "cli/page.h"

#include <stdio.h>

enum { INDENT = 10 };

static const option options[] = {
    {"examples", OPTION_INTEGER, "N", "2", "sentences for each sense and time", .min = 0, .max = 50}, {0}};
static const char *const sides[] = {"before", "after"};

static void show_side(json_object *answer, const char *name)
{
    json_object *side = json_object_object_get(answer, name);
    printf("  %-*s%.*s to %.*s", INDENT - 2, name, SPAN_ARGS(page_date(side, "since")),
           SPAN_ARGS(page_date(side, "until")));
    page_counts(side);
    putchar('\n');
    if (record_count(side, "words"))
        page_words(side, page_printf(STYLE_DIM, "%*smore often beside: ", INDENT, ""));
    if (record_text(side, "note").size)
        printf("%*s", INDENT, "");
    page_note(side);
}

static void show_sense(json_object *sense)
{
    putchar('\n');
    for (int i = 0; i < 2; i++) {
        json_object *side = json_object_object_get(sense, sides[i]);
        if (record_text(side, "share").size)
            printf("%3.0f%%%s", 100 * record_number(side, "share"), i ? "  " : " → ");
        else
            printf("   ?%s", i ? "  " : " → ");
    }
    page_sense(STYLE_BOLD, sense);
    bool clear = record_flag(sense, "clear");
    if (clear)
        page_text(STYLE_BOLD, span_of(record_number(sense, "change") > 0 ? "  ▲ rose" : "  ▼ fell"));
    else
        page_text(STYLE_DIM, span_of("  no clear change"));
    putchar('\n');
    for (int i = 0; i < 2; i++) {
        json_object *side = json_object_object_get(sense, sides[i]);
        if (record_count(side, "examples"))
            printf("  %s\n", sides[i]);
        for (size_t n = 0; n < record_count(side, "examples"); n++)
            page_example(record_item(side, "examples", n), 4);
    }
}

static void show(json_object *answer)
{
    page_text(STYLE_BOLD, record_text(answer, "word"));
    putchar('\n');
    for (int i = 0; i < 2; i++)
        show_side(answer, sides[i]);
    for (size_t i = 0; i < record_count(answer, "senses"); i++)
        show_sense(record_item(answer, "senses", i));
}

static status run(const args *a, error *err)
{
    return ask(a, &(question){"compare", {"word", "before", "after"}, options, .show = show}, err);
}

const verb verb_compare = {
    .name = "compare",
    .group = GROUP_ASK,
    .operands = "WORD DATE DATE",
    .operands_min = 3,
    .operands_max = 3,
    .summary = "Show how a word's senses differ between two times",
    .details = "A date is a year, a month or a day. Where it has few stories, earlier ones are added.",
    .example = "sensewire compare bubble 2019 2020-08",
    .options = {options, options_dir, options_json},
    .run = run,
};
