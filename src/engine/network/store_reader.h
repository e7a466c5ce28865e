/* Answers the wire's `events` and `snapshot` requests from the folder's files. One thread at a time. */
#pragma once

#include "engine/shared_state.h"
#include "serve/wire/message.h"

typedef struct store_reader store_reader;

store_reader *store_reader_new(shared_state *shared);
void store_reader_free(store_reader *r);

status store_reader_answer(store_reader *r, message *request, buffer *reply, error *err);
