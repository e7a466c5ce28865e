#include "cli/help/completion.h"
#include "cli/help/manual.h"
#include "cli/options/args.h"

static const option options[] = {{"format", OPTION_CHOICE, "markdown|man|bash|zsh", "markdown",
                                  .help = "the reference, or a shell's completion"},
                                 {0}};

static status run(const args *a, error *err)
{
    (void)err;
    static void (*const writers[])(FILE *) = {manual_as_markdown, manual_as_man_page, completion_for_bash,
                                              completion_for_zsh};
    writers[args_choice(a, "format")](stdout);
    return OK;
}

const verb verb_manual = {
    .name = "manual",
    .group = GROUP_MAINTAIN,
    .operands = "",
    .summary = "Print the reference for every verb, or shell completion",
    .example = "source <(sensewire manual --format bash)",
    .options = {options},
    .run = run,
};
