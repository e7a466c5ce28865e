#include "serve/http/routes.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/record.h"
#include "base/scan.h"
#include "base/utf8.h"
#include "input/feeds/feed_report.h"
#include "serve/export/query_csv.h"
#include "serve/http/assets.h"
#include "serve/http/atom_feed.h"
#include "serve/http/event_stream.h"
#include "serve/http/metrics.h"
#include "serve/query/params.h"
#include "serve/query/query.h"

#include <inttypes.h>
#include <sys/stat.h>

#define API "/api/v1/"
#define CSV ".csv"
enum { FEED_ENTRIES = 50, COOKIE_LIFE_S = 30 * 86400 };

typedef enum { BY_GET = 1, BY_POST = 2 } methods;

/* A route either fills the reply or fails. `given` is the request's parameters. */
typedef status route_fn(server_state *s, const request *r, json_object *given, reply *out, error *err);

typedef struct {
    const char *path;
    route_fn *answer;
    bool is_probe; /* It tells nothing of the data, so anyone may ask. */
    methods methods;
} route;

typedef struct query_reply {
    query_job work;
    void (*render)(const struct query_reply *q, json_object *result);
    const csv_table *table;
    const char *dir;
    reply *out;
} query_reply;

static void respond(query_job *work, json_object *result, const error *failure)
{
    query_reply *q = (query_reply *)work;
    if (failure)
        reply_failure(q->out, failure, json_object_get(result));
    else
        q->render(q, result);
    reply_spool(q->out, q->dir);
}

static status run_query(server_state *s, const request *r, query_reply *q, error *err)
{
    q->work.respond = respond;
    q->dir = s->dir;
    engine_run_query(s->engine, &q->work, request_socket(r), &s->stopping);
    return q->out->code ? OK : fail(err, ERR_STOPPED, "the query was cancelled");
}

static void render_json(const query_reply *q, json_object *result)
{
    reply_json(q->out, json_object_get(result));
}

static status answer_query(server_state *s, const request *r, json_object *given, reply *out, error *err)
{
    query_reply q = {
        .work = {.name = r->path + strlen(API), .params = given}, .render = render_json, .out = out};
    return run_query(s, r, &q, err);
}

/* NULL unless the path is that of a query's table. */
static const csv_table *find_table(const char *path)
{
    span whole = span_of(path), name = span_before(whole, whole.size - strlen(CSV));
    bool fits = strncmp(path, API, strlen(API)) == 0 && strcmp(path + name.size, CSV) == 0;
    return fits ? csv_table_of(span_after(name, strlen(API))) : NULL;
}

static void render_csv(const query_reply *q, json_object *result)
{
    sink rows = sink_to_buffer(reply_start(q->out, "text/csv; charset=utf-8"));
    csv_table_write(&rows, q->table, result);
    reply_set_header(q->out, "Content-Disposition", "attachment");
}

static status answer_csv(server_state *s, const request *r, json_object *given, reply *out, error *err)
{
    const csv_table *table = find_table(r->path);
    query_reply q = {
        .work = {.name = table->query, .params = given}, .render = render_csv, .table = table, .out = out};
    return run_query(s, r, &q, err);
}

static void render_atom_feed(const query_reply *q, json_object *result)
{
    atom_feed_write(result, reply_start(q->out, ATOM_FEED_TYPE));
}

static status answer_atom_feed(server_state *s, const request *r, json_object *given, reply *out, error *err)
{
    record_set_text(given, "order", span_of("newest"));
    if (!json_object_object_get(given, "limit"))
        record_set_integer(given, "limit", FEED_ENTRIES);
    query_reply q = {.work = {.name = "alerts", .params = given}, .render = render_atom_feed, .out = out};
    return run_query(s, r, &q, err);
}

/* A hash of when the files that users change were last written. */
static uint64_t notes_revision(const char *dir)
{
    static const char *const files[] = {"notes.db", "senses.db"};
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        char *path = memory_printf("%s/%s", dir, files[i]);
        struct stat about;
        if (stat(path, &about) == 0)
            hash =
                hash_pair(hash_pair(hash, (uint64_t)about.st_mtim.tv_sec), (uint64_t)about.st_mtim.tv_nsec);
        free(path);
    }
    return hash;
}

