#include "base/record.h"
#include "cli/ask.h"
#include "cli/output/page.h"

#include <stdio.h>

static const option options[] = {{"remove", OPTION_FLAG, .help = "take the sense's name away"},
                                 {"was", OPTION_TEXT, "NAME", .help = "fail unless this is still its name"},
                                 {0}};

static void show_sense(json_object *sense)
{
    page_sense(STYLE_BOLD, sense);
    putchar('\n');
}

static void show_all(json_object *answer)
{
    for (size_t i = 0; i < record_count(answer, "names"); i++)
        show_sense(record_item(answer, "names", i));
    if (!record_count(answer, "names"))
        puts("No sense has a name yet. `sensewire senses WORD` shows the ids to give them to.");
}

static status run(const args *a, error *err)
{
    if (!args_operand_count(a) && !args_flag(a, "remove"))
        return ask(a, &(question){"names", .show = show_all, .lines = "names"}, err);
    return ask(a, &(question){"name", {"sense", "name"}, options, .show = show_sense}, err);
}

const verb verb_name = {
    .name = "name",
    .group = GROUP_SENSES,
    .operands = "[SENSE NAME]",
    .operands_max = 2,
    .summary = "Give a sense a lasting name, or list the names",
    .details = "From then on the engine never merges, moves or drops the sense.",
    .example = "sensewire name 'bank#n812' 'river bank'",
    .options = {options, options_dir, options_json},
    .run = run,
};
