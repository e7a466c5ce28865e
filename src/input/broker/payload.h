/* The body of a message in the stream of news: a `send` request of the wire protocol, or documents in JSON,
 * which any NATS client can write. */
#pragma once

#include "base/buffer.h"
#include "input/formats/readers/feed.h"

/* Replaces what `out` holds. `documents` are as batch_pack_document wrote them. */
void payload_pack(buffer *out, span documents, uint32_t count, uint32_t rejected);

/* Takes any bytes, and gives the same calls for the same bytes. A body that cannot be read is one refusal.
 * Input that the publisher had refused is refused again, with an empty message. Fails only if `take` does. */
status payload_read(span body, const feed_handler *handler, error *err);
