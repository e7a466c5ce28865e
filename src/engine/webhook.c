#include "engine/webhook.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/record.h"
#include "store/events.h"
#include "store/place.h"

#include <curl/curl.h>
#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <time.h>

enum {
    FIRST_PAUSE_MS = 250,
    LONGEST_PAUSE_MS = 300000,
    POST_TIMEOUT_MS = 20000,
    PARTING_MS = 4000,
};

struct webhook {
    char *place_path;
    events *store;
    CURL *curl;
    uint64_t place; /* The last alert that needs no more posting. */
    pthread_t thread;

    pthread_mutex_t lock; /* Guards the rest. */
    pthread_cond_t changed;
    bool has_news;
    int64_t stop_ms; /* When to give up, or 0 while the engine runs. */
    webhook_stats stats;
};

typedef enum { POST_NOTHING, POST_SENT, POST_REFUSED, POST_FAILED } outcome;

static int64_t now_ms(void)
{
    return (int64_t)(clock_steady_s() * 1000);
}

/* The message never quotes the URL, as it may hold a secret. */
static status check_url(const char *url, error *err)
{
    CURLU *parts = curl_url();
    char *scheme = NULL;
    bool is_web = curl_url_set(parts, CURLUPART_URL, url, 0) == CURLUE_OK &&
                  curl_url_get(parts, CURLUPART_SCHEME, &scheme, 0) == CURLUE_OK &&
                  (strcmp(scheme, "http") == 0 || strcmp(scheme, "https") == 0);
    curl_free(scheme);
    curl_url_cleanup(parts);
    return is_web ? OK : fail(err, ERR_USAGE, "--webhook needs a URL that starts with http:// or https://");
}

static status load_place(webhook *w, uint64_t last_seq, error *err)
{
    w->place = last_seq;
    status st = place_load(w->place_path, &w->place, err);
    w->place = MIN(w->place, last_seq);
    return st == ERR_NOT_FOUND ? place_save(w->place_path, w->place, err) : st;
}

static size_t ignore_body(const char *data, size_t size, size_t count, void *context)
{
    (void)data;
    (void)context;
    return size * count;
}

static int is_past_stop(void *context, curl_off_t a, curl_off_t b, curl_off_t c, curl_off_t d)
{
    (void)a, (void)b, (void)c, (void)d;
    webhook *w = context;
    pthread_mutex_lock(&w->lock);
    bool is_past = w->stop_ms && now_ms() >= w->stop_ms;
    pthread_mutex_unlock(&w->lock);
    return is_past;
}

