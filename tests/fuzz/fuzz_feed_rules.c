/* Any bytes as a list of feeds, as a link, and as robots.txt with the path to ask it about. */
#include "feeds/feed_list.h"
#include "feeds/robots.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    span bytes = {(const char *)data, size};
    feed_list list = {0};
    feed_list_parse(bytes, "list", &list, NULL);
    feed_list_free(&list);
    url link;
    url_parse(bytes, &link, NULL);
    url_free(&link);
    robots_ask(bytes, (span){bytes.data + size - size / 4, size / 4});
    return 0;
}
