/* Alerts as an Atom feed (RFC 4287). */
#pragma once

#include "base/buffer.h"

#include <json.h>

#define ATOM_FEED_TYPE "application/atom+xml; charset=utf-8"

/* `answer` has `alerts`, newest first. Links are relative to the feed, so they hold behind a proxy. */
void atom_feed_write(json_object *answer, buffer *out);
