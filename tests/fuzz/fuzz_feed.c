#include "input/formats/readers/feed.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static status check_item(void *context, const document *item, error *err)
{
    (void)context;
    if (document_check(item, err) != OK)
        __builtin_trap();
    return OK;
}

static status check_outline(void *context, const char *url, const char *title, error *err)
{
    (void)context, (void)err;
    if (!url || !title)
        __builtin_trap();
    return OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    span bytes = {(const char *)data, size};
    feed_read(bytes, &(feed_origin){.url = "https://a.example/feed"}, &(feed_handler){.take = check_item},
              NULL, NULL);
    opml_read(bytes, check_outline, NULL, NULL);
    return 0;
}
