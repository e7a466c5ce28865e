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
} auth;

/* Start from {0}, and free it in any case. */
status auth_read_token(auth *a, const char *path, error *err);
/* Uses the token that the data folder keeps, and makes one unless it has a private one. */
status auth_keep_token(auth *a, const char *dir, error *err);
status auth_allow_host(auth *a, const char *name, error *err);
void auth_free(auth *a);

/* A request's headers. One that is absent is empty. */
typedef struct {
    span host, origin, fetch_site, fetch_mode;
} provenance;

/* ERR_DENIED for a request to a name that is not ours, or from another site's page. */
status auth_check_provenance(const auth *a, const provenance *from, error *err);
/* These take as long for a near miss as for a wide one. */
bool auth_accepts_token(const auth *a, span offered);
bool auth_accepts_cookie(const auth *a, span offered);
