/* XML as files really have it, by libxml2.
 *
 * Its own recovery loses good text after a fault, so the usual faults are mended first: HTML's entities, bare
 * '&' and '<', control characters and HTML that was not escaped. No DTD is read and no entity is expanded. */
#pragma once

#include "input/formats/streams/stream.h"

#include <libxml/tree.h>

enum { XML_MARKS_MAX = 200000, XML_ATTRIBUTES_MAX = 500 };

/* Readies libxml2 on this thread, and keeps it from printing. The functions below do so themselves. */
void xml_begin(void);

/* Moves *at to the next tag in the window, outside comments and CDATA, waiting for it. The name of a closing
 * tag begins with '/'. False if there is none within RECORD_BYTES_MAX. */
bool xml_find_tag(stream *text, size_t *at, span *name);

/* Parses a feed's UTF-8 that begins with an element. Free the result with xmlFreeDoc. `recovered` is set if
 * it was still not well-formed, and what is open at the end is closed. */
status xml_parse(span text, xmlDoc **out, bool *recovered, error *err);

/* The same for other XML, in which <p> is an element of its own. It fails rather than recover. */
status xml_parse_strictly(span text, xmlDoc **out, error *err);

typedef status xml_element_fn(void *context, const xmlNode *element, error *err);
/* For well-formed XML of any size: gives each outermost element with one of the names, with what it holds. */
status xml_each(stream *bytes, const char *names, xml_element_fn *take, void *context, error *err);

/* These two pass over what is no element, and give NULL at the end. */
const xmlNode *xml_first(const xmlNode *parent);
const xmlNode *xml_next(const xmlNode *node);
/* What an element without elements holds, with a NUL after it. Borrowed from the tree. */
span xml_own_text(const xmlNode *node);

/* The name without its prefix, and the prefix, whether or not it was declared. */
span xml_name(const xmlNode *node);
span xml_prefix(const xmlNode *node);
/* Borrowed from the tree. Empty if there is none. The name is in any case. */
span xml_attribute(const xmlNode *node, const char *name);
/* Appends all the text inside, in which HTML's tags appear as written. */
void xml_append_text(const xmlNode *node, buffer *out);
