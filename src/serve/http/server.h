/* The HTTP server: the dashboard, the API, events, metrics and probes. Each connection has a thread, and none
 * of them ever holds anything that the engine waits for. docs/http.md describes it. */
#pragma once

#include "engine/engine.h"

typedef struct http_server http_server;

/* `dir` is borrowed for as long as the server lives. */
typedef struct {
    const char *dir;
    const char *address;           /* PORT or ADDRESS:PORT. */
    const char *token_path;        /* Or NULL for the folder's own, which serves only this machine. */
    const char *const *host_names; /* Names by which clients reach it, besides localhost. */
    size_t host_name_count;
} http_config;

/* Checks the config and takes the port, so that a mistake shows before an engine starts. On failure *out is
 * NULL. */
status http_server_open(const http_config *config, http_server **out, error *err);
/* Starts answering. The engine must outlive the server. */
status http_server_start(http_server *h, engine *e, error *err);
/* Ends every connection, and cancels its query. NULL is fine. */
void http_server_close(http_server *h);

/* Such as "http://127.0.0.1:8080/", with "?token=..." if the token is the folder's own. It stays the
 * server's. */
const char *http_server_url(const http_server *h);
