#include "cli/output/alert_page.h"

#include "base/memory.h"
#include "base/record.h"
#include "base/scan.h"
#include "cli/output/page.h"

#include <inttypes.h>
#include <stdio.h>

enum { INDENT = 4 };

static void show_quotes(json_object *alert, const char *name, size_t limit)
{
    for (size_t i = 0; i < MIN(record_count(alert, name), limit); i++) {
        if (i == 0) {
            page_printf(STYLE_DIM, "  %s", name);
            putchar('\n');
        }
        page_example(record_item(alert, name, i), INDENT);
    }
}

static void show_mutes(json_object *alert)
{
    for (size_t i = 0; i < record_count(alert, "hidden_by"); i++) {
        json_object *mute = record_item(alert, "hidden_by", i);
        page_printf(STYLE_DIM, "  hidden by the mute of %.*s %.*s", SPAN_ARGS(record_text(mute, "kind")),
                    SPAN_ARGS(record_text(mute, "value")));
        putchar('\n');
    }
}

void alert_page_show(json_object *alert, size_t limit)
{
    page_list(STYLE_BOLD, alert, "words");
    page_printf(STYLE_DIM, "  %.*s  %.*s  score %.2f  alert %" PRId64 "%s%s",
                SPAN_ARGS(page_date(alert, "time")), SPAN_ARGS(record_text(alert, "cause")),
                record_number(alert, "score"), record_integer(alert, "seq"),
                record_flag(alert, "watched") ? "  watched" : "",
                record_flag(alert, "backfilled") ? "  backfilled" : "");
    fputs("\n  ", stdout);
    page_text(STYLE_PLAIN, record_text(alert, "summary"));
    putchar('\n');
    show_mutes(alert);
    if (limit > 1 && json_object_object_get(alert, "first_use")) {
        page_printf(STYLE_DIM, "  first use");
        putchar('\n');
        page_example(json_object_object_get(alert, "first_use"), INDENT);
    }
    show_quotes(alert, "before", span_is(record_text(alert, "cause"), "new_term") ? 0 : limit);
    show_quotes(alert, "after", limit);
}
