#include "base/scan.h"
#include "serve/http/auth.h"

#include <assert.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The lines are the headers Host, Origin, Sec-Fetch-Site and Sec-Fetch-Mode. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    span rest = {(const char *)data, size};
    provenance from;
    from.host = span_split(&rest, '\n');
    from.origin = span_split(&rest, '\n');
    from.fetch_site = span_split(&rest, '\n');
    from.fetch_mode = rest;
    auth g = {0};
    auth_allow_host(&g, "news.example", NULL);
    if (auth_check_provenance(&g, &from, NULL) == OK && from.origin.size)
        assert(span_equal(span_after(from.origin, from.origin.size - from.host.size), from.host));
    auth_free(&g);
    return 0;
}
