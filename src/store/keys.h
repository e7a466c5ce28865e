/* keys.db: a 128-bit hash of the title and text of each recent document, so that an exact repeat is never
 * counted. Keys are numbered as they come, and the count is part of a checkpoint. One thread at a time. */
#pragma once

#include "base/document.h"
#include "store/database.h"

/* A repeat is known until so many other documents have come. */
#define KEYS_HORIZON UINT64_C(10000000)

typedef struct keys keys;

typedef struct {
    uint64_t halves[2];
} content_key;

extern const database_schema keys_schema;

content_key content_key_of(const document *doc);

typedef struct {
    uint64_t count; /* The keys that there were, as a checkpoint has it. Later ones are forgotten. */
    uint64_t horizon;
    bool accepts_loss; /* Otherwise a file with fewer is ERR_CORRUPT. */
} keys_config;

/* On failure *out is NULL. */
status keys_open(const char *dir, const keys_config *config, keys **out, error *err);
/* Drops what came after the last sync. NULL is fine. After any failure, only this may be called. */
void keys_close(keys *k);

/* Sets *known, and if so the story that the document was or copied. */
status keys_find(keys *k, content_key key, bool *known, uint64_t *story, error *err);
status keys_add(keys *k, content_key key, uint64_t story, error *err);
/* Makes the keys durable, and now and then removes those that are well past the horizon. */
status keys_sync(keys *k, error *err);
