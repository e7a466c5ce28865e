#include "cli/run_to_end.h"

#include "base/memory.h"
#include "base/record.h"
#include "cli/progress.h"
#include "cli/terminal.h"

#define GLANCE_S 0.2

status run_to_end(engine *e, const atomic_bool *stop, error *err)
{
    progress shown = {0};
    uint64_t total = 0;
    engine_finish(e);
    while (!*stop && !engine_await_end(e, GLANCE_S)) {
        json_object *now = engine_status(e);
        uint64_t left = (uint64_t)record_integer(now, "pending_documents");
        total = MAX(total, left);
        progress_show(&shown, record_flag(now, "replaying") ? "replaying" : "learning", total - left,
                      total - left, total);
        json_object_put(now);
    }
    progress_clear(&shown);
    if (*stop)
        print_notice("saving what was read");
    return engine_stop(e, err);
}
