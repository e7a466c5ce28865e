/* URLs (RFC 3986), parsed by libcurl, so that we see the host that it will connect to. Any thread may call
 * these. No message quotes the URL, which may hold a secret. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

/* Owns its strings. A part that the URL lacks is empty. */
typedef struct {
    char *whole;           /* As it is requested: with any password, and without the fragment. */
    char *shown;           /* Without user name and password, and with the host as it was typed. */
    char *scheme, *host;   /* In lower case. A host beyond ASCII is in Punycode (UTS #46). */
    char *user, *password; /* Percent-decoded. */
    char *origin;          /* Scheme, host and port (RFC 6454). */
    char *path;            /* With the query. */
    unsigned port;         /* 0 unless it was written. */
} url;

/* An http or https URL. On failure *out is empty, and needs no freeing. */
status url_parse(span text, url *out, error *err);
/* The same, for any scheme that has a host, such as nats. */
status url_parse_any(span text, url *out, error *err);
void url_free(url *u);

/* Whether url_parse would take it. */
bool url_is_web(span text);
/* The host as readers know it: in lower case and without "www.". It lies in `scratch`, and is empty unless
 * url_is_web. */
span url_site(span text, buffer *scratch);
/* Makes a relative reference absolute, in `scratch`, which must hold neither of the others. Gives the
 * reference itself if it is empty or absolute already, or if the base is no web URL. */
span url_resolve(span reference, span base, buffer *scratch);
