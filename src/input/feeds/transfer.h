/* One HTTP request, with our limits set on it. It follows no redirect. */
#pragma once

#include "base/buffer.h"
#include "base/url.h"

#include <curl/curl.h>

/* Start from {0}. */
typedef struct {
    struct curl_slist *lines;
} cookie_jar;

void cookie_jar_empty(cookie_jar *jar);

/* The pointers are borrowed, and may be NULL. */
typedef struct {
    const char *etag, *last_modified; /* For a conditional request. */
    size_t bytes_max;                 /* After decompression. */
    bool keep_start;                  /* A longer body is cut short instead of refused. */
    const url *login;    /* Its user name and password go with any request to its origin, and to no other. */
    cookie_jar *cookies; /* Read, and then refilled. */
} request;

/* All is borrowed, and no string is NULL. */
typedef struct {
    error failure; /* Its code is OK if the server answered in full, whatever it said. */
    long status;
    span body;
    const char *url; /* That gave this answer, without any password. */
    const char *content_type, *etag, *last_modified;
    const char *location; /* Where a redirect leads. */
    bool is_permanent;    /* Every redirect that led here, if any, was a 301 or 308. */
    double retry_after_s;
} response;

typedef struct {
    CURL *easy;
    struct curl_slist *headers;
    request asked;
    buffer body;
    size_t *shared_bytes; /* What all transfers hold. */
    error refusal;        /* Why we cut it off. */
    char message[CURL_ERROR_SIZE];
    char *etag, *last_modified;
} transfer;

/* Unless the host is `trusted`, only a public address is connected to. *t must not move until it is closed.
 */
void transfer_open(transfer *t, const url *to, bool trusted, const request *asked, double timeout_s,
                   size_t *shared_bytes);
response transfer_response(transfer *t, const url *to, CURLcode result);
/* Leaves it {0}, which may be closed again. */
void transfer_close(transfer *t);
