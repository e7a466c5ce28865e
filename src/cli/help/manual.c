#include "cli/help/manual.h"

#include "base/memory.h"
#include "cli/help/help.h"
#include "cli/options/args.h"

#include <ctype.h>
#include <string.h>

/* Backquotes mark what is typed. */
typedef struct {
    const char *title, *text, *example;
} section;

static const section sections[] = {
    {"Options",
     "Options may come before or after operands, as `--name VALUE` or `--name=VALUE`, and `--` ends them.\n"
     "They are never abbreviated. A size is a number with K, M, G or T, in powers of 1024. Every verb takes\n"
     "`--help` and `--config FILE`, and `sensewire --version` prints the version.",
     NULL},
    {"Settings",
     "An option that is listed with a variable is a setting. A flag beats the variable, which beats the\n"
     "settings file, which beats the default. An empty variable counts as unset. A setting that takes no\n"
     "value as a flag takes true or false, yes or no, on or off, or 1 or 0.",
     NULL},
    {"The settings file",
     "A file is read only if `--config` or `SENSEWIRE_CONFIG` names it. Each line is `NAME = VALUE`, where\n"
     "the name is the option's. One file serves every verb: a verb passes over the settings of others, and\n"
     "refuses an unknown name. A `#` at the start of a line or after a space begins a comment, unless the\n"
     "value is in quotes. `~/` is the home folder, and other relative paths start from the working folder.\n"
     "The file is UTF-8, or UTF-16 with a byte-order mark, with any line ends and lines of up to 16 KiB.",
     "dir = ~/news\nmemory = 2G  # The whole process.\nfeeds = world.opml\nfeeds = business.txt\nfull-text = "
     "yes"},
    {"Exit status",
     "0 means done, 1 that the verb failed or some input was refused, and 2 wrong usage. Data goes to "
     "stdout\n"
     "and all else to stderr.",
     NULL},
};

static const option *listed_option(const verb *v, size_t n)
{
    const option *o = verb_option(v, n);
    return o && !option_is_everywhere(o) ? o : NULL;
}

static void put_roff(FILE *out, const char *text)
{
    bool bold = false;
    for (const char *c = text; *c; c++) {
        if ((c == text || c[-1] == '\n') && (*c == '.' || *c == ' '))
            fputs("\\&", out);
        if (*c == '`')
            fputs((bold = !bold) ? "\\fB" : "\\fR", out);
        else if (strchr("\\-'~", *c))
            fputs(*c == '\\' ? "\\e" : *c == '-' ? "\\-" : *c == '~' ? "\\(ti" : "\\(aq", out);
        else
            fputc(*c, out);
    }
}

static void put_roff_line(FILE *out, const char *before, const char *text)
{
    fputs(before, out);
    put_roff(out, text);
    fputc('\n', out);
}

static void put_roff_example(FILE *out, const char *text)
{
    put_roff_line(out, ".PP\n.RS 4\n.EX\n", text);
    fputs(".EE\n.RE\n", out);
}

static void put_roff_option(FILE *out, const option *o)
{
    fputs(".TP\n\\fB\\-\\-", out);
    put_roff(out, o->name);
    put_roff_line(out, o->value ? "\\fR " : "\\fR", o->value ? o->value : "");
    put_roff_line(out, "", o->help);
    if (o->fallback)
        put_roff_line(out, ".br\nDefault: ", o->fallback);
    if (o->setting)
        put_roff_line(out, ".br\nVariable: ", option_variable(o).text);
}

static void put_roff_verb(FILE *out, const verb *v)
{
    fprintf(out, ".SS %s", v->name);
    put_roff_line(out, *v->operands ? " " : "", v->operands);
    put_roff_line(out, "", v->summary);
    if (v->details)
        put_roff_line(out, ".PP\n", v->details);
    put_roff_example(out, v->example);
    const option *o;
    for (size_t n = 0; (o = listed_option(v, n)); n++)
        put_roff_option(out, o);
}

void manual_as_man_page(FILE *out)
{
    fputs(".TH SENSEWIRE 1 \"\" \"Sensewire " SENSEWIRE_VERSION "\" \"User Commands\"\n"
          ".SH NAME\nsensewire \\- learn word senses from a stream of news\n"
          ".SH SYNOPSIS\n\\fBsensewire\\fR \\fIVERB\\fR [\\fIOPTION\\fR]... [\\fIOPERAND\\fR]...\n"
          ".SH DESCRIPTION\n" HELP_PURPOSE "\n",
          out);
    for (const section *s = sections; s < sections + COUNT_OF(sections); s++) {
        fprintf(out, ".SS %s\n", s->title);
        put_roff_line(out, "", s->text);
        if (s->example)
            put_roff_example(out, s->example);
    }
    for (verb_topic group = 0; group < GROUP_COUNT; group++) {
        fputs(".SH VERBS: ", out);
        for (const char *c = help_group_titles[group]; *c; c++)
            fputc(toupper(*c), out);
        fputc('\n', out);
        for (const verb *const *v = verbs; *v; v++)
            if ((*v)->group == group)
                put_roff_verb(out, *v);
    }
}

static void put_cell(FILE *out, const char *text)
{
    for (; *text; text++)
        fprintf(out, *text == '|' ? "\\%c" : "%c", *text);
}

static void put_markdown_option(FILE *out, const option *o)
{
    fprintf(out, "| `--%s%s", o->name, o->value ? " " : "");
    put_cell(out, o->value ? o->value : "");
    fputs("` | ", out);
    put_cell(out, o->help);
    fprintf(out, " | %s | ", o->fallback ? o->fallback : "");
    if (o->setting)
        fprintf(out, "`%s` ", option_variable(o).text);
    fputs("|\n", out);
}

static void put_markdown_verb(FILE *out, const verb *v)
{
    fprintf(out, "\n### %s\n\n`sensewire %s [OPTION]...%s%s`\n\n%s.\n", v->name, v->name,
            *v->operands ? " " : "", v->operands, v->summary);
    if (v->details)
        fprintf(out, "%s\n", v->details);
    fprintf(out, "\n```sh\n%s\n```\n", v->example);
    if (listed_option(v, 0))
        fputs("\n| Option | Meaning | Default | Variable |\n|---|---|---|---|\n", out);
    const option *o;
    for (size_t n = 0; (o = listed_option(v, n)); n++)
        put_markdown_option(out, o);
}

void manual_as_markdown(FILE *out)
{
    fputs("<!-- Written by `cmake --build build --target docs`, from the tables in src/cli. -->\n\n"
          "# Command line\n\n| Group | Verb | Does |\n|---|---|---|\n",
          out);
    for (verb_topic group = 0; group < GROUP_COUNT; group++)
        for (const verb *const *v = verbs; *v; v++)
            if ((*v)->group == group)
                fprintf(out, "| %s | [%s](#%s) | %s |\n", help_group_titles[group], (*v)->name, (*v)->name,
                        (*v)->summary);
    for (const section *s = sections; s < sections + COUNT_OF(sections); s++) {
        fprintf(out, "\n## %s\n\n%s\n", s->title, s->text);
        if (s->example)
            fprintf(out, "\n```ini\n%s\n```\n", s->example);
    }
    fputs("\n## Verbs\n", out);
    for (const verb *const *v = verbs; *v; v++)
        put_markdown_verb(out, *v);
}
