#include "engine/events/webhook_client.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/record.h"
#include "base/url.h"

#include <curl/curl.h>
#include <inttypes.h>

enum { POST_TIMEOUT_MS = 20000 };

struct webhook_client {
    CURL *curl;
    url address;
    webhook_format format;
    const _Atomic double *deadline_s;
};

static size_t ignore_body(const char *data, size_t size, size_t count, void *context)
{
    (void)data, (void)context;
    return size * count;
}

static int is_past_deadline(void *context, curl_off_t a, curl_off_t b, curl_off_t c, curl_off_t d)
{
    (void)a, (void)b, (void)c, (void)d;
    const webhook_client *client = context;
    return client->deadline_s && clock_steady_s() >= *client->deadline_s;
}

static status set_up(webhook_client *c, const webhook_config *config, error *err)
{
    if (url_parse(span_of(config->url), &c->address, NULL) != OK)
        return fail(err, ERR_USAGE, "--webhook needs a URL that starts with http:// or https://");
    c->format = config->format == WEBHOOK_BY_HOST ? webhook_format_of_host(c->address.host) : config->format;
    c->curl = curl_easy_init();
    if (!c->curl)
        return fail(err, ERR_IO, "libcurl could not start");
    curl_easy_setopt(c->curl, CURLOPT_URL, c->address.whole);
    curl_easy_setopt(c->curl, CURLOPT_USERAGENT, "sensewire/" SENSEWIRE_VERSION);
    curl_easy_setopt(c->curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(c->curl, CURLOPT_TIMEOUT_MS, (long)POST_TIMEOUT_MS);
    curl_easy_setopt(c->curl, CURLOPT_WRITEFUNCTION, ignore_body);
    curl_easy_setopt(c->curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(c->curl, CURLOPT_XFERINFOFUNCTION, is_past_deadline);
    curl_easy_setopt(c->curl, CURLOPT_XFERINFODATA, c);
    return OK;
}

status webhook_client_new(const webhook_config *config, const _Atomic double *deadline_s,
                          webhook_client **out, error *err)
{
    webhook_client *c = NEW(webhook_client, 1);
    c->deadline_s = deadline_s;
    status st = set_up(c, config, err);
    if (st != OK)
        webhook_client_free(c);
    *out = st == OK ? c : NULL;
    return st;
}

void webhook_client_free(webhook_client *c)
{
    if (!c)
        return;
    curl_easy_cleanup(c->curl);
    url_free(&c->address);
    free(c);
}

static CURLcode perform(webhook_client *c, json_object *alert)
{
    buffer body = {0};
    webhook_format_body(c->format, alert, &body);
    char *seq = memory_printf("Sensewire-Seq: %" PRId64, record_integer(alert, "seq"));
    struct curl_slist *headers = curl_slist_append(NULL, "Content-Type: application/json");
    headers = curl_slist_append(curl_slist_append(headers, "Expect:"), seq);
    curl_easy_setopt(c->curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(c->curl, CURLOPT_POSTFIELDS, body.data);
    CURLcode result = curl_easy_perform(c->curl);
    curl_slist_free_all(headers);
    free(seq);
    buffer_free(&body);
    return result;
}

status webhook_client_post(webhook_client *c, json_object *alert, double *retry_after_s, error *err)
{
    *retry_after_s = 0;
    CURLcode result = perform(c, alert);
    if (result != CURLE_OK)
        return fail(err, ERR_IO, "the webhook at %s does not answer (%s)", c->address.host,
                    curl_easy_strerror(result));
    long code = 0;
    curl_off_t asked_s = 0;
    curl_easy_getinfo(c->curl, CURLINFO_RESPONSE_CODE, &code);
    curl_easy_getinfo(c->curl, CURLINFO_RETRY_AFTER, &asked_s);
    if (code / 100 == 2)
        return OK;
    *retry_after_s = (double)MAX(asked_s, 0);
    /* Only an objection to the alert itself is final. A wrong address or key can be mended. */
    status kind = code == 400 || code == 413 || code == 422 ? ERR_INVALID : ERR_IO;
    return fail(err, kind, "the webhook at %s answers with status %ld", c->address.host, code);
}
