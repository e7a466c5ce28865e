#include "base/record.h"
#include "cli/ask.h"
#include "cli/output/page.h"

#include <stdio.h>

static const option options[] = {{"remove", OPTION_FLAG, .help = "end the mute"}, {0}};

static void show_mute(json_object *mute)
{
    page_printf(STYLE_PLAIN, "%s ", record_text(mute, "kind").data);
    page_text(STYLE_BOLD, record_text(mute, "value"));
}

static void show_change(json_object *mute)
{
    show_mute(mute);
    puts(record_flag(mute, "muted") ? " is muted" : " is no longer muted");
}

static void show_list(json_object *answer)
{
    for (size_t i = 0; i < record_count(answer, "mutes"); i++) {
        show_mute(record_item(answer, "mutes", i));
        putchar('\n');
    }
    if (!record_count(answer, "mutes"))
        puts("Nothing is muted.");
}

static status run(const args *a, error *err)
{
    if (args_operand_count(a) == 2)
        return ask(a, &(question){"mute", {"kind", "value"}, options, .show = show_change}, err);
    if (args_operand_count(a) == 1 || args_flag(a, "remove"))
        return fail(err, ERR_USAGE, "mute takes `word WORD`, `source NAME` or `alert NUMBER`");
    return ask(a, &(question){"mutes", .show = show_list, .lines = "mutes"}, err);
}

const verb verb_mute = {
    .name = "mute",
    .group = GROUP_FOLLOW,
    .operands = "[word WORD | source NAME | alert NUMBER]",
    .operands_max = 2,
    .summary = "Silence a word, a source or one alert, or list what is muted",
    .details =
        "A muted word raises no alert, and a muted source's stories are no evidence of change. Both are\n"
        "still learned. Earlier alerts are hidden, not removed.",
    .example = "sensewire mute source 'Daily Horoscope'",
    .options = {options, options_dir, options_json},
    .run = run,
};
