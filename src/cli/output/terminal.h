/* Output. Text from documents is printed through these, so that it can never drive the terminal. */
#pragma once

#include "base/span.h"

#include <json.h>
#include <stdio.h>

/* Control characters, newlines among them, become spaces, as do those that reorder text. */
void print_text(FILE *out, span text);
/* One line of JSON on stdout, with such characters escaped. The object stays the caller's. */
void print_json(json_object *object);
/* "sensewire: " and one line on stderr, made safe as by print_text. Any thread may call it. */
__attribute__((format(printf, 1, 2))) void print_notice(const char *format, ...);
