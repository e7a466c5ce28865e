#include "cli/output/story_page.h"

static status run(const args *a, error *err)
{
    return story_page_show(a, span_of(args_operands(a)[0]), (span){0}, err);
}

const verb verb_story = {
    .name = "story",
    .group = GROUP_CORPUS,
    .operands = "ID",
    .operands_min = 1,
    .operands_max = 1,
    .summary = "Print a whole story",
    .details = "Every cited sentence has its story's id, as `story` in JSON and CSV.",
    .example = "sensewire story 5f0c2a9be1d47783",
    .options = {options_dir, options_json},
    .run = run,
};
