/* A request and its reply, as the routes see them. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "serve/wire/client_socket.h"

#include <json.h>
#include <microhttpd.h>

enum { HTTP_BODY_BYTES_MAX = 1 << 20, REPLY_HEADERS_MAX = 2 };

typedef struct {
    struct MHD_Connection *connection;
    const char *method, *path;
    span body;
} request;

/* Start from {0}. */
typedef struct {
    unsigned code;
    const char *type;
    buffer body;
    struct MHD_Response *stream; /* Instead of a body. */
    struct {
        const char *name;
        buffer value;
    } headers[REPLY_HEADERS_MAX]; /* Besides those that every reply has. */
    size_t header_count;
} reply;

client_socket request_socket(const request *r);
/* Each is empty if the request has none of that name. */
span request_header(const request *r, const char *name);
span request_cookie(const request *r, const char *name);
span request_argument(const request *r, const char *name);
/* The parameters of the address and of a JSON body, as one object that the caller releases in any case. One
 * that is given twice becomes a list. */
status request_params(const request *r, json_object **out, error *err);

/* Starts a reply of 200 OK, and lends its body for filling. */
buffer *reply_start(reply *out, const char *type);
/* These three take over the object that they are given, which for a failure may be NULL. */
void reply_json(reply *out, json_object *value);
void reply_refusal(reply *out, unsigned code, const error *why, json_object *details);
/* The HTTP status follows from the error's code. */
void reply_failure(reply *out, const error *why, json_object *details);
/* Lends the value for filling. */
buffer *reply_add_header(reply *out, const char *name);
void reply_set_header(reply *out, const char *name, const char *value);

/* Moves a large body to a nameless file in the folder, so that a client that does not read it holds no
 * memory. */
void reply_spool(reply *out, const char *dir);

/* Hands the reply to the connection, with the headers that every reply has, and frees it. */
enum MHD_Result reply_send(reply *out, struct MHD_Connection *link);
