#include "base/memory.h"
#include "base/record.h"
#include "cli/ask.h"
#include "cli/output/page.h"
#include "cli/output/story_page.h"

#include <inttypes.h>
#include <stdio.h>

enum { DATE_COLUMNS = 10, SOURCE_COLUMNS = 12, GAP = 2 };

static const option options[] = {
    {"sense", OPTION_TEXT, "ID", .help = "only the uses in this sense, or in `none`"},
    {"collocate", OPTION_TEXT, "WORD", .help = "only those with this word within --left and --right"},
    {"left", OPTION_INTEGER, "N", "4", "how many words before the match it may stand", 0, .max = 10},
    {"right", OPTION_INTEGER, "N", "4", "how many after it", 0, .max = 10},
    {"undated", OPTION_FLAG, .help = "only the stories that have no date"},
    {"sort", OPTION_CHOICE, "date|newest|left|right|random", "date", .help = "the order of the lines"},
    {"seed", OPTION_INTEGER, "N", "0", "chooses the random order", 0, .max = UINT32_MAX},
    {"offset", OPTION_INTEGER, "N", "0", "skip so many lines", 0, .max = 1e15},
    {0}};
static const option options_output[] = {
    {"limit", OPTION_INTEGER, "N", "50", "the most lines to print", 1, .max = 1e15},
    {"all", OPTION_FLAG, .help = "print every line"},
    {"sentences", OPTION_FLAG, .help = "print sentences with their links, not aligned lines"},
    {"story", OPTION_INTEGER, "N", NULL, "print the whole story of line N", 1, .max = 1e15},
    {0}};

typedef struct {
    int64_t number; /* Of the last line. */
    int number_columns, match_columns;
    bool as_sentences;
} listing;

static status show_line(void *context, json_object *use, error *err)
{
    (void)err;
    listing *l = context;
    int used = page_printf(STYLE_DIM, "%*" PRId64 "  ", l->number_columns, ++l->number);
    if (l->as_sentences) {
        page_text(STYLE_BOLD, record_text(use, "title"));
        page_printf(STYLE_DIM, "  %s", record_text(use, "sense").data);
        putchar('\n');
        page_example(use, used);
        return OK;
    }
    span date = page_date(use, "time");
    page_cell(STYLE_DIM, date.size ? date : span_of("undated"), DATE_COLUMNS + 1);
    page_cell(STYLE_DIM, record_text(use, "source"), SOURCE_COLUMNS);
    printf("%*s", GAP, "");
    int room = page_columns() - used - (DATE_COLUMNS + 1 + SOURCE_COLUMNS + GAP);
    page_concordance_line(use, MAX(room - l->match_columns, room / 2) / 2, room);
    return OK;
}

static void show_summary(json_object *answer)
{
    int64_t total = record_integer(answer, "total"), next = record_integer(answer, "next");
    if (!total) {
        page_printf(STYLE_PLAIN, "No use of \"%s\" was found.", record_text(answer, "query").data);
        putchar('\n');
        return;
    }
    putchar('\n');
    page_count("", total, "use", "uses");
    page_count(" in ", record_integer(answer, "stories"), "story", "stories");
    if (next)
        page_printf(STYLE_DIM, ". --offset %" PRId64 " goes on, and --all prints all", next);
    page_printf(STYLE_DIM, ". --story N opens line N.");
    putchar('\n');
}

static status open_story(const args *a, const question *asked, json_object *params, error *err)
{
    int64_t number = args_integer(a, "story");
    record_set_integer(params, "offset", number - 1);
    record_set_integer(params, "limit", 1);
    json_object *answer;
    status st = ask_query(a, asked, params, &answer, err);
    json_object *use = record_item(answer, "uses", 0);
    if (st == OK && !use)
        st = fail(err, ERR_NOT_FOUND, "there is no line %" PRId64 "; there are %" PRId64, number,
                  record_integer(answer, "total"));
    if (st == OK)
        st = story_page_show(a, record_text(use, "story"), record_text(answer, "query"), err);
    json_object_put(answer);
    json_object_put(params);
    return st;
}

static status run(const args *a, error *err)
{
    if (args_flag(a, "all") && args_given(a, "limit"))
        return fail(err, ERR_USAGE, "choose one of --all and --limit");
    if (args_given(a, "story") && args_flag(a, "csv"))
        return fail(err, ERR_USAGE, "choose one of --story and --csv");
    listing lines = {args_integer(a, "offset"), .match_columns = page_width(span_of(args_operands(a)[0])),
                     .as_sentences = args_flag(a, "sentences")};
    int64_t last = args_flag(a, "all") ? 999999 : lines.number + args_integer(a, "limit");
    lines.number_columns = snprintf(NULL, 0, "%" PRId64, last);
    const question asked = {
        "search",        {"query"},   options,       show_summary,          "uses",
        .filters = true, .csv = true, .paged = true, .show_row = show_line, .row_context = &lines};
    json_object *params = ask_params(a, &asked);
    record_set_flag(params, "untagged", ask_is_for_people(a, &asked) && !lines.as_sentences);
    if (args_given(a, "story"))
        return open_story(a, &asked, params, err);
    if (!args_flag(a, "all"))
        record_set_integer(params, "limit", args_integer(a, "limit"));
    return ask_with(a, &asked, params, err);
}

const verb verb_search = {
    .name = "search",
    .group = GROUP_START,
    .operands = "QUERY",
    .operands_min = 1,
    .operands_max = 1,
    .summary = "List the uses of any word or phrase, each in its context",
    .details =
        "A query is up to 8 words, in any case, with or without hyphens. A final * matches any ending.",
    .example = "sensewire search 'deep state' --since 2017 --sort left",
    .options = {options_filter, options, options_output, options_csv, options_dir, options_json},
    .run = run,
};
