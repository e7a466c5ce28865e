/* The options of the verbs that raise alerts. */
#pragma once

#include "cli/options/args.h"
#include "engine/events/event_log.h"
#include "engine/events/webhook_client.h"

extern const option options_alerts[];  /* --alert-budget */
extern const option options_webhook[]; /* --webhook, --webhook-format */

alert_settings alert_settings_of(const args *a);
/* The result borrows from the arguments. */
webhook_config webhook_config_of(const args *a);
