/* Weighs a finding: whether to believe it, what caused it, and how much it deserves a person's time. */
#pragma once

#include "drift/finding.h"

#define SCORE_WORTH_ALERT 0.3f

/* Sets `cause` and `score`. A watched term needs less evidence. */
void verdict_give(finding *f);
