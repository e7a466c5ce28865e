#include "base/memory.h"
#include "base/record.h"
#include "base/scan.h"
#include "cli/ask.h"
#include "cli/output/page.h"

#include <inttypes.h>
#include <stdio.h>

enum { TERM_COLUMNS = 30, INDENT = 4 };

static const option options[] = {
    {"since", OPTION_TEXT, "DATE",
     .help = "from this year, month or day (default: the stream's last 30 days)"},
    {"until", OPTION_TEXT, "DATE", .help = "up to the end of this one"},
    {"review", OPTION_CHOICE, "open|kept|dismissed",
     .help = "only those that you have yet to review, or have"},
    {"limit", OPTION_INTEGER, "N", "20", "the most to show", 1, .max = INT32_MAX},
    {0}};

static void show_sparkline(json_object *sparkline)
{
    static const char *const bars[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    int64_t most = 1, steps = COUNT_OF(bars) - 1;
    for (size_t i = 0; i < record_count(sparkline, "stories"); i++)
        most = MAX(most, json_object_get_int64(record_item(sparkline, "stories", i)));
    for (size_t i = 0; i < record_count(sparkline, "stories"); i++)
        fputs(bars[(json_object_get_int64(record_item(sparkline, "stories", i)) * steps + most - 1) / most],
              stdout);
}

static void show_trend(json_object *trend)
{
    int columns = page_text(STYLE_BOLD, record_text(trend, "term"));
    page_repeat(STYLE_PLAIN, " ", MAX(TERM_COLUMNS - columns, 1));
    show_sparkline(json_object_object_get(trend, "sparkline"));
    page_printf(STYLE_DIM, "  %.2f  %.*s", record_number(trend, "score"),
                SPAN_ARGS(record_text(trend, "cause")));
    page_count("\n  ", record_integer(trend, "stories"), "story", "stories");
    page_printf(STYLE_DIM, " by %.*s; first used %.*s%s%s%.*s", SPAN_ARGS(page_date(trend, "time")),
                SPAN_ARGS(page_date(trend, "first")), record_flag(trend, "alerted") ? "; alerted" : "",
                record_text(trend, "review").size ? "; " : "", SPAN_ARGS(record_text(trend, "review")));
    putchar('\n');
    if (json_object_object_get(trend, "best"))
        page_example(json_object_object_get(trend, "best"), INDENT);
    putchar('\n');
}

static void show(json_object *answer)
{
    size_t count = record_count(answer, "trends");
    for (size_t i = 0; i < count; i++)
        show_trend(record_item(answer, "trends", i));
    if (record_integer(answer, "total") == 0)
        puts("No trends match. They are found in dated text, as each period of it ends.");
    else if ((int64_t)count < record_integer(answer, "total"))
        printf("%zu of %" PRId64 " trends; --limit shows more.\n", count, record_integer(answer, "total"));
}

static void show_review(json_object *answer)
{
    span review = record_text(answer, "review");
    page_text(STYLE_BOLD, record_text(answer, "word"));
    printf(" is %s\n", review.size ? review.data : "open for review");
}

static status run(const args *a, error *err)
{
    static const char *const reviews[] = {"kept", "dismissed", "open"};
    size_t count = args_operand_count(a);
    if (count == 0)
        return ask(a, &(question){"trends", {0}, options, show, "trends", .csv = true, .paged = true}, err);
    int action = span_among(span_of(args_operands(a)[0]), "keep dismiss reopen");
    if (action < 0 || count == 1)
        return fail(err, ERR_USAGE,
                    "trends takes `keep TERM...`, `dismiss TERM...`, `reopen TERM...` or nothing");
    for (size_t i = 1; i < count; i++) {
        json_object *params = json_object_new_object();
        record_set_text(params, "word", span_of(args_operands(a)[i]));
        record_set_text(params, "as", span_of(reviews[action]));
        TRY(ask_with(a, &(question){"review", .show = show_review}, params, err));
    }
    return OK;
}

const verb verb_trends = {
    .name = "trends",
    .group = GROUP_START,
    .operands = "[keep|dismiss|reopen TERM...]",
    .operands_max = SIZE_MAX,
    .summary = "Rank a period's new terms and senses, each with the sentence that best explains it",
    .details = "The surest of them are also alerts. `--review kept --csv` exports those that you have kept.",
    .example = "sensewire trends --since 2020-03 --until 2020-03",
    .options = {options, options_csv, options_dir, options_json},
    .run = run,
};
