#include "meaning/drift/detector.h"

#include "base/memory.h"
#include "meaning/drift/day.h"
#include "meaning/drift/shortlist.h"

enum {
    STATE_VERSION = 2,
    CANDIDATES_PART = 8,   /* Of the memory. */
    CLOCK_RESET_DAYS = 31, /* The clock goes back only when the first dates of a stream were wrong. */
};

struct detector {
    size_t memory_bytes;
    bool has_started;
    bursts bursts;
    alert_policy policy;
    uint64_t candidates_refused;
    candidates found; /* Between taking a round and weighing it. */
};

detector *detector_new(size_t memory_bytes)
{
    detector *d = NEW(detector, 1);
    d->memory_bytes = memory_bytes;
    return d;
}

static void stop(detector *d)
{
    if (d->has_started) {
        candidates_free(&d->found);
        bursts_free(&d->bursts);
        alert_policy_free(&d->policy);
    }
}

static void start(detector *d, int32_t day)
{
    stop(d);
    d->has_started = true;
    d->bursts = bursts_new(d->memory_bytes, day);
    d->policy = alert_policy_new(day);
}

void detector_free(detector *d)
{
    if (d)
        stop(d);
    free(d);
}

static bool is_unmuted(const void *asked, const chunk_story *story)
{
    return !watchlist_mutes_source(asked, story->source);
}

void detector_take(detector *d, const round_view *round, const watchlist *asked)
{
    int32_t day = day_of(round->lexicon->time_s);
    if (!d->has_started || day < d->bursts.today - CLOCK_RESET_DAYS)
        start(d, day);
    d->found = candidates_new(d->memory_bytes / CANDIDATES_PART);
    bursts_take(&d->bursts, round, is_unmuted, asked, &d->found);
    for (uint32_t i = 0; i < asked->watched.count; i++)
        candidates_ask(&d->found, &d->bursts.text, vocabulary_spelling(&asked->watched, i));
}

status detector_weigh(detector *d, const watchlist *asked, const exact_past *past, findings *out, error *err)
{
    candidates_locate(&d->found, &d->bursts.text);
    alert_policy_advance(&d->policy, d->bursts.today);
    size_t first = out->count;
    status st = shortlist(&(shortlist_input){&d->bursts, &d->found, &d->policy, asked, past}, out, err);
    for (size_t i = first; i < out->count; i++)
        (out->items[i].is_only_watched ? alert_policy_decide_watched : alert_policy_decide)(&d->policy, asked,
                                                                                            &out->items[i]);
    d->candidates_refused += d->found.refused;
    candidates_free(&d->found);
    bursts_fit(&d->bursts);
    return st;
}

void detector_add_sense(detector *d, const watchlist *asked, sense_growth *growth, findings *out)
{
    finding *f = sense_finding_add(out, &d->bursts, growth);
    alert_policy_decide(&d->policy, asked, f);
    if (!f->is_alert && term_set_has(&asked->watched, growth->word))
        alert_policy_decide_watched(&d->policy, asked, f);
}

detector_stats detector_get_stats(const detector *d)
{
    return (detector_stats){d->policy.over_budget, d->bursts.tokens_dropped + d->candidates_refused,
                            d->bursts.late_stories};
}

void detector_save(const detector *d, sink *s)
{
    put_u32(s, STATE_VERSION);
    put_u32(s, d->has_started);
    if (!d->has_started)
        return;
    put_u64(s, d->candidates_refused);
    bursts_save(&d->bursts, s);
    alert_policy_save(&d->policy, s);
}

detector *detector_load(size_t memory_bytes, source *s)
{
    detector *d = detector_new(memory_bytes);
    source_require(s, get_u32(s) == STATE_VERSION);
    if (get_u32(s)) {
        start(d, 0);
        d->candidates_refused = get_u64(s);
        bursts_load(&d->bursts, s);
        alert_policy_load(&d->policy, s);
    }
    if (!s->failed)
        return d;
    detector_free(d);
    return NULL;
}
