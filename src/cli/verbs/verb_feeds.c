#include "base/record.h"
#include "cli/options/args.h"
#include "cli/output/terminal.h"
#include "input/feeds/feed_report.h"

#include <inttypes.h>

static void print_remark(json_object *feed, const char *count_name, const char *label, const char *text_name)
{
    int64_t count = record_integer(feed, count_name);
    if (count == 0)
        return;
    printf("%9s%s: %" PRId64 "%s", "", label, count, text_name ? "; last: " : "");
    if (text_name)
        print_text(stdout, record_text(feed, text_name));
    putchar('\n');
}

static void print_feed(json_object *feed)
{
    printf("%-7.*s %7" PRId64 "  %-20.*s  %-20.*s  ", SPAN_ARGS(record_text(feed, "state")),
           record_integer(feed, "items"), SPAN_ARGS(record_text(feed, "last_item")),
           SPAN_ARGS(record_text(feed, "next_poll")));
    print_text(stdout, record_text(feed, "url"));
    putchar('\n');
    if (record_text(feed, "moved_to").size) {
        printf("%9smoved to ", "");
        print_text(stdout, record_text(feed, "moved_to"));
        putchar('\n');
    }
    print_remark(feed, "failures", "failed polls in a row", "error");
    print_remark(feed, "waiting", "items on their way to the engine", NULL);
    print_remark(feed, "refused", "unusable items in the feed", NULL);
    print_remark(feed, "unreadable_dates", "unreadable dates in the feed", NULL);
    print_remark(feed, "articles_missed", "items taken without their article", "article_error");
}

static status run(const args *a, error *err)
{
    json_object *health, *feed;
    TRY(feed_report(args_text(a, "dir"), &health, err));
    bool json = args_flag(a, "json");
    if (record_count(health, "feeds") == 0)
        print_notice("no feeds were polled in %s; start with `sensewire serve --feeds FILE`",
                     args_text(a, "dir"));
    else if (!json)
        printf("%-7s %7s  %-20s  %-20s  %s\n", "state", "items", "last new item", "next poll", "feed");
    for (size_t i = 0; (feed = record_item(health, "feeds", i)); i++)
        (json ? print_json : print_feed)(feed);
    json_object_put(health);
    return OK;
}

const verb verb_feeds = {
    .name = "feeds",
    .group = GROUP_INPUT,
    .operands = "",
    .summary = "Show the health of each feed that `serve --feeds` polls",
    .details = "A feed is new until its first poll, and quiet after 14 days without a new item. It is\n"
               "stopped while nothing polls it, and gone once its server has answered 410.",
    .example = "sensewire feeds",
    .options = {options_dir, options_json},
    .run = run,
};
