/* The list of NATS servers, as a user gives it. */
#pragma once

#include "base/error.h"

#include <stdbool.h>

enum { SERVERS_MAX = 16 };

typedef struct {
    char *urls[SERVERS_MAX];
    int count;
    bool secure;
} server_list;

/* Every URL needs its host and port, because libnats would fill in its own. A message never quotes a URL,
 * which may hold a password. Free the list in either case. */
status servers_parse(const char *text, server_list *out, error *err);
void servers_free(server_list *list);
