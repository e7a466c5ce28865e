/* Three steps alternate, as in k-means, from a few starting dates:
 *   1. Score each use along (mean of the recent members) - (mean of all earlier uses), leaving the use itself
 *      out of either mean, so that a handful of uses cannot vouch for themselves.
 *   2. Choose the threshold on that score which best parts recent from earlier uses (Dunning's G test).
 *   3. Choose the date which best parts members from the others.
 * The search makes G too hopeful, so the bar for it is set from streams with shuffled dates, not from a
 * table.
 */
#include "drift/cluster.h"

#include "base/memory.h"

#include <math.h>

enum { MEMBERS_MIN = 3, STEPS = 3, FIRST_WINDOW = 8, WINDOW_GROWTH = 3 };
#define EVIDENCE_TO_GO_ON 3.f

cloud cloud_new(size_t dimensions)
{
    return (cloud){.dimensions = dimensions, .vectors = NEW(float, CLUSTER_USES_MAX *dimensions)};
}

void cloud_free(cloud *c)
{
    free(c->vectors);
    *c = (cloud){0};
}

void cloud_fill(cloud *c, const space *s, const trail *t)
{
    c->trail = t;
    for (size_t i = 0; i < t->count; i++)
        space_embed(s, &t->items[i], c->vectors + i * c->dimensions);
}

static float x_log_x(uint32_t x)
{
    return x > 1 ? (float)x * logf((float)x) : 0;
}

static float log_likelihood(portion t)
{
    return x_log_x(t.in) + x_log_x(t.all - t.in) - x_log_x(t.all);
}

float portion_evidence(portion high, portion low)
{
    if ((uint64_t)high.in * low.all <= (uint64_t)low.in * high.all)
        return 0;
    return log_likelihood(high) + log_likelihood(low) -
           log_likelihood((portion){high.in + low.in, high.all + low.all});
}

static void score_uses(const cloud *c, cluster *k, ranked *scores)
{
    size_t n = c->dimensions;
    uint32_t split = k->before.all, count = c->trail->count;
    float earlier[DIMENSIONS_MAX], recent[DIMENSIONS_MAX];
    memset(earlier, 0, n * sizeof *earlier);
    memset(recent, 0, n * sizeof *recent);
    for (uint32_t i = 0; i < count; i++)
        if (i < split || k->members[i])
            vector_add(i < split ? earlier : recent, 1, cloud_vector(c, i), n);
    for (uint32_t i = 0; i < count; i++) {
        const float *v = cloud_vector(c, i);
        float own = c->trail->items[i].context[0] != TERM_NONE; /* Its squared length. */
        bool is_earlier = i < split, is_recent = !is_earlier && k->members[i];
        float toward = (vector_dot(v, recent, n) - own * is_recent) / (float)(k->after.in - is_recent);
        float away = (vector_dot(v, earlier, n) - own * is_earlier) / (float)MAX(split - is_earlier, 1);
        scores[i] = (ranked){i, toward - away};
    }
    for (size_t d = 0; d < n; d++)
        k->direction[d] = recent[d] / (float)k->after.in - earlier[d] / (float)split;
}

/* Only a use that is nearer the new mean than the old one can be a member. */
static void choose_members(cluster *k, ranked *scores, uint32_t count)
{
    uint32_t candidates = 0, chosen = 0;
    for (uint32_t i = 0; i < count; i++)
        if (scores[i].score > 0)
            scores[candidates++] = scores[i];
    ranked_sort(scores, candidates);
    portion before = {0, k->before.all}, after = {0, k->after.all};
    k->evidence = 0;
    for (uint32_t i = 0; i < candidates; i++) {
        if (scores[i].id < before.all) {
            before.in++;
            continue;
        }
        after.in++;
        float evidence = portion_evidence(after, before);
        if (evidence > k->evidence) {
            k->evidence = evidence;
            k->before = before;
            k->after = after;
            chosen = i + 1;
        }
    }
    memset(k->members, 0, sizeof k->members);
    for (uint32_t i = 0; i < chosen; i++)
        k->members[scores[i].id] = true;
    k->threshold = chosen ? scores[chosen - 1].score : 0;
}

static bool opens_day(const trail *t, uint32_t place)
{
    return t->items[place - 1].day < t->items[place].day;
}

static void choose_date(const trail *t, uint32_t earliest, cluster *k)
{
    uint32_t members = k->before.in + k->after.in;
    portion after = {0};
    for (uint32_t place = t->count - 1; place >= earliest; place--) {
        after.all++;
        after.in += k->members[place];
        if (!opens_day(t, place))
            continue;
        portion before = {members - after.in, place};
        float evidence = portion_evidence(after, before);
        if (evidence > k->evidence) {
            k->evidence = evidence;
            k->before = before;
            k->after = after;
        }
    }
}

static bool grow_from(const cloud *c, uint32_t split, uint32_t earliest, cluster *k)
{
    uint32_t count = c->trail->count;
    k->before = (portion){0, split};
    k->after = (portion){count - split, count - split};
    memset(k->members, true, sizeof k->members);
    for (int step = 0; step < STEPS; step++) {
        ranked scores[CLUSTER_USES_MAX];
        portion had = k->after;
        score_uses(c, k, scores);
        choose_members(k, scores, count);
        if (k->evidence < EVIDENCE_TO_GO_ON)
            return false;
        choose_date(c->trail, earliest, k);
        if (k->after.in < MEMBERS_MIN)
            return false;
        if (k->after.in == had.in && k->after.all == had.all)
            break;
    }
    return true;
}

bool cluster_find(const cloud *c, uint32_t earliest, cluster *out)
{
    const trail *t = c->trail;
    earliest = MAX(earliest, 1);
    while (earliest < t->count && !opens_day(t, earliest))
        earliest++;
    out->evidence = 0;
    if (earliest + MEMBERS_MIN > t->count)
        return false;
    for (uint32_t window = FIRST_WINDOW, split = t->count; split > earliest; window *= WINDOW_GROWTH) {
        uint32_t start = MAX(t->count - MIN(window, t->count), earliest);
        while (!opens_day(t, start))
            start--;
        if (start == split)
            continue;
        split = start;
        cluster k;
        if (grow_from(c, split, earliest, &k) && k.evidence > out->evidence)
            *out = k;
    }
    return out->evidence > 0;
}
