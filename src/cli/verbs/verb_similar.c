#include "base/record.h"
#include "cli/ask.h"
#include "cli/output/page.h"

#include <stdio.h>

static const option options[] = {{"limit", OPTION_INTEGER, "N", "15", "how many", .min = 1, .max = 1000},
                                 {0}};

static void show(json_object *answer)
{
    for (size_t i = 0; i < record_count(answer, "similar"); i++) {
        json_object *near = record_item(answer, "similar", i);
        page_printf(STYLE_DIM, "%5.2f  ", record_number(near, "similarity"));
        page_text(STYLE_PLAIN, record_text(near, "word"));
        putchar('\n');
    }
    page_note(answer);
    for (size_t i = 0; i < record_count(answer, "examples"); i++)
        page_example(record_item(answer, "examples", i), 2);
}

static status run(const args *a, error *err)
{
    return ask(a, &(question){"similar", {"word"}, options, show, .lines = "similar"}, err);
}

const verb verb_similar = {
    .name = "similar",
    .group = GROUP_SENSES,
    .operands = "WORD",
    .operands_min = 1,
    .operands_max = 1,
    .summary = "List the words nearest to any word or phrase, by cosine",
    .example = "sensewire similar \"interest rates\"",
    .options = {options, options_dir, options_json},
    .run = run,
};
