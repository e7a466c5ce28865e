/* Joins the findings of one event into one alert, and spends the month's budget on the best. */
#pragma once

#include "drift/finding.h"

enum { ALERT_WORDS_MAX = 5, ALERT_FINDINGS_MAX = 25, EDITOR_MEMORY = 64 };

typedef struct {
    const finding *findings[ALERT_FINDINGS_MAX]; /* Best first. The first ALERT_WORDS_MAX lead it. */
    uint32_t count;
} alert;

/* Start from {0}. */
typedef struct {
    int32_t month;
    uint32_t spent, spent_on_people; /* In that month. */
    uint64_t raised, over_budget;
    float told_scores[EDITOR_MEMORY];
    story_list told[EDITOR_MEMORY]; /* The stories behind the latest alerts, by `raised` modulo its size. */
} editor;

/* Takes findings that may at least join an alert, best first, and returns how many alerts it wrote to `out`,
 * which has room for one a finding. A finding that is left out may be offered again in a later round. */
size_t editor_choose(editor *e, const space *s, const finding *const *findings, size_t count, int32_t today,
                     uint32_t per_month, alert *out);

void editor_put(sink *s, const editor *e);
void editor_get(source *s, editor *e);
