#include "base/record.h"
#include "cli/ask.h"
#include "cli/output/page.h"

#include <stdio.h>

static const option options[] = {{"undo", OPTION_FLAG, .help = "bring back the sense that was merged away"},
                                 {0}};

static void show(json_object *sense)
{
    page_sense(STYLE_BOLD, sense);
    putchar('\n');
    for (size_t i = 0; i < record_count(sense, "merged"); i++) {
        page_printf(STYLE_DIM, "  holds %s", record_value_text(record_item(sense, "merged", i)).data);
        putchar('\n');
    }
}

static status run(const args *a, error *err)
{
    return ask(a, &(question){"merge", {"sense", "into"}, options, .show = show}, err);
}

const verb verb_merge = {
    .name = "merge",
    .group = GROUP_SENSES,
    .operands = "SENSE [INTO]",
    .operands_min = 1,
    .operands_max = 2,
    .summary = "Make two senses of a word one",
    .details =
        "It applies to the whole history. The first id then leads to the second, and its subscribers follow.",
    .example = "sensewire merge 'bank#n97' 'bank#n812'",
    .options = {options, options_dir, options_json},
    .run = run,
};
