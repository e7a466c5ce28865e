#include "engine/network/read_requests.h"

#include "base/budget.h"
#include "base/clock.h"
#include "base/hash.h"
#include "base/record.h"
#include "engine/network/query_server.h"
#include "engine/network/store_reader.h"
#include "serve/query/query.h"
#include "serve/wire/curve.h"

#include <math.h>

#define IDLE_S 30.0    /* Then files are closed, so that removed snapshots give their space back. */
#define PATIENCE_S 5.0 /* With a client that leaves a large reply unread, when another needs the room. */
#define HANG_UP_CHECK_S 0.25
enum {
    CLIENTS_MAX = 4096,
    REPLIES_OWED_MAX = 2,
    REQUEST_BYTES_MAX = 64 << 10,
    LARGE_BYTES = 384 << 10,
    NICENESS = 10
};

typedef struct {
    uint64_t peer_hash;
    client_socket socket;
    unsigned unanswered;
    bool is_served; /* One of its requests is with a thread. The next waits, which keeps them in order. */
    unsent_count unsent;
    double replied_s;
} client;

typedef struct read_request {
    query_job work;
    job_queue *queue; /* NULL until it is submitted. */
    client *client;
    peer peer;
    zmq_msg_t frame;
    message parsed;
    buffer name, reply;
    TAILQ_ENTRY(read_request) link;
} read_request;

struct read_requests {
    shared_state *shared;
    job_queue *readers;
    TAILQ_HEAD(, read_request) open; /* Oldest first. */
    double checked_s;
    client clients[CLIENTS_MAX];
};

static void *open_reader(void *shared)
{
    return store_reader_new(shared);
}

static void close_reader(void *reader)
{
    store_reader_free(reader);
}

status read_requests_new(shared_state *shared, read_requests **out, error *err)
{
    read_requests *all = NEW(read_requests, 1);
    all->shared = shared;
    TAILQ_INIT(&all->open);
    job_queue_config config = {.name = "store reader",
                               .threads = 1,
                               .niceness = NICENESS,
                               .open_state = open_reader,
                               .close_state = close_reader,
                               .context = shared,
                               .idle_s = IDLE_S,
                               .done_fd = shared->frontend_wakeup};
    status st = job_queue_new(&config, &all->readers, err);
    if (st != OK)
        free(all);
    *out = st == OK ? all : NULL;
    return st;
}

static void free_request(read_request *r)
{
    json_object_put(r->work.params);
    message_free(&r->parsed);
    zmq_msg_close(&r->frame);
    buffer_free(&r->name);
    buffer_free(&r->reply);
    free(r);
}

void read_requests_stop(read_requests *all)
{
    if (!all)
        return;
    for (read_request *r = TAILQ_FIRST(&all->open); r; r = TAILQ_NEXT(r, link))
        r->work.job.is_cancelled = true;
    for (read_request *r = TAILQ_FIRST(&all->open), *next; r; r = next) {
        next = TAILQ_NEXT(r, link);
        if (r->queue)
            job_queue_wait(r->queue, &r->work.job, INFINITY);
        free_request(r);
    }
    job_queue_free(all->readers);
}

void read_requests_free(read_requests *all)
{
    free(all);
}

static void read_store(job *j, void *reader)
{
    read_request *r = (read_request *)j;
    error why;
    if (store_reader_answer(reader, &r->parsed, &r->reply, &why) != OK)
        message_start_error(&r->reply, r->parsed.id, &why, why.code == ERR_IO);
}

/* A query that fails may still have a result. */
static void respond_to_query(query_job *q, json_object *result, const error *failure)
{
    read_request *r = (read_request *)q;
    if (failure)
        message_start_error(&r->reply, r->parsed.id, failure, false);
    else
        message_start(&r->reply, "result", r->parsed.id);
    if (result)
        message_put_text(&r->reply, "result", record_json(result));
    if (r->reply.size <= MESSAGE_BYTES_MAX)
        return;
    error why;
    error_set(&why, ERR_TOO_LARGE, "the result is %zu bytes; the limit is %d", r->reply.size,
              MESSAGE_BYTES_MAX);
    message_start_error(&r->reply, r->parsed.id, &why, false);
}

static status read_query(read_request *r, unsigned rights, error *err)
{
    span name = message_span(&r->parsed, "name"), params = message_span(&r->parsed, "params");
    TRY(message_check(&r->parsed, err));
    buffer_append(&r->name, name.data, name.size);
    if (query_writes(r->name.data) && !(rights & RIGHT_EDIT))
        return fail(err, ERR_DENIED, "the query \"%s\" changes the folder, and this key has no right to edit",
                    r->name.data);
    r->work.name = r->name.data;
    r->work.respond = respond_to_query;
    r->work.params = params.size ? record_parse(params) : json_object_new_object();
    return r->work.params ? OK : fail(err, ERR_INVALID, "params is not a JSON object");
}

