/* Documents as they travel in a `send` request. */
#pragma once

#include "base/document.h"
#include "serve/wire/message.h"

enum { BATCH_DOCUMENTS_MAX = 10000, BOOKMARK_BYTES_MAX = 255 };
/* A producer asks for its turn before it sends a larger batch, as ZeroMQ reads each whole into memory. */
enum { BATCH_BYTES_LARGE = 256 << 10 };

/* Appends one msgpack map. */
void batch_pack_document(buffer *b, const document *doc);
/* Takes any object. On success the document has passed document_check, and borrows from the object. */
status batch_unpack_document(const msgpack_object *object, document *out, error *err);
