#include "drift/company.h"

#include "base/memory.h"

enum { ASSOCIATES = 11, USES_MAX = 48, PRIOR_USES = 3 };

/* It leans to 0 when the uses are few. */
static float mean_cosine(const space *s, const trail *t, const float *direction, int32_t since_day)
{
    uint32_t count = MIN(t->count - trail_find_day(t, since_day), USES_MAX);
    trail latest = {t->items + t->count - count, .count = count};
    cloud c;
    cloud_fill(&c, s, &latest);
    float sum[SPACE_DIMENSIONS];
    cloud_sum_between(&c, 0, count, sum);
    return space_dot(sum, direction) / (float)(count + PRIOR_USES);
}

float company_kept(const dossiers *files, const space *s, uint32_t term, const float *then, const float *now,
                   int32_t since_day)
{
    ranked items[ASSOCIATES];
    ranking associates = {items, ASSOCIATES, 0};
    space_find_nearest(s, then, &associates);
    float sum = 0;
    for (const ranked *a = items; a < items + associates.count; a++)
        if (a->id != term && files->terms[a->id] && files->terms[a->id]->trail.count > 0)
            sum += mean_cosine(s, &files->terms[a->id]->trail, now, since_day);
    return sum / (ASSOCIATES - 1); /* As a rule, the term itself was among them. */
}
