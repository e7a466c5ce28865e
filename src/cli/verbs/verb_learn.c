#include "base/clock.h"
#include "base/record.h"
#include "cli/delivery.h"
#include "cli/learn_vectors.h"
#include "cli/options/alert_options.h"
#include "cli/options/engine_options.h"
#include "cli/output/terminal.h"
#include "cli/run_to_end.h"
#include "cli/signals.h"
#include "engine/report.h"
#include "serve/wire/endpoint.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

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
    status st = deliver_files(a, d, &(destination){.engine = p}, err);
    producer_free(p);
    return st;
}

static bool has_pipe(const args *a)
{
    for (size_t i = 0; i < args_operand_count(a); i++) {
        struct stat file;
        const char *path = args_operands(a)[i];
        int code = strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &file) : stat(path, &file);
        if (code == 0 && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode))
            return true;
    }
    return false;
}

static int64_t growth(json_object *before, json_object *after, const char *counter)
{
    return record_integer(after, counter) - record_integer(before, counter);
}

static void print_count(const char *lead, int64_t count, const char *noun)
{
    printf("%s%" PRId64 " %s%s", lead, count, noun, count == 1 ? "" : "s");
}

static void describe(json_object *before, json_object *after, double spent_s)
{
    print_count("Learned ", growth(before, after, "documents"), "document");
    print_count(" (", growth(before, after, "tokens"), "token");
    printf(") in %.1f s", spent_s);
    print_count(", and left out ", growth(before, after, "duplicates"), "duplicate");
    if (growth(before, after, "other_language"))
        printf(" and %" PRId64 " in another language", growth(before, after, "other_language"));
    puts(".");
    if (growth(before, after, "dates_mended")) {
        print_count("Mended ", growth(before, after, "dates_mended"), "date");
        puts(".");
    }
    if (growth(before, after, "future_dates")) {
        print_count("Kept ", growth(before, after, "future_dates"), "document");
        puts(" undated, for being dated in the future. Learn them again with the right dates to mend that.");
    }
    if (growth(before, after, "late_documents") > 0) {
        print_count("", record_integer(after, "late_documents"), "document");
        puts(" came too late to be tested for new language. `sensewire rebuild` tests them.");
    }
    if (!record_integer(after, "snapshot"))
        return;
    printf("Snapshot %" PRId64, record_integer(after, "snapshot"));
    print_count(" holds ", record_integer(after, "documents"), "document");
    print_count(", ", record_integer(after, "vocabulary"), "term");
    print_count(" and ", record_integer(after, "atoms"), "atom");
    puts(".");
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
    delivery d = {.stage = "archiving", .stop = signals_catch()};
    TRY(engine_config_of(a, &config, err));
    config.webhook = webhook_config_of(a);
    TRY(input_options_read(a, &d.input, err));
    d.input.spill_folder = config.dir;
    TRY(input_check_paths(args_operands(a), args_operand_count(a), &d.input, err));
    config.input_may_not_end = has_pipe(a);

    engine *e;
    TRY(start(&config, &e, err));
    json_object *before = engine_status(e);
    status feeding = feed(a, &d, e, err);
    status st = run_to_end(e, d.stop, err);
    if (feeding == OK && *d.stop)
        feeding = ERR_STOPPED;
    if (st == OK && (feeding == OK || feeding == ERR_STOPPED))
        st = summarise(a, before, clock_steady_s() - began_s, err);
    if (st == OK && feeding == OK)
        print_account(args_flag(a, "json") ? stderr : stdout, &d.account);
    json_object_put(before);
    TRY(st);
    if (feeding == ERR_STOPPED)
        return fail(err, ERR_STOPPED,
                    "stopped early; the same command finishes the job, and counts nothing twice");
    return feeding == OK ? delivery_outcome(d.refused, err) : feeding;
}

const verb verb_learn = {
    .name = "learn",
    .group = GROUP_START,
    .operands = "FILE...",
    .operands_max = SIZE_MAX,
    .summary = "Learn from files or folders, going on from what the data folder holds",
    .details = "A FILE of - is stdin. Text that the folder has already learned is not counted again, so an\n"
               "interrupted run can simply be repeated.",
    .example = "sensewire learn --dir news archive.jsonl.xz",
    .options = {options_dir, options_workers, options_engine, options_alerts, options_webhook, options_input,
                options_vectors, options_json},
    .run = run,
};
