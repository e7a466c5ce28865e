#include "input/feeds/transfer.h"

#include "base/memory.h"
#include "input/feeds/address_filter.h"
#include "input/feeds/robots.h"

#include <assert.h>

/* Once all transfers together hold this much, those that are not small must give way. */
enum { SHARED_BYTES_MAX = 20 << 20, SMALL_BYTES = 256 << 10, VALIDATOR_BYTES_MAX = 1024 };

/* libcurl calls this with each address that it is about to connect to, after any name was looked up. */
static curl_socket_t open_public_socket(void *context, curlsocktype purpose, struct curl_sockaddr *address)
{
    (void)purpose;
    transfer *t = context;
    if (address_is_public(&address->addr))
        return socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
    error_set(&t->refusal, ERR_DENIED, "it has no public address, and is not the host of a listed feed");
    return CURL_SOCKET_BAD;
}

/* Counts here, because libcurl's own limit misses compressed and chunked bodies. */
static size_t take_bytes(char *data, size_t one, size_t size, void *context)
{
    (void)one;
    transfer *t = context;
    size_t taken = MIN(size, t->asked.bytes_max - t->body.size);
    if (*t->shared_bytes > SHARED_BYTES_MAX && t->body.size > SMALL_BYTES) {
        error_set(&t->refusal, ERR_BUSY, "too many large answers came at once");
        return 0;
    }
    buffer_append(&t->body, data, taken);
    *t->shared_bytes += taken;
    if (taken < size)
        error_set(&t->refusal, ERR_TOO_LARGE, "the answer is longer than the limit of %zu bytes",
                  t->asked.bytes_max);
    return taken;
}

static void add_header(transfer *t, const char *name, const char *value)
{
    if (!value || !*value)
        return;
    char *line = memory_printf("%s: %s", name, value);
    t->headers = curl_slist_append(t->headers, line);
    free(line);
}

void cookie_jar_empty(cookie_jar *jar)
{
    curl_slist_free_all(jar->lines);
    jar->lines = NULL;
}

static void identify(CURL *easy, const url *to, const request *asked)
{
    const url *login = asked->login;
    if (login && (*login->user || *login->password) && strcmp(login->origin, to->origin) == 0) {
        curl_easy_setopt(easy, CURLOPT_USERNAME, login->user);
        curl_easy_setopt(easy, CURLOPT_PASSWORD, login->password);
    }
    if (!asked->cookies)
        return;
    curl_easy_setopt(easy, CURLOPT_COOKIEFILE, ""); /* Turns cookies on, and reads no file. */
    for (const struct curl_slist *line = asked->cookies->lines; line; line = line->next)
        curl_easy_setopt(easy, CURLOPT_COOKIELIST, line->data);
}

void transfer_open(transfer *t, const url *to, bool trusted, const request *asked, double timeout_s,
                   size_t *shared_bytes)
{
    *t = (transfer){.easy = curl_easy_init(), .asked = *asked, .shared_bytes = shared_bytes};
    assert(t->easy);
    add_header(t, "If-None-Match", asked->etag);
    add_header(t, "If-Modified-Since", asked->last_modified);
    curl_easy_setopt(t->easy, CURLOPT_URL, to->whole);
    curl_easy_setopt(t->easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(t->easy, CURLOPT_HTTPHEADER, t->headers);
    curl_easy_setopt(t->easy, CURLOPT_USERAGENT, ROBOT_NAME "/" SENSEWIRE_VERSION);
    curl_easy_setopt(t->easy, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(t->easy, CURLOPT_TIMEOUT_MS, (long)(timeout_s * 1000));
    curl_easy_setopt(t->easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(t->easy, CURLOPT_QUICK_EXIT, 1L); /* Never wait for a stuck name server. */
    curl_easy_setopt(t->easy, CURLOPT_ERRORBUFFER, t->message);
    curl_easy_setopt(t->easy, CURLOPT_WRITEFUNCTION, take_bytes);
    curl_easy_setopt(t->easy, CURLOPT_WRITEDATA, t);
    identify(t->easy, to, asked);
    if (trusted)
        return;
    curl_easy_setopt(t->easy, CURLOPT_PROXY, ""); /* A proxy would hide the address from us. */
    curl_easy_setopt(t->easy, CURLOPT_OPENSOCKETFUNCTION, open_public_socket);
    curl_easy_setopt(t->easy, CURLOPT_OPENSOCKETDATA, t);
}

/* A copy of a header that is fit to be sent back, or else an empty string. */
static char *validator(CURL *easy, const char *name)
{
    struct curl_header *header;
    bool fit = curl_easy_header(easy, name, 0, CURLH_HEADER, -1, &header) == CURLHE_OK &&
               strlen(header->value) <= VALIDATOR_BYTES_MAX && !strpbrk(header->value, "\r\n");
    return memory_printf("%s", fit ? header->value : "");
}

static const char *info_text(CURL *easy, CURLINFO which)
{
    const char *text = NULL;
    curl_easy_getinfo(easy, which, &text);
    return text ? text : "";
}

response transfer_response(transfer *t, const url *to, CURLcode result)
{
    t->etag = validator(t->easy, "ETag");
    t->last_modified = validator(t->easy, "Last-Modified");
    response r = {.body = buffer_span(&t->body),
                  .url = to->shown,
                  .content_type = info_text(t->easy, CURLINFO_CONTENT_TYPE),
                  .etag = t->etag,
                  .last_modified = t->last_modified,
                  .location = info_text(t->easy, CURLINFO_REDIRECT_URL)};
    if (t->asked.cookies) {
        cookie_jar_empty(t->asked.cookies);
        curl_easy_getinfo(t->easy, CURLINFO_COOKIELIST, &t->asked.cookies->lines);
    }
    curl_off_t retry_after_s = 0;
    curl_easy_getinfo(t->easy, CURLINFO_RESPONSE_CODE, &r.status);
    curl_easy_getinfo(t->easy, CURLINFO_RETRY_AFTER, &retry_after_s);
    r.retry_after_s = (double)MAX(retry_after_s, 0);

    if (result == CURLE_OK || (t->refusal.code == ERR_TOO_LARGE && t->asked.keep_start))
        return r;
    if (t->refusal.code != OK)
        r.failure = t->refusal;
    else
        error_set(&r.failure, result == CURLE_OPERATION_TIMEDOUT ? ERR_TIMEOUT : ERR_IO, "%s",
                  *t->message ? t->message : curl_easy_strerror(result));
    if (r.failure.code == ERR_DENIED)
        error_place(&r.failure, "%s", to->host);
    return r;
}

void transfer_close(transfer *t)
{
    if (!t->easy)
        return;
    *t->shared_bytes -= t->body.size;
    curl_easy_cleanup(t->easy);
    curl_slist_free_all(t->headers);
    buffer_free(&t->body);
    free(t->etag);
    free(t->last_modified);
    *t = (transfer){0};
}
