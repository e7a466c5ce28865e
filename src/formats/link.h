/* Addresses in feeds and pages. */
#pragma once

#include "formats/fields.h"

/* Empty unless the address is absolute. Without "www.". */
span link_host(span url);

/* What a feed says of itself. Any of these may be empty. */
typedef struct {
    span title, home, url;
} feed_site;

/* Gives an item its source and an absolute link, which may lie in `scratch`. */
void feed_site_apply(const feed_site *site, fields *item, buffer *scratch);
