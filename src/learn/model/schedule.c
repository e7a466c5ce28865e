#include "learn/model/schedule.h"

#include "base/memory.h"

/* A common term has a long row, so its step costs most, and a sure vector, so the step changes least. The
 * share of fresh counts that makes a term due is halfway between these two at this total, of about 1,000
 * uses. */
static const float RARE_FRESH_SHARE = 0.3f, COMMON_FRESH_SHARE = 0.7f, MIDDLING_TOTAL = 20000;
static const float STALENESS_MAX = 1.3f;

static float fresh_share(float total)
{
    return RARE_FRESH_SHARE + (COMMON_FRESH_SHARE - RARE_FRESH_SHARE) * total / (total + MIDDLING_TOTAL);
}

schedule schedule_copy(const schedule *s)
{
    return (schedule){s->count, COPY(s->fresh, s->count), COPY(s->staleness, s->count)};
}

void schedule_free(schedule *s)
{
    free(s->fresh);
    free(s->staleness);
    *s = (schedule){0};
}

void schedule_grow(schedule *s, uint32_t count)
{
    RESIZE(s->fresh, count);
    RESIZE(s->staleness, count);
    for (; s->count < count; s->count++) {
        s->fresh[s->count] = 0;
        s->staleness[s->count] = STALENESS_MAX;
    }
}

void schedule_renumber(schedule *s, const renumbering *change)
{
    renumber_items(change, s->fresh, sizeof *s->fresh);
    renumber_items(change, s->staleness, sizeof *s->staleness);
    s->count = change->new_count;
}

size_t schedule_take(schedule *s, const float *totals, float renewed, uint32_t *list)
{
    size_t due = 0;
    for (uint32_t term = 0; term < s->count; term++) {
        s->staleness[term] += renewed;
        if (s->fresh[term] > fresh_share(totals[term]) * totals[term] ||
            s->staleness[term] >= STALENESS_MAX) {
            s->fresh[term] = s->staleness[term] = 0;
            list[due++] = term;
        }
    }
    return due;
}

void schedule_save(const schedule *s, sink *out)
{
    PUT_ARRAY(out, s->fresh, s->count);
    PUT_ARRAY(out, s->staleness, s->count);
}

void schedule_load(schedule *s, uint32_t count, source *in)
{
    schedule_grow(s, count);
    GET_ARRAY(in, s->fresh, count);
    GET_ARRAY(in, s->staleness, count);
}
