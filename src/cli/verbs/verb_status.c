#include "base/memory.h"
#include "base/record.h"
#include "cli/options/engine_options.h"
#include "cli/output/terminal.h"
#include "engine/report.h"
#include "serve/client/subscriber.h"
#include "serve/wire/endpoint.h"

#define TIMEOUT_S 10.0

static const option options[] = {{"all", OPTION_FLAG, .help = "show every counter, even those at zero"}, {0}};

/* For people, these come first and always, and the counters of what was dropped follow unless they are zero.
 */
static const char *const headlines[] = {"documents", "duplicates", "rejected", "tokens", "vocabulary",
                                        "atoms",     "events",     "alerts",   "time",   "snapshot",
                                        "published", "digest",     "running"};
static const char *const signs[] = {
    "pending_bytes",       "pending_documents",  "replaying",         "late_documents",     "dates_mended",
    "stories_forgotten",   "stories_set_aside",  "other_language",    "future_dates",       "terms_evicted",
    "pairs_evicted",       "steps_refused",      "stories_thinned",   "journal_lost_bytes", "disk_failures",
    "checkpoints_damaged", "connections_denied", "nats_messages_lost"};

static status ask_engine(address to, json_object **out, error *err)
{
    subscriber *s;
    to.timeout_s = TIMEOUT_S;
    TRY(subscriber_new(&to, NULL, &s, err));
    status st = subscriber_status(s, out, err);
    subscriber_free(s);
    return st;
}

static void print_row(const char *name, json_object *value)
{
    print_text(stdout, span_of(name));
    printf("%*s", MAX(24 - (int)strlen(name), 1), "");
    print_text(stdout, value ? record_value_text(value) : span_of("none"));
    putchar('\n');
}

static void describe(json_object *counters)
{
    for (size_t i = 0; i < COUNT_OF(headlines); i++)
        print_row(headlines[i], json_object_object_get(counters, headlines[i]));
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (json_object_get_boolean(json_object_object_get(counters, signs[i])))
            print_row(signs[i], json_object_object_get(counters, signs[i]));
    for (size_t i = 0; i < record_count(counters, "troubles"); i++)
        print_row("trouble", json_object_object_get(record_item(counters, "troubles", i), "message"));
    if (!record_integer(counters, "documents") && !record_integer(counters, "snapshot"))
        printf("\nNothing is learned yet. Give it text with `sensewire %s FILE`.\n",
               record_flag(counters, "running") ? "send" : "learn");
}

static void list_all(json_object *counters)
{
    json_object_iter field;
    json_object_object_foreachC(counters, field)
    {
        print_row(field.key, field.val);
    }
}

static status run(const args *a, error *err)
{
    address to = address_of(a);
    json_object *counters;
    TRY(to.endpoint || folder_is_served(to.dir) ? ask_engine(to, &counters, err)
                                                : report_load(to.dir, &counters, err));
    if (args_flag(a, "json"))
        print_json(counters);
    else if (args_flag(a, "all"))
        list_all(counters);
    else
        describe(counters);
    json_object_put(counters);
    return OK;
}

const verb verb_status = {
    .name = "status",
    .group = GROUP_MAINTAIN,
    .operands = "",
    .summary = "Show totals since the data folder was made",
    .details = "The digest is a hash of all that was learned, as of the last snapshot or checkpoint.",
    .example = "sensewire status --dir news --json",
    .options = {options_dir, options_connect, options, options_json},
    .run = run,
};
