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

/* Signals are left to end the process, as the verb may want them so, and any moment is safe. */
static status upgrade(const char *dir, unsigned workers, bool skips_damage, error *err)
{
    engine_config config = {.dir = dir,
                            .workers = workers,
                            .alerts.alerts_per_month = ALERTS_PER_MONTH_USUAL,
                            .upgrades = true,
                            .skips_damage = skips_damage,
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
    if (!has_option(v, "dir") || (has_option(v, "connect") && args_given(a, "connect")))
        return OK;
    const char *dir = args_text(a, "dir");
    if (!dir || !folder_is_outdated(dir))
        return OK;
    status st = upgrade(dir, has_option(v, "workers") ? workers_of(a) : workers_available(),
                        has_option(v, "skip-damage") && args_flag(a, "skip-damage"), err);
    if (st != OK)
        error_place(err, "cannot upgrade %s from version 0.1", dir);
    return st;
}
