#include "base/record.h"
#include "cli/delivery.h"
#include "cli/options/broker_options.h"
#include "cli/options/engine_options.h"
#include "cli/output/terminal.h"
#include "cli/signals.h"

#include <inttypes.h>

static const option options[] = {
    {"flush", OPTION_FLAG, .help = "also wait for a snapshot that holds it all"},
    {"timeout", OPTION_NUMBER, "SECONDS", "30",
     "give up on an engine that is out of reach, or cannot write, for so long; 0 never does", 0, 1e9, true},
    {0}};

static void summarise(const args *a, uint64_t acknowledged, uint64_t refused, uint64_t snapshot_number)
{
    if (args_flag(a, "json")) {
        json_object *line = json_object_new_object();
        record_set_integer(line, "acknowledged", (int64_t)acknowledged);
        record_set_integer(line, "rejected", (int64_t)refused);
        if (args_flag(a, "flush"))
            record_set_integer(line, "snapshot", (int64_t)snapshot_number);
        print_json(line);
        json_object_put(line);
        return;
    }
    printf("The %s has acknowledged %" PRIu64 " document%s.\n", args_given(a, "nats") ? "stream" : "engine",
           acknowledged, acknowledged == 1 ? "" : "s");
    if (snapshot_number)
        printf("Snapshot %" PRIu64 " holds them.\n", snapshot_number);
}

static status run(const args *a, error *err)
{
    delivery d = {.stage = "sending", .stop = signals_catch()};
    TRY(input_options_read(a, &d.input, err));
    address to = address_of(a);
    to.timeout_s = args_number(a, "timeout");
    to.stop = d.stop;
    if (args_given(a, "nats") && args_flag(a, "flush"))
        return fail(err, ERR_USAGE, "--flush needs an engine, and --nats reaches only the stream");
    destination target;
    TRY(destination_open(a, &to, NULL, &target, err));
    if (target.engine)
        note_absent_engine(&to);

    uint64_t snapshot_number = 0;
    status st = deliver_files(a, &d, &target, err);
    if (st == OK && args_flag(a, "flush"))
        st = producer_flush(target.engine, &snapshot_number, err);
    producer_stats sent = destination_get_stats(&target);
    destination_close(&target);
    if (st != OK && sent.acknowledged)
        print_notice("%" PRIu64 " documents were acknowledged; sending them again counts nothing twice",
                     sent.acknowledged);
    TRY(st);
    summarise(a, sent.acknowledged, d.refused + sent.refused, snapshot_number);
    return delivery_outcome(d.refused + sent.refused, err);
}

const verb verb_send = {
    .name = "send",
    .group = GROUP_INPUT,
    .operands = "FILE...",
    .operands_min = 1,
    .operands_max = SIZE_MAX,
    .summary = "Send files to a running engine, and wait until they are safe in its journal",
    .details =
        "A FILE of - is stdin. If the engine restarts meanwhile, what it had not acknowledged is sent again.",
    .example = "sensewire send --dir news --flush today.jsonl",
    .options = {options_dir, options_connect, options_broker, options, options_input, options_json},
    .run = run,
};
