#include "base/record.h"
#include "cli/ask.h"
#include "cli/output/alert_page.h"
#include "meaning/drift/cause.h"

#include <inttypes.h>
#include <stdio.h>

enum { FEW_ALERTS = 3, ALL_QUOTES = 3 };

static const option options[] = {
    {"since", OPTION_TEXT, "DATE", .help = "raised from this year, month or day"},
    {"until", OPTION_TEXT, "DATE", .help = "up to the end of this one"},
    {"word", OPTION_TEXT, "WORD", .help = "only those about this word"},
    {"cause", OPTION_CHOICE, CAUSE_NAMES, .help = "only those with this cause"},
    {"watched", OPTION_FLAG, .help = "only those about watched words"},
    {"muted", OPTION_FLAG, .help = "include the muted ones"},
    {"order", OPTION_CHOICE, "score|newest", "score", .help = "which come first"},
    {"limit", OPTION_INTEGER, "N", NULL, "the most to show (default: all)", .min = 1, .max = INT32_MAX},
    {0}};

static void show(json_object *answer)
{
    size_t count = record_count(answer, "alerts");
    int64_t total = record_integer(answer, "total"), hidden = record_integer(answer, "hidden");
    for (size_t i = 0; i < count; i++) {
        alert_page_show(record_item(answer, "alerts", i), count <= FEW_ALERTS ? ALL_QUOTES : 1);
        putchar('\n');
    }
    if (total == 0 && hidden == 0)
        puts("No alerts match. Alerts are raised on dated text, as each period of it ends.\n"
             "`sensewire trends` lists the candidates that are less sure.");
    else if ((int64_t)count < total)
        printf("%zu of %" PRId64 " alerts.\n", count, total);
    if (hidden > 0)
        printf("%" PRId64 " muted; --muted shows %s.\n", hidden, hidden == 1 ? "it" : "them");
}

static status run(const args *a, error *err)
{
    return ask(a, &(question){"alerts", .options = options, .show = show, .lines = "alerts"}, err);
}

const verb verb_alerts = {
    .name = "alerts",
    .group = GROUP_FOLLOW,
    .operands = "",
    .summary = "List the new terms and senses that are worth your time, with their evidence",
    .example = "sensewire alerts --since 2020-03 --limit 10",
    .options = {options, options_dir, options_json},
    .run = run,
};