static status answer_status(server_state *s, const request *r, json_object *given, reply *out, error *err)
{
    (void)r;
    TRY(params_end(&(params){.given = given}, err));
    json_object *report = engine_status(s->engine);
    char *dir = realpath(s->dir, NULL), *revision = memory_printf("%016" PRIx64, notes_revision(s->dir));
    record_set_text(report, "dir", span_of(dir && utf8_is_valid(span_of(dir)) ? dir : NULL));
    record_set_text(report, "notes_revision", span_of(revision));
    free(dir);
    free(revision);
    reply_json(out, report);
    return OK;
}

static status answer_feeds(server_state *s, const request *r, json_object *given, reply *out, error *err)
{
    (void)r;
    json_object *health;
    TRY(params_end(&(params){.given = given}, err));
    TRY(feed_report(s->dir, &health, err));
    reply_json(out, health);
    return OK;
}

static status answer_metrics(server_state *s, const request *r, json_object *given, reply *out, error *err)
{
    (void)r, (void)given, (void)err;
    metrics_write(s, reply_start(out, METRICS_TYPE));
    return OK;
}

static status answer_health(server_state *s, const request *r, json_object *given, reply *out, error *err)
{
    (void)r, (void)given;
    if (*engine_failed(s->engine))
        return fail(err, ERR_STOPPED, "the engine has failed");
    buffer_printf(reply_start(out, "text/plain"), "ok\n");
    return OK;
}

static status answer_readiness(server_state *s, const request *r, json_object *given, reply *out, error *err)
{
    if (health_check_ready(engine_health(s->engine), NULL) != OK)
        return fail(err, ERR_BUSY, "the engine is waiting out a failure; `sensewire status` names it");
    return answer_health(s, r, given, out, err);
}

static const asset *find_asset(const char *path)
{
    const char *wanted = strcmp(path, "/") == 0 ? "/index.html" : path;
    const asset *a = assets;
    while (a->path && strcmp(a->path, wanted) != 0)
        a++;
    return a->path ? a : NULL;
}

/* The browser trades the link for a cookie, which keeps the token out of its address bar and from scripts. */
static void sign_in(const auth *a, const request *r, reply *out)
{
    reply_start(out, "text/plain");
    out->code = MHD_HTTP_SEE_OTHER;
    reply_set_header(out, "Location", "./");
    buffer_printf(reply_add_header(out, "Set-Cookie"), "%s=%s; Max-Age=%d; HttpOnly; SameSite=Lax%s",
                  a->cookie_name.data, a->cookie_value.data, COOKIE_LIFE_S,
                  span_is(request_header(r, "X-Forwarded-Proto"), "https") ? "; Secure" : "");
}

static status answer_asset(server_state *s, const request *r, json_object *given, reply *out, error *err)
{
    (void)given, (void)err;
    const asset *a = find_asset(r->path);
    if (strcmp(r->path, "/") == 0 && request_argument(r, "token").size)
        sign_in(&s->auth, r, out);
    else
        buffer_append(reply_start(out, a->type), a->bytes, a->size);
    return OK;
}

static route_fn answer_index;

/* Each query has a route too, as has each table and each asset. */
static const route routes[] = {
    {API, answer_index, false, BY_GET},
    {API "status", answer_status, false, BY_GET},
    {API "feeds", answer_feeds, false, BY_GET},
    {API "stream", event_stream_open, false, BY_GET},
    {"/alerts.atom", answer_atom_feed, false, BY_GET},
    {"/metrics", answer_metrics, false, BY_GET},
    {"/healthz", answer_health, true, BY_GET},
    {"/readyz", answer_readiness, true, BY_GET},
};

static status answer_index(server_state *s, const request *r, json_object *given, reply *out, error *err)
{
    (void)s, (void)r;
    TRY(params_end(&(params){.given = given}, err));
    json_object *index = json_object_new_object();
    record_set_text(index, "version", span_of(SENSEWIRE_VERSION));
    json_object *paths = record_add_list(index, "paths");
    for (size_t i = 0; i < COUNT_OF(routes); i++)
        json_object_array_add(paths, json_object_new_string(routes[i].path));
    for (size_t i = 0; query_nth_name(i); i++) {
        char *path = memory_printf(API "%s", query_nth_name(i));
        json_object_array_add(paths, json_object_new_string(path));
        free(path);
    }
    for (size_t i = 0; csv_table_nth(i); i++) {
        char *path = memory_printf(API "%s" CSV, csv_table_nth(i)->query);
        json_object_array_add(paths, json_object_new_string(path));
        free(path);
    }
    reply_json(out, index);
    return OK;
}

