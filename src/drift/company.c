#include "drift/company.h"

#include "base/memory.h"

enum { ASSOCIATES = 11, USES_MAX = 48, PRIOR_USES = 3 };

/* It leans to 0 when the uses are few. */
static float mean_cosine(const space *s, const trail *t, const float *direction, int32_t since_day)
{
    uint32_t count = MIN(t->count - trail_find_day(t, since_day), USES_MAX);
    float sum = 0, point[SPACE_DIMENSIONS];
    for (uint32_t i = t->count - count; i < t->count; i++) {
        space_embed(s, &t->items[i], point);
        sum += space_dot(point, direction);
    }
    return sum / (float)(count + PRIOR_USES);
}

float company_kept(const dossiers *files, const space *s, uint32_t term, const float *then, const float *now,
                   int32_t since_day)
{
    ranked items[ASSOCIATES];
    ranking associates = {items, ASSOCIATES, 0};
    space_find_nearest(s, then, &associates);
    float sum = 0;
    for (const ranked *a = items; a < items + associates.count; a++)
        sum += a->id != term && files->terms[a->id]
                   ? mean_cosine(s, &files->terms[a->id]->trail, now, since_day)
                   : 0;
    return sum / (ASSOCIATES - 1); /* As a rule, the term itself was among them. */
}
