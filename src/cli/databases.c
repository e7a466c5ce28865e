#include "cli/databases.h"

#include "archive/schema.h"

#include "feeds/feed_store.h"
#include "inventory/inventory.h"
#include "store/events.h"
#include "store/notes.h"

const database_schema *const folder_databases[] = {&archive_schema,   &events_schema,     &notes_schema,
                                                   &inventory_schema, &feed_store_schema, NULL};
