#include "serve/query/time_step.h"

#include "base/memory.h"
#include "base/scan.h"

static const char names[] = "day week month quarter year all";

time_step time_step_read(params *p, time_step fallback)
{
    return (time_step)params_choice(p, "period", names, (int)fallback);
}

span time_step_name(time_step step)
{
    span rest = span_of(names), name = span_split(&rest, ' ');
    for (time_step at = STEP_DAY; at < step; at++)
        name = span_split(&rest, ' ');
    return name;
}

static period_kind unit_of(time_step step)
{
    return (period_kind)MIN(step, STEP_MONTH);
}

static int32_t units_in(time_step step)
{
    return step == STEP_YEAR ? 12 : step == STEP_QUARTER ? 3 : 1;
}

int32_t time_step_row(time_step step, int64_t time_s)
{
    if (step == STEP_ALL)
        return 0;
    int32_t period = period_of(unit_of(step), time_s), units = units_in(step);
    return period == PERIOD_NONE ? period : period / units - (period % units < 0);
}

time_range time_step_range(time_step step, int32_t row)
{
    if (step == STEP_ALL || row == PERIOD_NONE)
        return (time_range){TIME_NONE, step == STEP_ALL ? TIME_MAX : TIME_NONE};
    return (time_range){period_start(unit_of(step), row * units_in(step)),
                        period_start(unit_of(step), (row + 1) * units_in(step)) - 1};
}
