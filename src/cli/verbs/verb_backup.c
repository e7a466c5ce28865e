#include "cli/databases.h"
#include "cli/options/args.h"
#include "cli/output/terminal.h"
#include "engine/maintenance/maintenance.h"

static void tell_fault(void *context, const char *part, const char *about, const error *fault)
{
    (void)context, (void)part, (void)about;
    if (fault)
        print_notice("%s", fault->message);
}

static status run(const args *a, error *err)
{
    const char *to = args_operands(a)[0];
    TRY(maintenance_backup(args_text(a, "dir"), to, folder_databases, err));
    TRY(maintenance_check(to, &(check_options){folder_databases, tell_fault, NULL}, err));
    print_notice("%s is a checked copy; to restore it, use it as --dir", to);
    return OK;
}

const verb verb_backup = {
    .name = "backup",
    .group = GROUP_MAINTAIN,
    .operands = "NEW_DIR",
    .operands_min = 1,
    .operands_max = 1,
    .summary = "Copy the data folder consistently, even while an engine runs",
    .details = "The copy holds every document that was acknowledged before the command began.",
    .example = "sensewire backup --dir news /backups/news-monday",
    .options = {options_dir},
    .run = run,
};
