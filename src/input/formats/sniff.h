/* Tells formats apart, by a file's first lines and, where they leave doubt, by its name. */
#pragma once

#include "input/formats/input.h"

/* `head` is UTF-8. Gives FORMAT_AUTO for plain text, and fails for what is not text at all. */
status sniff_format(span head, span name, const input_config *config, input_format *out, error *err);
/* Hidden files, pictures, scripts and the like, which lie in folders beside documents. */
bool is_clutter(span path);
