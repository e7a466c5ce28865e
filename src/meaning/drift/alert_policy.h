/* Decides which findings are trends, alerts and events, and remembers what it has said. */
#pragma once

#include "meaning/drift/finding.h"
#include "meaning/drift/watchlist.h"

#define TREND_SCORE_MIN 0.02F

/* What was last said of a family of expressions. A day is DAY_FIRST for never. */
typedef struct {
    uint64_t family;
    float trend_score;
    int32_t trend_day, alert_day, event_day;
    int32_t watched_language_day, watched_news_day; /* Alerts that were raised only because it is watched. */
    bool trend_is_from_inventory;
} last_report;

/* Start from alert_policy_new. */
typedef struct {
    last_report *items; /* By family. */
    uint32_t count, capacity;
    int32_t first_day, today;
    float bar;           /* This round's, for all but names. */
    uint32_t spent;      /* Of this month's budget. */
    int32_t name_credit; /* Other alerts earn it, and new names spend it. */
    uint64_t over_budget;
} alert_policy;

alert_policy alert_policy_new(int32_t today);
void alert_policy_free(alert_policy *p);

/* Starts a round. */
void alert_policy_advance(alert_policy *p, int32_t today);
/* Sets the finding's is_trend, is_alert and is_event. Give a round's findings best first. */
void alert_policy_decide(alert_policy *p, const watchlist *asked, finding *f);
/* For one that holds a watched word and is no alert. It may become one, which changes no other decision. */
void alert_policy_decide_watched(alert_policy *p, const watchlist *asked, finding *f);

bool alert_policy_has_alerted(const alert_policy *p, uint64_t family);
bool alert_policy_has_reported(const alert_policy *p, uint64_t family);
/* Whether a finding with this score would say anything new. */
bool alert_policy_is_news(const alert_policy *p, uint64_t family, float score);

void alert_policy_save(const alert_policy *p, sink *s);
void alert_policy_load(alert_policy *p, source *s);
