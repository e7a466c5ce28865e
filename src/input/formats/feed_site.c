#include "input/formats/feed_site.h"

#include "base/memory.h"
#include "base/scan.h"
#include "base/url.h"

span feed_site_base(const feed_site *site)
{
    return site->base.size ? site->base : site->url.size ? site->url : site->home;
}

void feed_site_apply(const feed_site *site, fields *item, buffer *scratch)
{
    span *link = &item->values[FIELD_URL], *outlet = &item->values[FIELD_SOURCE];
    buffer whole = {0}, host = {0};
    span resolved = url_resolve(span_trim(*link), feed_site_base(site), &whole);
    span name = outlet->size ? *outlet : site->title;
    const span named_by[] = {site->url, site->home, resolved};
    for (size_t i = 0; i < COUNT_OF(named_by) && !name.size; i++)
        name = url_site(named_by[i], &host);

    buffer_truncate(scratch, 0);
    buffer_append(scratch, resolved.data, resolved.size);
    buffer_append(scratch, name.data, name.size);
    *link = span_before(buffer_span(scratch), resolved.size);
    *outlet = span_after(buffer_span(scratch), resolved.size);
    item->may_lose_time = true;
    buffer_free(&whole);
    buffer_free(&host);
}
