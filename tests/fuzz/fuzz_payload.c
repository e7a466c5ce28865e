#include "input/broker/payload.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static status take(void *context, const document *doc, error *err)
{
    (void)context;
    if (document_check(doc, err) != OK)
        abort();
    return OK;
}

static void refuse(void *context, const error *why)
{
    (void)context;
    if (why->code == OK)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    payload_read((span){(const char *)data, size}, &(feed_handler){take, refuse, NULL}, NULL);
    return 0;
}
