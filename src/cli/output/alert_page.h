/* An alert laid out for people, on stdout. */
#pragma once

#include <json.h>

/* Its words, cause and size, with up to `limit` sentences from before the change and as many from after. */
void alert_page_show(json_object *alert, size_t limit);
