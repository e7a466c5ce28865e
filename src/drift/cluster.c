/* Three steps alternate, as in k-means, from a few starting dates:
 *   1. Score each use along (mean of the recent members) - (mean of all earlier uses), leaving the use itself
 *      out of either mean, so that a handful of uses cannot vouch for themselves.
 *   2. Choose the threshold on that score which best parts recent from earlier uses (Dunning's G test).
 *   3. Choose the date which best parts members from the others.
 * The search makes G too hopeful, so the bar for it is set from streams with shuffled dates.
 */
#include "drift/cluster.h"

#include "base/memory.h"

enum { MEMBERS_MIN = 3, STEPS = 3, FIRST_WINDOW = 8, WINDOW_GROWTH = 3 };
#define EVIDENCE_TO_GO_ON 3.f

/* Returns the least score of a member: halfway from the earlier uses' mean score to the members'. */
static float score_uses(const cloud *c, const cluster *k, ranked *scores)
{
    enum { N = POINT_DIMENSIONS };
    uint32_t split = k->before.all, count = c->trail->count;
    float sums[2][N] = {{0}}, direction[N], earlier = (float)split, recent = (float)k->after.in;
    for (uint32_t i = 0; i < count; i++)
        if (i < split || k->members[i])
            vector_add(sums[i >= split], 1, c->points[i], N);
    for (size_t d = 0; d < N; d++)
        direction[d] = sums[1][d] / recent - sums[0][d] / earlier;
    float means[2] = {0};
    for (uint32_t i = 0; i < count; i++) {
        float score = vector_dot(c->points[i], direction, N);
        if (i < split) {
            score += c->squares[i] / earlier;
            means[0] += score / earlier;
        } else if (k->members[i]) {
            score += (vector_dot(c->points[i], sums[1], N) / recent - c->squares[i]) / (recent - 1);
            means[1] += score / recent;
        }
        scores[i] = (ranked){i, score};
    }
    return means[0] + (means[1] - means[0]) / 2;
}

static void choose_members(cluster *k, ranked *scores, uint32_t count, float floor)
{
    uint32_t candidates = 0, chosen = 0;
    for (uint32_t i = 0; i < count; i++)
        if (scores[i].score > floor)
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
        if (i + 1 < candidates && scores[i + 1].id >= before.all)
            continue;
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
}

static bool opens_day(const trail *t, uint32_t place)
{
    return t->items[place - 1].day < t->items[place].day;
}

static void choose_date(const trail *t, uint32_t earliest, cluster *k)
{
    uint32_t members = k->before.in + k->after.in;
    portion after = {0};
    bool opens_with_member = false; /* Whether the day that is being passed has one. */
    for (uint32_t place = t->count - 1; place >= earliest; place--) {
        after.all++;
        after.in += k->members[place];
        opens_with_member |= k->members[place];
        if (!opens_with_member || !opens_day(t, place))
            continue;
        opens_with_member = false;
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
        ranked scores[TRAIL_USES_MAX];
        portion had = k->after;
        choose_members(k, scores, count, score_uses(c, k, scores));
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
