/* What an item takes from the feed that holds it, whether that is RSS, Atom or JSON Feed. */
#pragma once

#include "input/formats/records/fields.h"

/* What a feed says of itself. Any of these may be empty. */
typedef struct {
    span title, home, url;
    span base; /* From xml:base. It takes the place of the others for resolving links. */
} feed_site;

/* What relative links start from. */
span feed_site_base(const feed_site *site);
/* Gives an item its source and an absolute link, which lie in `scratch`. */
void feed_site_apply(const feed_site *site, fields *item, buffer *scratch);
