#include "serve/http/exchange.h"

#include "base/memory.h"
#include "base/record.h"
#include "base/utf8.h"
#include "keep/store/disk.h"

#include <assert.h>
#include <fcntl.h>
#include <unistd.h>

enum { SPOOL_BYTES_MIN = 32 << 10 };

/* Only this server's own files may run or load, and no string may become markup. */
#define CONTENT_POLICY                                                                                    \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; " \
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; "   \
    "trusted-types 'none'"

client_socket request_socket(const request *r)
{
    return client_socket_of_fd(
        MHD_get_connection_info(r->connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd);
}

static span look_up(const request *r, enum MHD_ValueKind kind, const char *name)
{
    const char *value = MHD_lookup_connection_value(r->connection, kind, name);
    return span_of(value ? value : "");
}

span request_header(const request *r, const char *name)
{
    return look_up(r, MHD_HEADER_KIND, name);
}

span request_cookie(const request *r, const char *name)
{
    return look_up(r, MHD_COOKIE_KIND, name);
}

span request_argument(const request *r, const char *name)
{
    return look_up(r, MHD_GET_ARGUMENT_KIND, name);
}

typedef struct {
    json_object *params;
    bool is_garbled;
} gathering;

static enum MHD_Result add_argument(void *context, enum MHD_ValueKind kind, const char *name,
                                    size_t name_size, const char *text, size_t size)
{
    (void)kind;
    gathering *g = context;
    g->is_garbled = strlen(name) != name_size || !utf8_is_valid(span_of(name));
    if (g->is_garbled || !name_size)
        return g->is_garbled ? MHD_NO : MHD_YES;
    json_object *value = text ? json_object_new_string_len(text, (int)size) : json_object_new_boolean(true);
    json_object *earlier = json_object_get(json_object_object_get(g->params, name));
    if (earlier) {
        bool is_list = json_object_is_type(earlier, json_type_array);
        json_object *list = is_list ? earlier : json_object_new_array();
        if (!is_list)
            json_object_array_add(list, earlier);
        json_object_array_add(list, value);
        value = list;
    }
    json_object_object_add(g->params, name, value);
    return MHD_YES;
}

status request_params(const request *r, json_object **out, error *err)
{
    *out = r->body.size ? record_parse(r->body) : json_object_new_object();
    if (!*out)
        return fail(err, ERR_INVALID, "the body is not a JSON object in UTF-8");
    gathering g = {.params = *out};
    MHD_get_connection_values_n(r->connection, MHD_GET_ARGUMENT_KIND, add_argument, &g);
    return g.is_garbled ? fail(err, ERR_INVALID, "a parameter's name is not valid UTF-8") : OK;
}

buffer *reply_start(reply *out, const char *type)
{
    out->code = MHD_HTTP_OK;
    out->type = type;
    return &out->body;
}

void reply_json(reply *out, json_object *value)
{
    buffer_printf(reply_start(out, "application/json"), "%s\n", record_json(value).data);
    json_object_put(value);
}

void reply_refusal(reply *out, unsigned code, const error *why, json_object *details)
{
    /* A message may quote bytes that are not UTF-8, or have been cut inside a character. */
    span message = span_of(why->message);
    while (!utf8_is_valid(message))
        message.size--;
    json_object *body = details ? details : json_object_new_object();
    record_set_text(body, "error", message);
    record_set_integer(body, "code", why->code);
    reply_json(out, body);
    out->code = code;
}

static unsigned http_code_of(status code)
{
    switch (code) {
    case ERR_INVALID:
    case ERR_TOO_LARGE:
    case ERR_USAGE:
        return MHD_HTTP_BAD_REQUEST;
    case ERR_DENIED:
        return MHD_HTTP_FORBIDDEN;
    case ERR_NOT_FOUND:
        return MHD_HTTP_NOT_FOUND;
    case ERR_CONFLICT:
        return MHD_HTTP_CONFLICT;
    case ERR_BUSY:
    case ERR_STOPPED:
    case ERR_TIMEOUT:
        return MHD_HTTP_SERVICE_UNAVAILABLE;
    default:
        return MHD_HTTP_INTERNAL_SERVER_ERROR;
    }
}

void reply_failure(reply *out, const error *why, json_object *details)
{
    reply_refusal(out, http_code_of(why->code), why, details);
}

buffer *reply_add_header(reply *out, const char *name)
{
    assert(out->header_count < REPLY_HEADERS_MAX);
    out->headers[out->header_count].name = name;
    return &out->headers[out->header_count++].value;
}

void reply_set_header(reply *out, const char *name, const char *value)
{
    buffer_printf(reply_add_header(out, name), "%s", value);
}

/* On a full disk it stays in memory: answering matters more. */
void reply_spool(reply *out, const char *dir)
{
    if (out->body.size < SPOOL_BYTES_MIN)
        return;
    char *path = memory_printf("%s/reply-XXXXXX", dir);
    int fd = mkostemp(path, O_CLOEXEC);
    if (fd >= 0 && unlink(path) == 0 && disk_write(fd, path, buffer_span(&out->body), 0, NULL) == OK)
        out->stream = MHD_create_response_from_fd64(out->body.size, fd);
    if (out->stream)
        buffer_free(&out->body);
    else if (fd >= 0)
        close(fd);
    free(path);
}

enum MHD_Result reply_send(reply *out, struct MHD_Connection *link)
{
    const char *const headers[][2] = {
        {"Content-Type", out->type},           {"Content-Security-Policy", CONTENT_POLICY},
        {"X-Content-Type-Options", "nosniff"}, {"Cross-Origin-Resource-Policy", "same-origin"},
        {"Referrer-Policy", "same-origin"},    {"Cache-Control", "no-store"},
    };
    struct MHD_Response *response =
        out->stream ? out->stream
                    : MHD_create_response_from_buffer(out->body.size, out->body.data, MHD_RESPMEM_MUST_COPY);
    for (size_t i = 0; response && i < COUNT_OF(headers); i++)
        MHD_add_response_header(response, headers[i][0], headers[i][1]);
    for (size_t i = 0; i < out->header_count; i++) {
        MHD_add_response_header(response, out->headers[i].name, out->headers[i].value.data);
        buffer_free(&out->headers[i].value);
    }
    enum MHD_Result queued = MHD_queue_response(link, out->code, response);
    MHD_destroy_response(response);
    buffer_free(&out->body);
    return queued;
}
