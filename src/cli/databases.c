#include "cli/databases.h"

#include "keep/archive/schema.h"

#include "input/feeds/feed_store.h"
#include "keep/store/events.h"
#include "keep/store/notes.h"
#include "meaning/inventory/inventory.h"

const database_schema *const folder_databases[] = {&archive_schema,   &events_schema,     &notes_schema,
                                                   &inventory_schema, &feed_store_schema, NULL};
