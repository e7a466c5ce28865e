/* The watchlist and the mutes, and what the queries of alerts and trends share with them. */
#pragma once

#include "keep/store/notes.h"
#include "meaning/drift/watchlist.h"
#include "serve/query/session.h"

/* Replaces the buffer's contents by the spelling of one word or phrase. */
status watching_spell(query *q, span typed, buffer *spelling, error *err);
/* *out is NULL in a folder that has no events yet. */
status watching_open_events(const query *q, events **out, error *err);
/* Adds the terms of that kind of note. */
status term_set_read(const char *dir, note_kind kind, vocabulary *set, error *err);
