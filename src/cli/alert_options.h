/* The options of the verbs that raise alerts. */
#pragma once

#include "cli/args.h"
#include "engine/chronicle.h"

extern const option options_alerts[]; /* --alert-budget, --webhook */

/* The result borrows from the arguments. */
alert_settings alert_settings_of(const args *a);
