/* The list of NATS servers, as a user gives it. */
#pragma once

#include "base/error.h"
#include "base/span.h"

enum { SERVERS_MAX = 16 };

typedef struct {
    char *urls[SERVERS_MAX]; /* As libnats wants them. */
    int count;
    bool secure;
} server_list;

/* Every URL needs its host and port, because libnats would fill in its own. `password`, unless it is empty,
 * is that of each URL's user, or a token where there is no user. A message never quotes a URL, which may hold
 * a password too. Free the list in either case. */
status server_list_parse(const char *text, span password, server_list *out, error *err);
void server_list_free(server_list *list);
