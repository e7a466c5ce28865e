#include "cli/upgrading.h"

#include "cli/options/engine_options.h"
#include "cli/output/terminal.h"
#include "cli/run_to_end.h"
#include "engine/maintenance/upgrade.h"
#include "keep/store/folder.h"

static bool has_option(const verb *v, const char *name)
{
    const option *o;
    for (size_t n = 0; (o = verb_option(v, n)) && strcmp(o->name, name) != 0;)
        n++;
    return o != NULL;
}

static bool is_given(const verb *v, const args *a, const char *name)
{
    return has_option(v, name) && args_given(a, name);
}

/* Signals are left to end the process, as the verb may want them so, and any moment is safe. */
static status upgrade(const char *dir, const verb *v, const args *a, error *err)
{
    bool has_workers = is_given(v, a, "workers");
    engine_config config = {.dir = dir,
                            .workers = has_workers ? workers_of(a) : workers_available(),
                            .workers_are_chosen = has_workers,
                            .alerts.alerts_per_month = ALERTS_PER_MONTH_USUAL,
                            .upgrades = true,
                            .skips_damage = has_option(v, "skip-damage") && args_flag(a, "skip-damage"),
                            .warn = print_notice};
    static const atomic_bool never_stop;
    engine *e;
    TRY(upgrade_begin(dir, err));
    print_notice("upgrading %s, once: its stories are indexed and learned again", dir);
    TRY(engine_start(&config, &e, err));
    TRY(run_to_end(e, &never_stop, err));
    return upgrade_end(dir, err);
}

status upgrade_if_outdated(const verb *v, const args *a, error *err)
{
    if (!has_option(v, "dir") || is_given(v, a, "connect"))
        return OK;
    const char *dir = args_text(a, "dir");
    if (!dir || !folder_is_outdated(dir))
        return OK;
    status st = upgrade(dir, v, a, err);
    if (st != OK)
        error_place(err, "cannot upgrade %s from version 0.1", dir);
    return st;
}
