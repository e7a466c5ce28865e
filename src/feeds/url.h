/* An http or https address, taken apart by libcurl so that we see the host that it will connect to. */
#pragma once

#include "base/error.h"
#include "base/span.h"

/* Owns its strings. */
typedef struct {
    char *whole;
    char *shown;  /* Without user name and password. */
    char *host;   /* In lower case. */
    char *origin; /* Scheme, host and port. */
    char *path;   /* With the query. */
} url;

/* On failure *out is empty, and needs no freeing. */
status url_parse(span text, url *out, error *err);
void url_free(url *u);
