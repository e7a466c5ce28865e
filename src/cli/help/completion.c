#include "cli/help/completion.h"

#include "cli/help/help.h"
#include "cli/options/args.h"

#include <string.h>

/* Going by what help calls the value or the operands. */
static bool names_paths(const char *label)
{
    return strstr(label, "FILE") || strstr(label, "DIR") || strstr(label, "FOLDER");
}

static void put_choices(FILE *out, const option *o)
{
    for (const char *c = o->value; *c; c++)
        fputc(*c == '|' ? ' ' : *c, out);
}

static void put_bash_value(FILE *out, const option *o)
{
    fprintf(out, "        --%s) ", o->name);
    if (o->type == OPTION_CHOICE) {
        fputs("words='", out);
        put_choices(out, o);
        fputs("' ", out);
    } else if (names_paths(o->value)) {
        fputs("paths=1 ", out);
    }
    fputs(";;\n", out);
}

static void put_bash_verb(FILE *out, const verb *v)
{
    fprintf(out, "    %s)\n        case $previous in\n", v->name);
    const option *o;
    for (size_t n = 0; (o = verb_option(v, n)); n++)
        if (o->type != OPTION_FLAG)
            put_bash_value(out, o);
    fputs("        *) if [[ $current == -* ]]; then words='", out);
    for (size_t n = 0; (o = verb_option(v, n)); n++)
        fprintf(out, "%s--%s", n ? " " : "", o->name);
    fprintf(out, "'; %sfi ;;\n        esac ;;\n", names_paths(v->operands) ? "else paths=1; " : "");
}

void completion_for_bash(FILE *out)
{
    fputs("# shellcheck shell=bash\n_sensewire() {\n"
          "    local current=$2 previous=$3 verb=${COMP_WORDS[1]} words='' paths=''\n"
          "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
          "    ((COMP_CWORD == 1)) && verb=help\n"
          "    case $verb in\n    help) words='",
          out);
    for (verb_topic group = 0; group < GROUP_COUNT; group++)
        for (const verb *const *v = verbs; *v; v++)
            if ((*v)->group == group)
                fprintf(out, "%s ", (*v)->name);
    fputs("--help --version' ;;\n", out);
    for (const verb *const *v = verbs; *v; v++)
        put_bash_verb(out, *v);
    fputs("    esac\n"
          "    [[ $paths ]] && compopt -o default\n"
          "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n"
          "}\ncomplete -o nosort -F _sensewire sensewire\n",
          out);
}

/* For a description inside single quotes. */
static void put_zsh_text(FILE *out, const char *text)
{
    for (; *text; text++)
        if (*text == '\'')
            fputs("'\\''", out);
        else
            fprintf(out, strchr("[]:\\", *text) ? "\\%c" : "%c", *text);
}

static void put_zsh_option(FILE *out, const option *o)
{
    fprintf(out, " \\\n        '%s--%s%s[", o->type == OPTION_TEXT ? "*" : "", o->name,
            o->type == OPTION_FLAG ? "" : "=");
    put_zsh_text(out, o->help);
    fputc(']', out);
    if (o->type == OPTION_CHOICE) {
        fprintf(out, ":%s:(", o->name);
        put_choices(out, o);
        fputc(')', out);
    } else if (o->type != OPTION_FLAG) {
        fprintf(out, ":%s:%s", o->name, names_paths(o->value) ? "_files" : " ");
    }
    fputc('\'', out);
}

static void put_zsh_group(FILE *out, verb_topic group)
{
    fputs("    verbs=(\n", out);
    for (const verb *const *v = verbs; *v; v++) {
        if ((*v)->group != group)
            continue;
        fprintf(out, "        '%s:", (*v)->name);
        put_zsh_text(out, (*v)->summary);
        fputs("'\n", out);
    }
    fprintf(out, "    )\n    _describe -V -t verbs-%d '%s' verbs && result=0\n", group,
            help_group_titles[group]);
}

void completion_for_zsh(FILE *out)
{
    fputs("#compdef sensewire\n\nif ((CURRENT == 2)); then\n    local -a verbs\n    local result=1\n", out);
    for (verb_topic group = 0; group < GROUP_COUNT; group++)
        put_zsh_group(out, group);
    fputs("    return result\nfi\n"
          "shift words\n((CURRENT--))\ncase $words[1] in\n",
          out);
    for (const verb *const *v = verbs; *v; v++) {
        fprintf(out, "%s)\n    _arguments -S", (*v)->name);
        const option *o;
        for (size_t n = 0; (o = verb_option(*v, n)); n++)
            put_zsh_option(out, o);
        if ((*v)->operands_max)
            fprintf(out, " \\\n        '*:operand:%s'", names_paths((*v)->operands) ? "_files" : " ");
        fputs(" ;;\n", out);
    }
    fputs("esac\n", out);
}
