/* How each listed feed is doing, read from feeds.db whether or not an engine runs. */
#pragma once

#include "base/error.h"

#include <json.h>

/* Gives {"feeds": [...]} in the order of the list, with the fields in docs/feeds.md. It is empty if no feeds
 * were ever polled here. The caller releases *result, which is NULL after a failure. */
status feed_report(const char *dir, json_object **result, error *err);
