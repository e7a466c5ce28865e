#include "drift/editor.h"

#include "base/memory.h"
#include "drift/verdict.h"

enum {
    HEAD_START_DAYS = 7, /* The budget is released day by day, this far ahead of the calendar. */
    PEOPLE_ONE_IN = 20,  /* The part of it that new bearers of a name may take. */
};
#define SAME_EVENT_COSINE 0.8f
#define SAME_EVENT_STORIES 0.5f
#define RETELLING_GAIN 0.1f /* An event is told again only for a word that scores this much better. */

static float overlap(const story_list *a, const story_list *b)
{
    portion shared = {0, a->count};
    for (uint32_t i = 0; i < a->count; i++)
        for (uint32_t j = 0; j < b->count; j++)
            shared.in += a->items[i] == b->items[j];
    return portion_share(shared);
}

static bool is_same_event(const space *s, const finding *lead, const finding *f)
{
    if (lead->cause == CAUSE_SOURCE_MIX && f->cause == CAUSE_SOURCE_MIX)
        return true;
    if (lead->partner == f->term || f->partner == lead->term ||
        MAX(overlap(&f->stories, &lead->stories), overlap(&lead->stories, &f->stories)) >= SAME_EVENT_STORIES)
        return true;
    float a[SPACE_DIMENSIONS], b[SPACE_DIMENSIONS];
    space_embed_cues(s, lead->cues.items, lead->cues.count, a);
    space_embed_cues(s, f->cues.items, f->cues.count, b);
    return space_dot(a, b) >= SAME_EVENT_COSINE;
}

static bool was_told(const editor *e, const finding *f)
{
    for (size_t i = 0; i < EDITOR_MEMORY; i++)
        if (f->score < e->told_scores[i] + RETELLING_GAIN &&
            overlap(&f->stories, &e->told[i]) >= SAME_EVENT_STORIES)
            return true;
    return false;
}

static void turn_calendar(editor *e, int32_t today)
{
    int32_t month = period_of(PERIOD_MONTH, day_start(today));
    if (month != e->month) {
        e->month = month;
        e->spent = e->spent_on_people = 0;
    }
}

static uint32_t allowance(const editor *e, int32_t today, uint32_t per_month)
{
    uint64_t days = today - day_of(period_start(PERIOD_MONTH, e->month)) + HEAD_START_DAYS;
    return (uint32_t)MIN((per_month * days + 29) / 30, per_month);
}

static bool can_afford(editor *e, const finding *f, int32_t today, uint32_t per_month)
{
    bool is_person = f->cause == CAUSE_NEW_PERSON;
    if (e->spent >= allowance(e, today, per_month) ||
        (is_person && e->spent_on_people >= per_month / PEOPLE_ONE_IN)) {
        e->over_budget++;
        return false;
    }
    e->spent++;
    e->spent_on_people += is_person;
    return true;
}

size_t editor_choose(editor *e, const space *s, const finding *const *findings, size_t count, int32_t today,
                     uint32_t per_month, alert *out)
{
    size_t alerts = 0;
    turn_calendar(e, today);
    for (size_t i = 0; i < count; i++) {
        const finding *f = findings[i];
        alert *host = out;
        while (host < out + alerts && !is_same_event(s, host->findings[0], f))
            host++;
        /* A watched term is never lost among the related words of another's alert. */
        if (host < out + alerts && (!f->watched || host->count < ALERT_WORDS_MAX)) {
            if (host->count < ALERT_FINDINGS_MAX)
                host->findings[host->count++] = f;
        } else if (f->watched ||
                   (f->score >= SCORE_TO_LEAD && !was_told(e, f) && can_afford(e, f, today, per_month))) {
            out[alerts++] = (alert){{f}, 1};
        }
    }
    for (size_t i = 0; i < alerts; i++) {
        size_t place = e->raised++ % EDITOR_MEMORY;
        e->told[place] = out[i].findings[0]->stories;
        e->told_scores[place] = out[i].findings[0]->score;
    }
    return alerts;
}

void editor_put(sink *s, const editor *e)
{
    put_u32(s, (uint32_t)e->month);
    put_u32(s, e->spent);
    put_u32(s, e->spent_on_people);
    put_u64(s, e->raised);
    put_u64(s, e->over_budget);
    PUT_ARRAY(s, e->told_scores, EDITOR_MEMORY);
    for (size_t i = 0; i < EDITOR_MEMORY; i++) {
        put_u32(s, e->told[i].count);
        PUT_ARRAY(s, e->told[i].items, e->told[i].count);
    }
}

void editor_get(source *s, editor *e)
{
    e->month = (int32_t)get_u32(s);
    e->spent = get_u32(s);
    e->spent_on_people = get_u32(s);
    e->raised = get_u64(s);
    e->over_budget = get_u64(s);
    GET_ARRAY(s, e->told_scores, EDITOR_MEMORY);
    for (size_t i = 0; i < EDITOR_MEMORY; i++) {
        uint32_t count = get_u32(s);
        e->told[i].count = source_require(s, count <= FINDING_STORIES_MAX) ? count : 0;
        GET_ARRAY(s, e->told[i].items, e->told[i].count);
    }
}
