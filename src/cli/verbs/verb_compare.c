#include "base/record.h"
#include "base/scan.h"
#include "cli/ask.h"
#include "cli/output/page.h"

#include <stdio.h>

enum { SIDES = 2, INDENT = 4 };

static const option options[] = {
    {"examples", OPTION_INTEGER, "N", "2", "sentences for each sense and side", .min = 0, .max = 50}, {0}};
static const option options_groups[] = {
    {"groups", OPTION_TEXT, "A,B", .help = "compare these two groups of sources, not two dates"}, {0}};
static const char *const side_fields[SIDES] = {"before", "after"};

static json_object *side_of(json_object *record, size_t place)
{
    return json_object_object_get(record, side_fields[place]);
}

static bool has(json_object *record, const char *name)
{
    return json_object_object_get(record, name) != NULL;
}

static bool is_by_groups(json_object *answer)
{
    return has(side_of(answer, 0), "group");
}

static span side_name(json_object *answer, size_t place)
{
    return is_by_groups(answer) ? record_text(side_of(answer, place), "group") : span_of(side_fields[place]);
}

/* About three digits, and no exponent. */
static int decimals_for(double value)
{
    return value >= 100 ? 0 : value >= 10 ? 1 : value >= 0.1 || value == 0 ? 2 : 4;
}

static void show_figure(json_object *record, const char *name, const char *unit)
{
    int decimals = decimals_for(record_number(record, name));
    printf("%.*f %s", decimals, record_number(record, name), unit);
    if (has(record, "low") && has(record, "high"))
        page_printf(STYLE_DIM, " (%.*f to %.*f)", decimals, record_number(record, "low"), decimals,
                    record_number(record, "high"));
}

static void show_verdict(json_object *answer, json_object *test, bool is_higher_after)
{
    if (!record_flag(test, "clear"))
        page_text(STYLE_DIM, span_of(is_by_groups(answer) ? "  no clear difference" : "  no clear change"));
    else if (is_by_groups(answer))
        page_printf(STYLE_BOLD, "  more in %.*s", SPAN_ARGS(side_name(answer, is_higher_after)));
    else
        page_text(STYLE_BOLD, span_of(is_higher_after ? "  ▲ rose" : "  ▼ fell"));
    if (has(test, "p"))
        page_printf(STYLE_DIM, ", p %s %.3g", record_number(test, "p") > 0.001 ? "=" : "≤",
                    record_number(test, "p"));
    putchar('\n');
}

static void show_side(json_object *answer, size_t place)
{
    json_object *side = side_of(answer, place);
    fputs("  ", stdout);
    page_text(STYLE_BOLD, side_name(answer, place));
    if (!is_by_groups(answer))
        printf("  %.*s to %.*s", SPAN_ARGS(page_date(side, "since")), SPAN_ARGS(page_date(side, "until")));
    page_counts(side);
    if (has(side, "per_million")) {
        printf("\n%*s", INDENT, "");
        show_figure(side, "per_million", "per million tokens");
    }
    putchar('\n');
    if (record_count(side, "words"))
        page_words(side, page_printf(STYLE_DIM, "%*smore often beside: ", INDENT, ""));
    if (has(side, "note"))
        printf("%*s", INDENT, "");
    page_note(side);
}

static void show_rate(json_object *answer)
{
    json_object *test = json_object_object_get(answer, "rate");
    if (!has(test, "p"))
        return;
    fputs("  rate", stdout);
    if (has(test, "ratio")) {
        fputs("  ", stdout);
        show_figure(test, "ratio", "times");
    }
    show_verdict(answer, test,
                 record_number(side_of(answer, 1), "per_million") >
                     record_number(side_of(answer, 0), "per_million"));
}

/* Those of a sense, or of the whole answer. Returns how many. */
static size_t show_examples(json_object *answer, json_object *record)
{
    size_t shown = 0;
    for (size_t i = 0; i < SIDES; i++) {
        json_object *side = side_of(record, i);
        for (size_t n = 0; n < record_count(side, "examples"); n++, shown++) {
            if (n == 0 && page_printf(STYLE_PLAIN, "  %.*s", SPAN_ARGS(side_name(answer, i))))
                putchar('\n');
            page_example(record_item(side, "examples", n), INDENT);
        }
    }
    return shown;
}

static void show_shares(json_object *answer, json_object *sense)
{
    putchar('\n');
    for (size_t i = 0; i < SIDES; i++) {
        const char *then = i ? "  " : is_by_groups(answer) ? " | " : " → ";
        if (has(side_of(sense, i), "share"))
            printf("%3.0f%%%s", 100 * record_number(side_of(sense, i), "share"), then);
        else
            printf("   ?%s", then);
    }
    page_sense(STYLE_BOLD, sense);
    show_verdict(answer, sense, record_number(sense, "change") > 0);
}

static void show(json_object *answer)
{
    page_text(STYLE_BOLD, record_text(answer, "word"));
    putchar('\n');
    page_note(answer);
    for (size_t i = 0; i < SIDES; i++)
        show_side(answer, i);
    show_rate(answer);
    size_t examples = 0;
    for (size_t i = 0; i < record_count(answer, "senses"); i++) {
        json_object *sense = record_item(answer, "senses", i);
        if (has(answer, "asked") && !span_equal(record_text(answer, "asked"), record_text(sense, "id")))
            continue;
        show_shares(answer, sense);
        examples += show_examples(answer, sense);
    }
    if (!examples) {
        putchar('\n');
        show_examples(answer, answer);
    }
}

static status run(const args *a, error *err)
{
    const question asked = {"compare",  {"word", "before", "after"}, options, show, .filters = true,
                            .csv = true};
    json_object *params = ask_params(a, &asked), *groups = record_add_list(params, "groups");
    for (size_t n = 0; args_nth(a, "groups", n); n++)
        for (span rest = span_of(args_nth(a, "groups", n)); rest.size;)
            json_object_array_add(groups, record_new_text(span_trim(span_split(&rest, ','))));
    return ask_with(a, &asked, params, err);
}

const verb verb_compare = {
    .name = "compare",
    .group = GROUP_CORPUS,
    .operands = "QUERY [DATE DATE]",
    .operands_min = 1,
    .operands_max = 3,
    .summary = "Show how a word or phrase differs between two dates, or two groups of sources",
    .details =
        "It compares the rate, the senses' shares and the collocates. A date is a year, a month or a day.\n"
        "Intervals are 95%, and p is from a permutation test over stories.",
    .example = "sensewire compare wall --groups left,right --since 2017",
    .options = {options_groups, options_filter, options, options_csv, options_dir, options_json},
    .run = run,
};
