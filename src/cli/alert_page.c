#include "cli/alert_page.h"

#include "base/memory.h"
#include "base/record.h"
#include "cli/page.h"

#include <inttypes.h>
#include <stdio.h>

enum { INDENT = 4 };

static void show_list(style look, json_object *alert, const char *name)
{
    for (size_t i = 0; i < record_count(alert, name); i++) {
        fputs(i ? ", " : "", stdout);
        page_text(look, record_value_text(record_item(alert, name, i)));
    }
}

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

void alert_page_show(json_object *alert, size_t limit)
{
    show_list(STYLE_BOLD, alert, "words");
    page_printf(
        STYLE_DIM, "  %.*s  %.*s  score %.2f  alert %" PRId64 "%s%s", SPAN_ARGS(page_date(alert, "time")),
        SPAN_ARGS(record_text(alert, "cause")), record_number(alert, "score"), record_integer(alert, "seq"),
        record_flag(alert, "watched") ? "  watched" : "", record_flag(alert, "muted") ? "  muted" : "");
    fputs("\n  ", stdout);
    page_text(STYLE_PLAIN, record_text(alert, "summary"));
    putchar('\n');
    if (limit > 0 && record_count(alert, "related")) {
        page_printf(STYLE_DIM, "  with ");
        show_list(STYLE_PLAIN, alert, "related");
        putchar('\n');
    }
    show_quotes(alert, "before", limit);
    show_quotes(alert, "after", limit);
}
