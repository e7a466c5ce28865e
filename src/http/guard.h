/* Who may ask. A page on another site can make a browser send requests here, and can point its own name at
 * this address; the checks of Origin and Host stop those. The token stops everyone else. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#define TOKEN_FILE "http.token"

typedef struct {
    buffer token;
    buffer cookie_name, cookie_value; /* How a browser that has signed in shows the token. */
    buffer host_names;                /* Each followed by a space. */
} guard;

/* Start from {0}, and free the guard in any case. */
status guard_read_token(guard *g, const char *path, error *err);
/* Uses the token that the data folder keeps, and makes one unless it has a private one. */
status guard_keep_token(guard *g, const char *dir, error *err);
status guard_allow_host(guard *g, const char *name, error *err);
void guard_free(guard *g);

/* A request's headers. One that is absent is empty. */
typedef struct {
    span host, origin, fetch_site, fetch_mode;
} provenance;

/* ERR_DENIED for a request to a name that is not ours, or from another site's page. */
status guard_check_provenance(const guard *g, const provenance *from, error *err);
/* These take as long for a near miss as for a wide one. */
bool guard_accepts_token(const guard *g, span offered);
bool guard_accepts_cookie(const guard *g, span offered);
