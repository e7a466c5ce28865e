/* Three steps alternate, as in k-means, from a few starting dates:
 *   1. Score each use by how much more it is like the recent members than like all earlier uses.
 *   2. Choose the threshold on that score which best parts recent from earlier uses (Dunning's G test).
 *   3. Choose the date which best parts members from the others.
 * The search for strangers keeps its date, and begins with the uses that are least like the past.
 * Either search makes G too hopeful, so the bar for it is set from streams with shuffled dates.
 */
#include "drift/cluster.h"

#include "base/memory.h"

enum { MEMBERS_MIN = 3, STEPS = 3, FIRST_WINDOW = 8, WINDOW_GROWTH = 3 };
#define EVIDENCE_TO_GO_ON 3.f

static void measure_past(const likeness_index *index, uint32_t split, likeness *out)
{
    bool is_past[TRAIL_USES_MAX] = {0};
    memset(is_past, true, split);
    likeness_measure(index, is_past, out);
}

/* Returns the least score of a member: halfway from the earlier uses' mean score to the members'. */
static float score_uses(const likeness_index *index, const likeness *past, const cluster *k, float *scores)
{
    uint32_t split = k->before.all;
    bool is_recent_member[TRAIL_USES_MAX] = {0};
    memcpy(is_recent_member + split, k->members + split, k->after.all);
    likeness recent;
    likeness_measure(index, is_recent_member, &recent);
    float sums[2] = {0};
    for (uint32_t i = 0; i < split + k->after.all; i++) {
        scores[i] = likeness_of(&recent, i) - likeness_of(past, i);
        sums[i >= split] += i < split || k->members[i] ? scores[i] : 0;
    }
    return (sums[0] / (float)split + sums[1] / (float)k->after.in) / 2;
}

/* Thresholds are tried from the floor up, a quarter of a nat apart. */
static void choose_members(cluster *k, const float *scores, uint32_t count, float floor)
{
    enum { LEVELS = 64 };
    uint8_t levels[TRAIL_USES_MAX];
    uint16_t tallies[2][LEVELS] = {{0}};
    for (uint32_t i = 0; i < count; i++) {
        int32_t level = (int32_t)(4 * (scores[i] - floor) + 1);
        levels[i] = (uint8_t)CLAMP(level, 0, LEVELS - 1);
    }
    for (uint32_t i = 0; i < count; i++)
        tallies[i >= k->before.all][levels[i]]++;
    portion before = {0, k->before.all}, after = {0, k->after.all};
    unsigned chosen = LEVELS;
    k->evidence = 0;
    for (unsigned level = LEVELS - 1; level > 0; level--) {
        before.in += tallies[0][level];
        after.in += tallies[1][level];
        /* A threshold can be best only just above an earlier use. */
        if (after.in == k->after.in * (chosen < LEVELS) || (level > 1 && tallies[0][level - 1] == 0))
            continue;
        float evidence = portion_evidence(after, before);
        if (evidence > k->evidence) {
            k->evidence = evidence;
            k->before = before;
            k->after = after;
            chosen = level;
        }
    }
    for (uint32_t i = 0; i < count; i++)
        k->members[i] = levels[i] >= chosen;
}

/* The uses that are unlike the past, down to where their share has risen most surely. */
static cluster strangers_of(const likeness *past, uint32_t split, uint32_t count)
{
    float scores[TRAIL_USES_MAX], usual = 0;
    for (uint32_t i = 0; i < count; i++) {
        scores[i] = -likeness_of(past, i);
        usual += i < split ? scores[i] / (float)split : 0;
    }
    cluster k = {.before = {0, split}, .after = {0, count - split}};
    choose_members(&k, scores, count, usual);
    k.estrangement = k.evidence;
    return k;
}

/* Chooses the members afresh, by those that it has. Returns whether they are worth going on with, and keeps
 * the cluster if it is the best so far. */
static bool regroup(const likeness_index *index, const likeness *past, cluster *k, cluster *best)
{
    uint32_t split = k->before.all, count = split + k->after.all;
    float scores[TRAIL_USES_MAX];
    choose_members(k, scores, count, score_uses(index, past, k, scores));
    if (k->evidence < EVIDENCE_TO_GO_ON || k->after.in < MEMBERS_MIN)
        return false;
    if (k->evidence + k->estrangement <= best->evidence + best->estrangement)
        return true;
    *best = *k;
    for (uint32_t i = split; i < count; i++) {
        best->subject += k->members[i] ? past->subject[i] / (float)k->after.in : 0;
        best->form += k->members[i] ? past->form[i] / (float)k->after.in : 0;
    }
    return true;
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

static void grow_from(const likeness_index *index, uint32_t split, uint32_t earliest, cluster *best)
{
    const trail *t = index->cloud->trail;
    cluster k = {.before = {0, split}, .after = {t->count - split, t->count - split}};
    memset(k.members, true, sizeof k.members);
    likeness past;
    for (int step = 0; step < STEPS; step++) {
        if (step == 0 || k.before.all != split) {
            split = k.before.all;
            measure_past(index, split, &past);
            k.estrangement = strangers_of(&past, split, t->count).estrangement;
        }
        portion had = k.after;
        if (!regroup(index, &past, &k, best))
            return;
        choose_date(t, earliest, &k);
        if (k.after.in < MEMBERS_MIN || (k.after.in == had.in && k.after.all == had.all))
            return;
    }
}

cluster cluster_strongest(const likeness_index *index, uint32_t earliest)
{
    const trail *t = index->cloud->trail;
    cluster best = {0};
    earliest = MAX(earliest, 1);
    while (earliest < t->count && !opens_day(t, earliest))
        earliest++;
    if (earliest + MEMBERS_MIN > t->count)
        return best;
    for (uint32_t window = FIRST_WINDOW, split = t->count; split > earliest; window *= WINDOW_GROWTH) {
        uint32_t start = MAX(t->count - MIN(window, t->count), earliest);
        while (!opens_day(t, start))
            start--;
        if (start < split)
            grow_from(index, split = start, earliest, &best);
    }
    return best;
}

cluster cluster_strangest(const likeness_index *index, uint32_t split)
{
    uint32_t count = index->cloud->trail->count;
    cluster best = {0};
    if (split == 0 || split + MEMBERS_MIN > count)
        return best;
    likeness past;
    measure_past(index, split, &past);
    cluster k = strangers_of(&past, split, count);
    bool goes_on = k.evidence >= EVIDENCE_TO_GO_ON && k.after.in >= MEMBERS_MIN;
    for (int step = 0; goes_on && step < STEPS; step++)
        goes_on = regroup(index, &past, &k, &best);
    return best;
}
