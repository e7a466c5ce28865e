/* The body of a webhook's request, in the shape that each chat service documents. Article text is shown as
 * text: it cannot mention anyone, or make markup. */
#pragma once

#include "base/buffer.h"

#include <json.h>

/* In the order of --webhook-format. */
typedef enum {
    WEBHOOK_BY_HOST,
    WEBHOOK_JSON,
    WEBHOOK_SLACK,
    WEBHOOK_DISCORD,
    WEBHOOK_GOOGLE_CHAT,
    WEBHOOK_TEAMS
} webhook_format;

/* WEBHOOK_JSON for a host that is no known service's. */
webhook_format webhook_format_of_host(const char *host);
/* Appends JSON. A chat message has the alert's `summary` and the first sentence of `after`. */
void webhook_format_body(webhook_format format, json_object *alert, buffer *out);
