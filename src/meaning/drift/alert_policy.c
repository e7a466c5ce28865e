#include "meaning/drift/alert_policy.h"

#include "base/memory.h"
#include "base/ranking.h"
#include "meaning/drift/day.h"
#include "meaning/drift/ngram.h"

#include <math.h>

/* Scores are chances, so these bars are choices between precision and recall, not fitted numbers. */
#define BAR_MAX 0.68F
#define BAR_MIN 0.33F
#define WIDESPREAD_BAR_SHARE 0.9F /* To miss what is in WIDESPREAD_STORIES costs more. */
#define SENSE_BAR 0.68F
#define NAME_BAR 0.4F
#define TREND_STEP 1.1F /* A trend is listed again when its odds have grown so much. */

enum {
    ALERTS_A_YEAR = 12, /* Between those bars, the one is used that the last year would have met so often. */
    MEMORY_DAYS = 3650, /* An expression has one alert in this time, */
    TREND_DAYS = 365,   /* must beat its best score of this time to be listed again, */
    REPEAT_DAYS = 90,   /* and has one event in this time. */
    WIDESPREAD_STORIES = 30,
    HEAD_START_DAYS = 7,
    NAME_COST = 3, /* So names are at most a quarter of the alerts, */
    NAME_CREDIT_FIRST = 2 * NAME_COST,
    NAME_CREDIT_MAX = 8 * NAME_COST,
    SAID_MAX = 1 << 15,
    SAID_BYTES = 36,
};

alert_policy alert_policy_new(int32_t today)
{
    return (alert_policy){
        .today = today, .first_day = today, .bar = BAR_MAX, .name_credit = NAME_CREDIT_FIRST};
}

void alert_policy_free(alert_policy *p)
{
    free(p->items);
    *p = (alert_policy){0};
}