/* Chat services show the field `text`. */
static outcome post(webhook *w, json_object *alert)
{
    record_set_text(alert, "text", record_text(alert, "summary"));
    char *key = memory_printf("Sensewire-Seq: %" PRId64, record_integer(alert, "seq"));
    struct curl_slist *headers = curl_slist_append(NULL, "Content-Type: application/json");
    headers = curl_slist_append(curl_slist_append(headers, "Expect:"), key);
    curl_easy_setopt(w->curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(w->curl, CURLOPT_POSTFIELDS,
                     json_object_to_json_string_ext(alert, JSON_C_TO_STRING_PLAIN));
    long code = 0;
    if (curl_easy_perform(w->curl) == CURLE_OK)
        curl_easy_getinfo(w->curl, CURLINFO_RESPONSE_CODE, &code);
    curl_slist_free_all(headers);
    free(key);
    /* Only an objection to the alert itself is final. A wrong address or key can be mended, and loses
     * nothing. */
    return code / 100 == 2                             ? POST_SENT
           : code == 400 || code == 413 || code == 422 ? POST_REFUSED
                                                       : POST_FAILED;
}

static outcome post_next(webhook *w)
{
    json_object *list;
    event_filter next = {.after = w->place, .kind = span_of("alert"), .limit = 1};
    if (events_list(w->store, &next, &list, NULL) != OK)
        return POST_FAILED;
    json_object *alert = json_object_array_get_idx(list, 0);
    outcome result = alert ? post(w, alert) : POST_NOTHING;
    if (result == POST_SENT || result == POST_REFUSED) {
        w->place = (uint64_t)record_integer(alert, "seq");
        place_save(w->place_path, w->place, NULL); /* A failure costs a repeat after a restart. */
    }
    json_object_put(list);
    return result;
}

/* With the lock held. */
static void pause_until(webhook *w, int64_t until_ms)
{
    for (;;) {
        int64_t wake_ms = w->stop_ms ? MIN(until_ms, w->stop_ms) : until_ms;
        struct timespec wake = {wake_ms / 1000, wake_ms % 1000 * 1000000};
        if (pthread_cond_timedwait(&w->changed, &w->lock, &wake) == ETIMEDOUT)
            return;
    }
}

static void *run(void *context)
{
    webhook *w = context;
    int64_t pause_ms = FIRST_PAUSE_MS;
    pthread_mutex_lock(&w->lock);
    while (!w->stop_ms || (w->has_news && now_ms() < w->stop_ms)) {
        if (!w->has_news) {
            pthread_cond_wait(&w->changed, &w->lock);
            continue;
        }
        w->has_news = false;
        pthread_mutex_unlock(&w->lock);
        outcome result = post_next(w);
        pthread_mutex_lock(&w->lock);
        w->has_news |= result != POST_NOTHING;
        w->stats.sent += result == POST_SENT;
        w->stats.refused += result == POST_REFUSED;
        w->stats.retries += result == POST_FAILED;
        if (result == POST_FAILED)
            pause_until(w, now_ms() + pause_ms);
        pause_ms = result == POST_FAILED ? MIN(2 * pause_ms, LONGEST_PAUSE_MS) : FIRST_PAUSE_MS;
    }
    pthread_mutex_unlock(&w->lock);
    return NULL;
}

static status prepare_curl(webhook *w, const char *url, error *err)
{
    w->curl = curl_easy_init();
    if (!w->curl)
        return fail(err, ERR_IO, "libcurl could not start");
    curl_easy_setopt(w->curl, CURLOPT_URL, url);
    curl_easy_setopt(w->curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(w->curl, CURLOPT_USERAGENT, "sensewire/" SENSEWIRE_VERSION);
    curl_easy_setopt(w->curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(w->curl, CURLOPT_TIMEOUT_MS, (long)POST_TIMEOUT_MS);
    curl_easy_setopt(w->curl, CURLOPT_WRITEFUNCTION, ignore_body);
    curl_easy_setopt(w->curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(w->curl, CURLOPT_XFERINFOFUNCTION, is_past_stop);
    curl_easy_setopt(w->curl, CURLOPT_XFERINFODATA, w);
    return OK;
}

static void release(webhook *w)
{
    curl_easy_cleanup(w->curl);
    events_close(w->store);
    pthread_cond_destroy(&w->changed);
    pthread_mutex_destroy(&w->lock);
    free(w->place_path);
    free(w);
}

static status launch(webhook *w, const char *dir, const char *url, uint64_t last_seq, error *err)
{
    TRY(check_url(url, err));
    TRY(load_place(w, last_seq, err));
    TRY(events_open(dir, DATABASE_READ, &w->store, err));
    TRY(prepare_curl(w, url, err));
    errno = pthread_create(&w->thread, NULL, run, w);
    return errno ? fail_errno(err, "cannot start the webhook's thread") : OK;
}

status webhook_start(const char *dir, const char *url, uint64_t last_seq, webhook **out, error *err)
{
    webhook *w = NEW(webhook, 1);
    w->place_path = memory_printf("%s/" WEBHOOK_PLACE_FILE, dir);
    w->has_news = true;
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&w->changed, &monotonic);
    pthread_condattr_destroy(&monotonic);
    pthread_mutex_init(&w->lock, NULL);
    status st = launch(w, dir, url, last_seq, err);
    if (st != OK)
        release(w);
    *out = st == OK ? w : NULL;
    return st;
}

void webhook_wake(webhook *w)
{
    if (!w)
        return;
    pthread_mutex_lock(&w->lock);
    w->has_news = true;
    pthread_cond_signal(&w->changed);
    pthread_mutex_unlock(&w->lock);
}

webhook_stats webhook_get_stats(webhook *w)
{
    if (!w)
        return (webhook_stats){0};
    pthread_mutex_lock(&w->lock);
    webhook_stats stats = w->stats;
    pthread_mutex_unlock(&w->lock);
    return stats;
}

void webhook_stop(webhook *w)
{
    if (!w)
        return;
    pthread_mutex_lock(&w->lock);
    w->stop_ms = now_ms() + PARTING_MS;
    pthread_cond_signal(&w->changed);
    pthread_mutex_unlock(&w->lock);
    pthread_join(w->thread, NULL);
    release(w);
}
