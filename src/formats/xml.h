/* XML as feeds really are, by libxml2.
 *
 * Its own recovery loses good text after a fault, so the usual faults are mended first: HTML's entities, bare
 * '&' and '<', control characters and HTML that was not escaped. No DTD is read and no entity is expanded. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <libxml/tree.h>

enum { XML_MARKS_MAX = 200000, XML_ATTRIBUTES_MAX = 500 };

/* Parses UTF-8 that begins with an element. Free the result with xmlFreeDoc. `recovered` is set if it was
 * still not well-formed, and what is open at the end is closed. */
status xml_parse(span text, xmlDoc **out, bool *recovered, error *err);

/* The name without its prefix, and the prefix, whether or not it was declared. */
span xml_name(const xmlNode *node);
span xml_prefix(const xmlNode *node);
/* Borrowed from the tree. Empty if there is none. The name is in any case. */
span xml_attribute(const xmlNode *node, const char *name);
/* Appends all the text inside, in which HTML's tags appear as written. */
void xml_append_text(const xmlNode *node, buffer *out);
