/* Weighs a finding: whether to believe it, what caused it, and how much it deserves a person's time. */
#pragma once

#include "drift/finding.h"

#define SCORE_TO_LEAD 0.5f /* An alert, or a new sense. */
#define SCORE_TO_JOIN 0.2f /* A place in the alert of the same event. */

/* Whether it could be sure once it is fully measured. This reads only what a finding says under "How sure".
 */
bool verdict_is_hopeful(const finding *f);
/* Sets `sure`, `cause` and `score`. */
void verdict_give(finding *f);
/* Whether its verdict allows an event or a place in an alert. */
bool verdict_is_notable(const finding *f);
