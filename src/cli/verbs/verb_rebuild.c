#include "base/record.h"
#include "cli/ask.h"
#include "cli/options/alert_options.h"
#include "cli/options/engine_options.h"
#include "cli/output/terminal.h"
#include "cli/run_to_end.h"
#include "cli/signals.h"
#include "engine/report.h"

#include <inttypes.h>

static status summarise(const args *a, error *err)
{
    json_object *counters;
    TRY(report_load(args_text(a, "dir"), &counters, err));
    if (args_flag(a, "json"))
        print_json(counters);
    else
        printf("Learned %" PRId64 " documents again, in order of date. The folder has %" PRId64 " alerts.\n",
               record_integer(counters, "snapshot_documents"), record_integer(counters, "alerts"));
    json_object_put(counters);
    return OK;
}

static status run(const args *a, error *err)
{
    engine_config config;
    TRY(engine_config_of(a, &config, err));
    TRY(engine_check_settings(&config, err));
    json_object *params = json_object_new_object(), *answer;
    record_set_integer(params, "wait", 0);
    status st = ask_query(a, &(question){.query = "rebuild"}, params, &answer, err);
    json_object_put(params);
    json_object_put(answer);
    TRY(st);
    TRY(run_pending_work(&config, signals_catch(), err));
    return summarise(a, err);
}

const verb verb_rebuild = {
    .name = "rebuild",
    .group = GROUP_MAINTAIN,
    .operands = "",
    .summary = "Learn everything again from the archive, in order of date",
    .details =
        "Queries keep answering meanwhile. Names, senses, the watchlist, mutes and the numbers of events\n"
        "stay. If an engine is serving the folder, it does the work, with its own options.",
    .example = "sensewire rebuild --dir news",
    .options = {options_dir, options_workers, options_engine, options_alerts, options_json},
    .run = run,
};
