#include "base/budget.h"
#include "base/clock.h"
#include "base/record.h"
#include "cli/alert_options.h"
#include "cli/delivery.h"
#include "cli/engine_options.h"
#include "cli/learn_vectors.h"
#include "cli/signals.h"
#include "cli/terminal.h"
#include "engine/report.h"
#include "wire/endpoint.h"

#include <inttypes.h>

static status start(const engine_config *config, engine **out, error *err)
{
    status st = engine_start(config, out, err);
    if (st == ERR_BUSY && folder_is_served(config->dir))
        return fail(err, ERR_BUSY, "an engine is serving %s; give it the text with `sensewire send`",
                    config->dir);
    return st;
}

static status feed(const args *a, delivery *d, engine *e, error *err)
{
    address to = engine_address(e);
    producer *p;
    TRY(producer_new(&to, &p, err));
    d->input.memory_bytes = budget_bytes(engine_settings(e)->memory_bytes, SHARE_QUEUES) / 3;
    status st = deliver_files(a, d, &(destination){.engine = p}, err);
    producer_free(p);
    return st;
}

static void describe(json_object *before, json_object *after, double spent_s)
{
    int64_t documents = record_integer(after, "documents"), tokens = record_integer(after, "tokens");
    int64_t duplicates = record_integer(after, "duplicates") - record_integer(before, "duplicates");
    printf("Learned %" PRId64 " documents (%" PRId64 " tokens) in %.1f s, and left out %" PRId64
           " duplicates.\n",
           documents - record_integer(before, "documents"), tokens - record_integer(before, "tokens"),
           spent_s, duplicates);
    if (record_integer(after, "snapshot"))
        printf("Snapshot %" PRId64 " holds %" PRId64 " documents, %" PRId64 " terms and %" PRId64 " atoms.\n",
               record_integer(after, "snapshot"), documents, record_integer(after, "vocabulary"),
               record_integer(after, "atoms"));
}

static status summarise(const args *a, json_object *before, double spent_s, error *err)
{
    json_object *after;
    TRY(report_load(args_text(a, "dir"), &after, err));
    if (args_flag(a, "json"))
        print_json(after);
    else
        describe(before, after, spent_s);
    json_object_put(after);
    return OK;
}

static status run(const args *a, error *err)
{
    if (args_given(a, "vectors"))
        return learn_vectors(a, err);
    if (!args_operand_count(a))
        return fail(err, ERR_USAGE, "learn needs FILE...");
    double began_s = clock_steady_s();
    engine_config config;
    delivery d = {.stage = "learning", .stop = signals_catch()};
    TRY(engine_config_of(a, &config, err));
    TRY(input_options_read(a, &d.input, err));
    d.input.spill_folder = config.dir;
    TRY(input_check_paths(args_operands(a), args_operand_count(a), &d.input, err));

    engine *e;
    TRY(start(&config, &e, err));
    json_object *before = engine_status(e);
    status feeding = feed(a, &d, e, err);
    if (*d.stop)
        print_notice("saving what was read");
    status st = engine_stop(e, err);
    if (st == OK && (feeding == OK || feeding == ERR_STOPPED))
        st = summarise(a, before, clock_steady_s() - began_s, err);
    json_object_put(before);
    TRY(st);
    if (feeding == ERR_STOPPED)
        return fail(err, ERR_STOPPED,
                    "stopped early; the same command finishes the job, and counts nothing twice");
    return feeding == OK ? delivery_outcome(d.refused, err) : feeding;
}

const verb verb_learn = {
    .name = "learn",
    .group = GROUP_LEARN,
    .operands = "FILE...",
    .operands_max = SIZE_MAX,
    .summary = "Learn from files or folders, going on from what the data folder holds",
    .details = "A FILE of - is stdin. Text that the folder has already learned is not counted again, so an\n"
               "interrupted run can simply be repeated.",
    .example = "sensewire learn --dir news archive.jsonl.xz",
    .options = {options_dir, options_workers, options_engine, options_alerts, options_input, options_vectors,
                options_json},
    .run = run,
};
