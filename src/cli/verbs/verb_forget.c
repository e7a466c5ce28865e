#include "base/record.h"
#include "cli/ask.h"
#include "cli/options/alert_options.h"
#include "cli/options/engine_options.h"
#include "cli/output/terminal.h"
#include "cli/run_to_end.h"
#include "cli/signals.h"
#include "engine/report.h"

#include <inttypes.h>

static const option options[] = {{"yes", OPTION_FLAG, .help = "do not ask first"}, {0}};

static const char *stories_noun(int64_t count)
{
    return count == 1 ? "story" : "stories";
}

static void show(json_object *answer)
{
    int64_t count = record_integer(answer, "stories");
    if (count)
        printf("Forgot %" PRId64 " %s.\n", count, stories_noun(count));
    else
        puts("No story matches, so nothing is forgotten.");
}

static const question asked = {.query = "forget", .options = options_stories, .show = show};

static status send_query(const args *a, bool is_sure, json_object **answer, error *err)
{
    json_object *params = ask_params(a, &asked);
    record_set_flag(params, "yes", is_sure);
    record_set_integer(params, "wait", 0);
    status st = ask_query(a, &asked, params, answer, err);
    json_object_put(params);
    return st;
}

static status confirm(const args *a, error *err)
{
    json_object *answer;
    TRY(send_query(a, false, &answer, err));
    int64_t count = record_integer(answer, "stories");
    json_object_put(answer);
    if (count == 0)
        return OK;
    fprintf(stderr, "This removes %" PRId64 " %s for good.", count, stories_noun(count));
    if (args_flag(a, "yes")) {
        fputc('\n', stderr);
        return OK;
    }
    char reply[16] = "";
    fputs(" Go on? [y/N] ", stderr);
    if (!fgets(reply, sizeof reply, stdin))
        fputc('\n', stderr);
    reply[strcspn(reply, " \r\n")] = '\0';
    return strcasecmp(reply, "y") == 0 || strcasecmp(reply, "yes") == 0
               ? OK
               : fail(err, ERR_STOPPED, "nothing is forgotten; --yes answers for you");
}

/* What a killed engine left in the journal must reach the archive to be counted. */
static status catch_up(const engine_config *config, error *err)
{
    static const atomic_bool never_stop;
    json_object *counters;
    TRY(report_load(config->dir, &counters, err));
    bool is_behind = record_integer(counters, "pending_bytes") > 0;
    json_object_put(counters);
    return is_behind ? run_pending_work(config, &never_stop, err) : OK;
}

static status run(const args *a, error *err)
{
    engine_config config;
    json_object *answer;
    TRY(engine_config_of(a, &config, err));
    TRY(engine_check_settings(&config, err));
    TRY(catch_up(&config, err));
    TRY(confirm(a, err));
    TRY(send_query(a, true, &answer, err));
    status st = record_flag(answer, "forgotten") ? run_pending_work(&config, signals_catch(), err) : OK;
    json_object_object_del(answer, "started");
    if (st == OK)
        ask_print(a, &asked, answer);
    json_object_put(answer);
    return st;
}

const verb verb_forget = {
    .name = "forget",
    .group = GROUP_MAINTAIN,
    .operands = "",
    .summary = "Remove a source or a span of dates from the data folder",
    .details = "The stories leave the archive, the journal and the events that quote them, and the rest is\n"
               "learned again without them. It says how many there are, and asks first. Backups keep them.",
    .example = "sensewire forget --source 'Daily Horoscope'",
    .options = {options, options_stories, options_dir, options_workers, options_engine, options_alerts,
                options_json},
    .run = run,
};
