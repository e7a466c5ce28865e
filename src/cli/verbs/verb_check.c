#include "base/record.h"
#include "cli/databases.h"
#include "cli/options/args.h"
#include "cli/output/terminal.h"
#include "engine/maintenance/maintenance.h"

static void tell_json(void *context, const char *part, const char *about, const error *fault)
{
    (void)context;
    json_object *line = json_object_new_object();
    record_set_text(line, "part", span_of(part));
    record_set_flag(line, "ok", !fault);
    record_set_text(line, "about", span_of(fault ? fault->message : about));
    print_json(line);
    json_object_put(line);
}

static void tell_person(void *context, const char *part, const char *about, const error *fault)
{
    (void)context;
    printf("%-7s%-13s", fault ? "FAULT" : "ok", part);
    print_text(stdout, span_of(fault ? fault->message : about));
    putchar('\n');
}

static status run(const args *a, error *err)
{
    check_options by = {folder_databases, args_flag(a, "json") ? tell_json : tell_person, NULL};
    return maintenance_check(args_text(a, "dir"), &by, err);
}

const verb verb_check = {
    .name = "check",
    .group = GROUP_MAINTAIN,
    .operands = "",
    .summary = "Verify every file of the data folder",
    .details =
        "It changes nothing, and an engine may be running. The next `learn` or `serve` mends a damaged\n"
        "checkpoint or snapshot from the journal.",
    .example = "sensewire check --dir news",
    .options = {options_dir, options_json},
    .run = run,
};
