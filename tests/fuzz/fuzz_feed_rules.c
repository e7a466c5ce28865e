/* Any bytes as a list of feeds, as a link, and as robots.txt with the path to ask it about. */
#include "base/scan.h"
#include "input/feeds/feed_list.h"
#include "input/feeds/robots.h"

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
    buffer scratch = {0};
    url_resolve(span_before(bytes, size / 2), span_after(bytes, size / 2), &scratch);
    url_site(bytes, &scratch);
    buffer_free(&scratch);
    robots_ask(bytes, (span){bytes.data + size - size / 4, size / 4});
    return 0;
}