static unsigned replies_owed(const client *c)
{
    return c->unanswered + c->unsent.messages;
}

/* The peer's own entry, or else a settled one, which becomes its own. NULL if there is neither. */
static client *client_of(read_requests *all, const peer *from)
{
    uint64_t peer_hash = hash_bytes((span){from->bytes, from->size});
    client *settled = NULL;
    for (client *c = all->clients; c < all->clients + CLIENTS_MAX; c++) {
        if (c->peer_hash == peer_hash)
            return c;
        if (!settled && replies_owed(c) == 0)
            settled = c;
    }
    if (settled)
        settled->peer_hash = peer_hash;
    return settled;
}

status read_requests_take(read_requests *all, const peer *from, zmq_msg_t *frame, unsigned rights, error *err)
{
    if (zmq_msg_size(frame) > REQUEST_BYTES_MAX)
        return fail(err, ERR_TOO_LARGE, "the request is %zu bytes; the limit is %d", zmq_msg_size(frame),
                    REQUEST_BYTES_MAX);
    client *c = client_of(all, from);
    if (!c || replies_owed(c) >= REPLIES_OWED_MAX)
        return fail(err, ERR_BUSY, "too many requests are waiting");
    c->socket = client_socket_of(frame);
    read_request *r = NEW(read_request, 1);
    r->client = c;
    r->peer = *from;
    zmq_msg_init(&r->frame);
    zmq_msg_move(&r->frame, frame);
    error why;
    status st = message_parse(frame_span(&r->frame), &r->parsed, &why);
    if (st == OK && message_is(&r->parsed, "query"))
        st = read_query(r, rights, &why);
    if (st != OK)
        message_start_error(&r->reply, r->parsed.id, &why, false);
    c->unanswered++;
    TAILQ_INSERT_TAIL(&all->open, r, link);
    return OK;
}

/* Large replies that have not been read share a budget. When it is spent, clients that have sat on theirs are
 * cut off. */
static bool make_room(read_requests *all, size_t wanted_bytes)
{
    size_t held_bytes = 0,
           room_bytes = budget_bytes(all->shared->config.settings.memory_bytes, SHARE_QUEUES) / 2;
    for (client *c = all->clients; c < all->clients + CLIENTS_MAX; c++)
        held_bytes += c->unsent.bytes > LARGE_BYTES ? c->unsent.bytes : 0;
    if (held_bytes == 0 || held_bytes + wanted_bytes <= room_bytes)
        return true;
    for (client *c = all->clients; c < all->clients + CLIENTS_MAX; c++) {
        if (c->unsent.bytes <= LARGE_BYTES || clock_steady_s() < c->replied_s + PATIENCE_S)
            continue;
        client_socket_cut(c->socket);
        health_incident(all->shared->config.health, HEALTH_MEMORY, "unread",
                        "a client left a large reply unread, and was disconnected");
    }
    return false;
}

static void send_reply(read_requests *all, read_request *r, void *socket)
{
    if (r->reply.size > LARGE_BYTES && !make_room(all, r->reply.size)) {
        all->shared->counts[COUNT_REQUESTS_DEFERRED]++;
        message_start_error(&r->reply, r->parsed.id, &(error){ERR_BUSY, "too many large replies are unread"},
                            true);
    }
    if (r->reply.size)
        socket_send_counted(socket, &r->peer, buffer_span(&r->reply), &r->client->unsent);
    r->client->replied_s = clock_steady_s();
}

static void submit(read_requests *all, read_request *r)
{
    r->client->is_served = true;
    if (r->work.name) {
        r->queue = query_server_submit(all->shared->queries, &r->work);
    } else {
        r->queue = all->readers;
        r->work.job.run = read_store;
        job_queue_submit(r->queue, &r->work.job);
    }
}

void read_requests_advance(read_requests *all, void *socket)
{
    bool checks_clients = clock_steady_s() >= all->checked_s + HANG_UP_CHECK_S;
    if (checks_clients)
        all->checked_s = clock_steady_s();
    for (read_request *r = TAILQ_FIRST(&all->open), *next; r; r = next) {
        next = TAILQ_NEXT(r, link);
        if (!r->queue && r->client->is_served)
            continue;
        if (!r->queue && !r->reply.size)
            submit(all, r);
        if (r->queue && !job_queue_wait(r->queue, &r->work.job, 0)) {
            if (checks_clients && !r->work.job.is_cancelled && client_socket_has_ended(r->client->socket)) {
                r->work.job.is_cancelled = true;
                all->shared->counts[COUNT_QUERIES_CANCELLED]++;
            }
            continue;
        }
        send_reply(all, r, socket);
        r->client->unanswered--;
        r->client->is_served = false;
        TAILQ_REMOVE(&all->open, r, link);
        free_request(r);
    }
}
