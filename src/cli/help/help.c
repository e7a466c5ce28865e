#include "cli/help/help.h"

#include "base/memory.h"
#include "cli/options/args.h"

enum { HELP_COLUMN = 28 };

const char *const help_group_titles[GROUP_COUNT] = {
    [GROUP_START] = "Start here",         [GROUP_INPUT] = "Get text in",
    [GROUP_CORPUS] = "Count and compare", [GROUP_SENSES] = "Study and correct senses",
    [GROUP_FOLLOW] = "Follow change",     [GROUP_MAINTAIN] = "Maintain",
};

void help_overview(FILE *out)
{
    fputs(HELP_PURPOSE "\n\nUsage: sensewire VERB [OPTION]...\n", out);
    for (verb_topic group = 0; group < GROUP_COUNT; group++) {
        fprintf(out, "\n%s:\n", help_group_titles[group]);
        for (const verb *const *v = verbs; *v; v++)
            if ((*v)->group == group)
                fprintf(out, "  %-11s %s\n", (*v)->name, (*v)->summary);
    }
    fputs("\n`sensewire VERB --help` lists a verb's options, with an example.\n", out);
}

void help_verb(FILE *out, const verb *v)
{
    fprintf(out, "Usage: sensewire %s [OPTION]...%s%s\n\n%s\n", v->name, *v->operands ? " " : "", v->operands,
            v->summary);
    if (v->details)
        fprintf(out, "\n%s\n", v->details);
    fputs("\nOptions:\n", out);
    const option *o;
    for (size_t n = 0; (o = verb_option(v, n)); n++) {
        int width = fprintf(out, "  --%s %s", o->name, o->value ? o->value : "");
        fprintf(out, "%*s%s", MAX(HELP_COLUMN - width, 2), "", o->help);
        if (o->fallback)
            fprintf(out, " (default: %s)", o->fallback);
        fputc('\n', out);
    }
    fprintf(out, "\nExample:\n  %s\n", v->example);
}