static uint32_t place_of(const alert_policy *p, uint64_t family)
{
    uint32_t low = 0, high = p->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (p->items[middle].family < family)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static last_report recall(const alert_policy *p, uint64_t family)
{
    uint32_t place = place_of(p, family);
    if (place < p->count && p->items[place].family == family)
        return p->items[place];
    return (last_report){family, 0, DAY_FIRST, DAY_FIRST, DAY_FIRST, DAY_FIRST, DAY_FIRST, false};
}

static void remember(alert_policy *p, last_report entry)
{
    uint32_t place = place_of(p, entry.family);
    if (place == p->count || p->items[place].family != entry.family) {
        RESERVE(p->items, p->capacity, p->count + 1);
        memmove(p->items + place + 1, p->items + place, (p->count++ - place) * sizeof entry);
    }
    p->items[place] = entry;
}

static bool is_within(const alert_policy *p, int32_t day, int32_t days)
{
    return day != DAY_FIRST && p->today - day < days;
}

static void forget(alert_policy *p, int32_t days)
{
    uint32_t kept = 0;
    for (size_t k = 0; k < p->count; k++) {
        const last_report *s = &p->items[k];
        int32_t other =
            MAX(MAX(s->trend_day, s->event_day), MAX(s->watched_language_day, s->watched_news_day));
        if (is_within(p, s->alert_day, MEMORY_DAYS / TREND_DAYS * days) || is_within(p, other, days))
            p->items[kept++] = *s;
    }
    p->count = kept;
}

static int32_t month_of(int32_t day)
{
    return period_of(PERIOD_MONTH, day_start(day));
}

/* Headlines explain little, so their best scores are lower than those of full text. Changes of sense are
 * scored on another scale, and have their own bar. */
static float choose_bar(const alert_policy *p)
{
    ranked scores[ALERTS_A_YEAR];
    ranking best = {
        scores, (size_t)CLAMP(ALERTS_A_YEAR * (p->today - p->first_day) / TREND_DAYS, 1, ALERTS_A_YEAR), 0};
    for (size_t k = 0; k < p->count; k++) {
        const last_report *s = &p->items[k];
        if (is_within(p, s->trend_day, TREND_DAYS) && !s->trend_is_from_inventory)
            ranking_offer(&best, 0, s->trend_score);
    }
    return best.count < best.capacity ? BAR_MIN : CLAMP(scores[best.count - 1].score, BAR_MIN, BAR_MAX);
}

void alert_policy_advance(alert_policy *p, int32_t today)
{
    if (month_of(today) != month_of(p->today))
        p->spent = 0;
    p->today = today;
    forget(p, TREND_DAYS);
    for (int32_t days = TREND_DAYS / 2; p->count > SAID_MAX; days /= 2)
        forget(p, days);
    p->bar = choose_bar(p);
}

bool alert_policy_has_alerted(const alert_policy *p, uint64_t family)
{
    return is_within(p, recall(p, family).alert_day, MEMORY_DAYS);
}

bool alert_policy_has_reported(const alert_policy *p, uint64_t family)
{
    return is_within(p, recall(p, family).event_day, REPEAT_DAYS);
}

static bool beats_its_best(const alert_policy *p, const last_report *before, float score)
{
    float best = before->trend_score;
    return !is_within(p, before->trend_day, TREND_DAYS) ||
           score * (1 - best) > TREND_STEP * best * (1 - score);
}

bool alert_policy_is_news(const alert_policy *p, uint64_t family, float score)
{
    last_report before = recall(p, family);
    return score >= MIN(WIDESPREAD_BAR_SHARE * p->bar, NAME_BAR) || beats_its_best(p, &before, score);
}

/* The budget is released day by day, so that a month's first days cannot spend it all. */
static bool spend(alert_policy *p, uint32_t per_month)
{
    uint64_t days =
        (uint64_t)(p->today - day_of(period_start(PERIOD_MONTH, month_of(p->today)))) + HEAD_START_DAYS;
    bool can_afford = p->spent < MIN((per_month * days + 29) / 30, per_month);
    p->spent += can_afford;
    p->over_budget += !can_afford;
    return can_afford;
}

static float bar_for(const alert_policy *p, const finding *f)
{
    if (f->is_from_inventory)
        return SENSE_BAR;
    if (f->cause == CAUSE_NEW_NAME)
        return NAME_BAR;
    return f->stories >= WIDESPREAD_STORIES ? WIDESPREAD_BAR_SHARE * p->bar : p->bar;
}

static bool earns_alert(alert_policy *p, const watchlist *asked, const finding *f)
{
    bool is_name = f->cause == CAUSE_NEW_NAME;
    bool is_sure = f->score >= bar_for(p, f) && (!is_name || p->name_credit >= NAME_COST);
    if (!is_sure || !spend(p, asked->alerts_per_month))
        return false;
    p->name_credit = MIN(p->name_credit + (is_name ? -NAME_COST : 1), NAME_CREDIT_MAX);
    return true;
}

static void cover_variants(alert_policy *p, const finding *f)
{
    for (uint32_t i = 0; i < f->variant_count; i++) {
        last_report variant = recall(p, ngram_family(buffer_span(&f->variants[i])));
        variant.alert_day = p->today;
        remember(p, variant);
    }
}

void alert_policy_decide(alert_policy *p, const watchlist *asked, finding *f)
{
    last_report s = recall(p, f->family);
    if (!cause_is_language(f->cause)) {
        f->is_event = !f->is_from_inventory && !is_within(p, s.event_day, REPEAT_DAYS);
    } else if (!is_within(p, s.alert_day, f->is_from_inventory ? REPEAT_DAYS : MEMORY_DAYS)) {
        f->is_alert = !term_set_has(&asked->muted_words, buffer_span(&f->term)) && earns_alert(p, asked, f);
        f->is_trend = f->is_alert || (f->score >= TREND_SCORE_MIN && beats_its_best(p, &s, f->score));
    }
    s.event_day = f->is_event ? p->today : s.event_day;
    if (f->is_trend) {
        s.trend_day = p->today;
        s.trend_score = f->score;
        s.trend_is_from_inventory = f->is_from_inventory;
    }
    if (f->is_alert) {
        s.alert_day = p->today;
        cover_variants(p, f);
    }
    if (f->is_trend || f->is_event)
        remember(p, s);
}

/* A change in the news does not stand in the way of one in the language. */
void alert_policy_decide_watched(alert_policy *p, const watchlist *asked, finding *f)
{
    last_report s = recall(p, f->family);
    int32_t *day = cause_is_language(f->cause) ? &s.watched_language_day : &s.watched_news_day;
    if (term_set_has(&asked->muted_words, buffer_span(&f->term)) ||
        is_within(p, MAX(MAX(s.alert_day, s.watched_language_day), *day), REPEAT_DAYS))
        return;
    *day = p->today;
    f->is_alert = f->is_only_watched = true;
    remember(p, s);
}

void alert_policy_save(const alert_policy *p, sink *s)
{
    put_day(s, p->today);
    put_day(s, p->first_day);
    put_u32(s, p->spent);
    put_u32(s, (uint32_t)p->name_credit);
    put_u64(s, p->over_budget);
    put_u32(s, p->count);
    for (size_t k = 0; k < p->count; k++) {
        const last_report *item = &p->items[k];
        put_u64(s, item->family);
        put_f32(s, item->trend_score);
        put_day(s, item->trend_day);
        put_day(s, item->alert_day);
        put_day(s, item->event_day);
        put_day(s, item->watched_language_day);
        put_day(s, item->watched_news_day);
        put_u32(s, item->trend_is_from_inventory);
    }
}

void alert_policy_load(alert_policy *p, source *s)
{
    p->today = get_day(s);
    p->first_day = get_day(s);
    p->spent = get_u32(s);
    uint32_t credit = get_u32(s);
    p->name_credit = (int32_t)MIN(credit, NAME_CREDIT_MAX);
    p->over_budget = get_u64(s);
    p->count = p->capacity = get_count(s, SAID_BYTES);
    RESIZE(p->items, p->count);
    for (size_t k = 0; k < p->count; k++) {
        last_report *item = &p->items[k];
        item->family = get_u64(s);
        item->trend_score = get_f32(s);
        item->trend_day = get_day(s);
        item->alert_day = get_day(s);
        item->event_day = get_day(s);
        item->watched_language_day = get_day(s);
        item->watched_news_day = get_day(s);
        item->trend_is_from_inventory = get_u32(s) != 0;
        source_require(s,
                       isfinite(item->trend_score) && (item == p->items || item[-1].family < item->family));
    }
}
