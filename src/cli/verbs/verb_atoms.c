#include "base/record.h"
#include "cli/ask.h"
#include "cli/output/page.h"

#include <math.h>
#include <stdio.h>

enum { WORD_COLUMNS = 24, BAR_COLUMNS = 30 };

static const option options[] = {
    {"id", OPTION_INTEGER, "ID", NULL, "one atom, with the probability of each of its words", .min = 1,
     .max = 1e15},
    {"meta", OPTION_INTEGER, "N", NULL, "only the atoms under this meta-atom", .min = 1, .max = UINT16_MAX},
    {"limit", OPTION_INTEGER, "N", NULL, "how many; by default all, or 10 for a word", .min = 1,
     .max = UINT16_MAX},
    {0}};
static const option options_groups[] = {{"groups", OPTION_FLAG, .help = "list the meta-atoms instead"}, {0}};

static void show_meta(json_object *atom)
{
    if (record_integer(atom, "meta"))
        page_printf(STYLE_DIM, "meta-atom %lld ", (long long)record_integer(atom, "meta"));
    else
        page_text(STYLE_DIM, span_of("under no meta-atom"));
    for (size_t i = 0; i < record_count(atom, "meta_words"); i++)
        page_printf(STYLE_BOLD, " %s", record_value_text(record_item(atom, "meta_words", i)).data);
    putchar('\n');
}

static void show_line(json_object *atom, int used_columns)
{
    used_columns += page_printf(STYLE_DIM, "%7lld  ", (long long)record_integer(atom, "id"));
    if (record_flag(atom, "junk"))
        used_columns += page_text(STYLE_DIM, span_of("(no clear subject) "));
    page_words(atom, used_columns);
}

static void show_grouped(json_object *answer)
{
    for (size_t i = 0; i < record_count(answer, "atoms"); i++) {
        json_object *atom = record_item(answer, "atoms", i);
        if (i == 0 ||
            record_integer(atom, "meta") != record_integer(record_item(answer, "atoms", i - 1), "meta")) {
            fputs(i ? "\n" : "", stdout);
            show_meta(atom);
        }
        show_line(atom, 0);
    }
}

static void show_near(json_object *answer)
{
    page_text(STYLE_DIM, span_of("weight cosine   atom"));
    putchar('\n');
    for (size_t i = 0; i < record_count(answer, "atoms"); i++) {
        json_object *atom = record_item(answer, "atoms", i);
        double weight = record_number(atom, "weight");
        int used = weight > 0 ? printf("%6.2f", weight) : printf("%6s", "");
        show_line(atom, used + printf("%7.2f", record_number(atom, "similarity")));
    }
}

static void show_one(json_object *answer)
{
    json_object *atom = record_item(answer, "atoms", 0);
    page_printf(STYLE_BOLD, "atom %lld", (long long)record_integer(atom, "id"));
    page_printf(STYLE_DIM, "  in the codes of %lld words", (long long)record_integer(atom, "terms"));
    if (record_integer(atom, "succeeds"))
        page_printf(STYLE_DIM, ", succeeds atom %lld", (long long)record_integer(atom, "succeeds"));
    page_text(STYLE_DIM, span_of(record_flag(atom, "junk") ? ", no clear subject" : ""));
    putchar('\n');
    show_meta(atom);
    printf("\n%*s\n", WORD_COLUMNS + 8, "Pr[word | atom]");
    double highest = 0;
    for (size_t i = 0; i < record_count(atom, "words"); i++)
        highest = fmax(highest, json_object_get_double(record_item(atom, "probabilities", i)));
    for (size_t i = 0; i < record_count(atom, "words"); i++) {
        double probability = json_object_get_double(record_item(atom, "probabilities", i));
        page_cell(STYLE_PLAIN, record_value_text(record_item(atom, "words", i)), WORD_COLUMNS);
        printf("%7.3f%%  ", 100 * probability);
        page_repeat(STYLE_SERIES, "█", highest > 0 ? (int)lround(BAR_COLUMNS * probability / highest) : 0);
        putchar('\n');
    }
}

static void show_groups(json_object *answer)
{
    page_text(STYLE_DIM, span_of("meta  atoms"));
    putchar('\n');
    for (size_t i = 0; i < record_count(answer, "meta_atoms"); i++) {
        json_object *meta = record_item(answer, "meta_atoms", i);
        page_words(meta, page_printf(STYLE_DIM, "%4lld%7zu  ", (long long)record_integer(meta, "meta"),
                                     record_count(meta, "atoms")));
    }
}

static status run(const args *a, error *err)
{
    bool searching = args_operand_count(a) > 0;
    question asked = {"atoms",
                      {"word"},
                      options,
                      args_given(a, "id") ? show_one
                      : searching         ? show_near
                                          : show_grouped,
                      .lines = "atoms"};
    if (!args_flag(a, "groups"))
        return ask(a, &asked, err);
    if (searching || args_given(a, "id") || args_given(a, "meta") || args_given(a, "limit"))
        return fail(err, ERR_USAGE,
                    "--groups lists every meta-atom, so it takes no word, --id, --meta or --limit");
    return ask(a, &(question){"meta_atoms", .show = show_groups, .lines = "meta_atoms"}, err);
}

const verb verb_atoms = {
    .name = "atoms",
    .group = GROUP_SENSES,
    .operands = "[WORD]",
    .operands_max = 1,
    .summary = "Browse the atoms of discourse, or find those near a word",
    .details = "An atom is a subject that the text keeps returning to. Meta-atoms group them.",
    .example = "sensewire atoms spring",
    .options = {options, options_groups, options_dir, options_json},
    .run = run,
};
