/* Any bytes as a message, its documents, a snapshot's chunk, and a worker's task and result. */
#include "engine/learner/task.h"
#include "serve/wire/batch.h"
#include "serve/wire/delta.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void read_message(span bytes)
{
    message m = {0};
    if (message_parse(bytes, &m, NULL) == OK) {
        msgpack_object_array documents = message_array(&m, "documents");
        for (uint32_t i = 0; i < documents.size; i++)
            batch_unpack_document(&documents.ptr[i], &(document){0}, NULL);
        batch_unpack_document(&m.unpacked.data, &(document){0}, NULL);
        message_time(&m, "time");
        error why;
        buffer reply = {0};
        message_failure(&m, &why);
        message_start_error(&reply, m.id, &why, false);
        buffer_free(&reply);
    }
    message_free(&m);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    span bytes = {(const char *)data, size};
    read_message(bytes);
    buffer file = {0};
    delta_apply(bytes, bytes, size / 2, &file, NULL);
    buffer_free(&file);
    if (entry_holds_documents(bytes, 1)) {
        task t;
        task_open(&t, bytes, 1);
        task_get_result(&t, t.items[0].doc.id);
        task_free(&t);
    }
    return 0;
}
