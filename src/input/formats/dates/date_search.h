/* Finds a date among other words. Only a whole date with a four-digit year counts. */
#pragma once

#include "base/buffer.h"

/* In a short line, such as a byline: the first date, with its time of day. Empty if there is none. */
span date_in_line(span line);
/* The same, but only a date that begins the line. */
span date_beginning(span line);

/* In the path of a web address, as /2021/03/04/. The result lies in `scratch`, and is empty if there is none.
 */
span date_in_url(span address, buffer *scratch);
/* The same for a file: anywhere in its name, or else in folders that are named by a date or its parts. */
span date_in_path(span path, buffer *scratch);
