#include "formats/link.h"

#include "base/scan.h"

#include <libxml/uri.h>

span link_host(span url)
{
    if (!span_starts(url, "http://") && !span_starts(url, "https://"))
        return (span){0};
    span host = span_after(url, span_find(url, "//") + 2);
    for (const char *end = "/?#"; *end; end++)
        host = span_before(host, span_find_byte(host, *end));
    while (span_find_byte(host, '@') < host.size)
        span_split(&host, '@');
    return span_after(host, span_starts(host, "www.") ? strlen("www.") : 0);
}

static span resolve(span link, span base, buffer *scratch)
{
    buffer_truncate(scratch, 0);
    buffer_printf(scratch, "%.*s%c%.*s", SPAN_ARGS(link), '\0', SPAN_ARGS(base));
    const xmlChar *both = (const xmlChar *)scratch->data;
    xmlChar *whole = xmlBuildURI(both, both + strlen(scratch->data) + 1);
    if (!whole)
        return link;
    buffer_truncate(scratch, 0);
    buffer_printf(scratch, "%s", (const char *)whole);
    xmlFree(whole);
    return buffer_span(scratch);
}

void feed_site_apply(const feed_site *site, fields *item, buffer *scratch)
{
    span *link = &item->values[FIELD_URL], *outlet = &item->values[FIELD_SOURCE];
    span base = site->url.size ? site->url : site->home;
    if (link->size && link->size <= DOCUMENT_LABEL_BYTES_MAX && !link_host(*link).size &&
        link_host(base).size)
        *link = resolve(*link, base, scratch);
    if (!outlet->size)
        *outlet = site->title.size ? site->title : link_host(base.size ? base : *link);
    item->may_lose_time = true;
}