/* Its `answer` is NULL if there is none. */
static route find_route(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(routes); i++)
        if (strcmp(routes[i].path, path) == 0)
            return routes[i];
    bool is_api = strncmp(path, API, strlen(API)) == 0;
    for (size_t i = 0; is_api && query_nth_name(i); i++)
        if (strcmp(query_nth_name(i), path + strlen(API)) == 0)
            return (route){path, answer_query, false,
                           query_writes(query_nth_name(i)) ? BY_POST : BY_GET | BY_POST};
    if (find_table(path))
        return (route){path, answer_csv, false, BY_GET};
    return (route){path, find_asset(path) ? answer_asset : NULL, false, BY_GET};
}

/* A script sends the token as a bearer. A browser has it in a cookie, and a feed reader in the address or as
 * a password. */
bool routes_has_token(const server_state *s, const request *r)
{
    if (auth_accepts_token(&s->auth, request_argument(r, "token")) ||
        auth_accepts_cookie(&s->auth, request_cookie(r, s->auth.cookie_name.data)))
        return true;
    span header = request_header(r, "Authorization");
    if (span_starts(header, "bearer "))
        return auth_accepts_token(&s->auth, span_trim(span_after(header, strlen("bearer "))));
    char *password = NULL, *user = MHD_basic_auth_get_username_password(r->connection, &password);
    bool is_right = auth_accepts_token(&s->auth, span_of(password));
    MHD_free(user);
    MHD_free(password);
    return is_right;
}

static methods method_of(const request *r)
{
    if (strcmp(r->method, "GET") == 0 || strcmp(r->method, "HEAD") == 0)
        return BY_GET;
    return strcmp(r->method, "POST") == 0 ? BY_POST : 0;
}

/* Gives the HTTP status that refuses the request, or 0. */
static unsigned refusal_of(const server_state *s, const request *r, const route *to, reply *out, error *err)
{
    provenance from = {request_header(r, "Host"), request_header(r, "Origin"),
                       request_header(r, "Sec-Fetch-Site"), request_header(r, "Sec-Fetch-Mode")};
    if (!to->is_probe && auth_check_provenance(&s->auth, &from, err) != OK)
        return MHD_HTTP_FORBIDDEN;
    if (!to->is_probe && !routes_has_token(s, r)) {
        error_set(err, ERR_DENIED,
                  "open the link that `sensewire serve` printed, or send the token as a bearer token or a "
                  "password; it is in the file " TOKEN_FILE
                  " of the data folder, or in that of --http-token");
        reply_set_header(out, "WWW-Authenticate", "Basic realm=\"Sensewire\"");
        return MHD_HTTP_UNAUTHORIZED;
    }
    if (!to->answer) {
        error_set(err, ERR_NOT_FOUND, "there is no such path; " API " lists them");
        return MHD_HTTP_NOT_FOUND;
    }
    if (!(to->methods & method_of(r))) {
        static const char *const names[] = {"", "GET, HEAD", "POST", "GET, HEAD, POST"};
        error_set(err, ERR_USAGE, "%s takes only %s", to->path, names[to->methods]);
        reply_set_header(out, "Allow", names[to->methods]);
        return MHD_HTTP_METHOD_NOT_ALLOWED;
    }
    /* No form can send this type, and no other site's script can without leave, which is never given. */
    if (method_of(r) == BY_POST && !span_starts(request_header(r, "Content-Type"), "application/json")) {
        error_set(err, ERR_INVALID, "a POST needs the header Content-Type: application/json");
        return MHD_HTTP_UNSUPPORTED_MEDIA_TYPE;
    }
    return 0;
}

void routes_answer(server_state *s, const request *r, reply *out)
{
    error err;
    route to = find_route(r->path);
    unsigned refusal = refusal_of(s, r, &to, out, &err);
    const asset *page = find_asset("/signed_out.html");
    if (refusal == MHD_HTTP_UNAUTHORIZED && page && strstr(request_header(r, "Accept").data, "text/html")) {
        buffer_append(reply_start(out, page->type), page->bytes, page->size);
        out->code = refusal;
        return;
    }
    if (refusal) {
        reply_refusal(out, refusal, &err, NULL);
        return;
    }
    json_object *given;
    status st = request_params(r, &given, &err);
    if (st == OK) {
        json_object_object_del(given, "token");
        st = to.answer(s, r, given, out, &err);
    }
    if (st != OK)
        reply_failure(out, &err, NULL);
    json_object_put(given);
}
