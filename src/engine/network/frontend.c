#include "engine/network/frontend.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/record.h"
#include "engine/maintenance/monitor.h"
#include "engine/network/acceptor.h"
#include "engine/network/ingest.h"
#include "serve/wire/curve.h"

#define NOTICE_GAP_S 0.25 /* At least, since each notice brings a request from every subscriber. */
#define HEARTBEAT_S 1.0
#define MONITOR_EVERY_S 2.0
enum { REQUESTS_PER_TURN = 64 };

struct frontend {
    shared_state *shared;
    acceptor acceptor;
    ingest *ingest;
    read_requests *reads;
    void *to_dispatcher;

    /* The request in hand. */
    peer peer;
    zmq_msg_t frame;
    message request;
    buffer reply;

    uint64_t notice_seq, noticed_snapshot, noticed_event;
    double noticed_s, monitored_s;
};

static void put_news(frontend *f, const learner_report *r)
{
    message_put_u64(&f->reply, "run", run_log_current(&f->shared->runs));
    message_put_u64(&f->reply, "seq", f->notice_seq);
    message_put_u64(&f->reply, "event", r->event_log.last_seq);
    message_put_u64(&f->reply, "snapshot", r->snapshot.number);
    if (r->snapshot.number == 0)
        return;
    message_put_u64(&f->reply, "documents", r->snapshot.documents);
    message_put_u64(&f->reply, "vocabulary", r->vocabulary);
    message_put_u64(&f->reply, "atoms", r->atoms);
    message_put_i64(&f->reply, "published", r->snapshot.published_s);
    if (r->snapshot_time_s != TIME_NONE)
        message_put_i64(&f->reply, "time", r->snapshot_time_s);
}

/* Returns how long it is until the next notice may be due. */
static double send_notice(frontend *f, double gap_s)
{
    learner_report r = shared_get_report(f->shared);
    bool is_news = r.snapshot.number != f->noticed_snapshot || r.event_log.last_seq != f->noticed_event;
    double now_s = clock_steady_s(), due_s = f->noticed_s + (is_news ? gap_s : HEARTBEAT_S);
    if (now_s < due_s)
        return due_s - now_s;
    f->notice_seq++;
    f->noticed_snapshot = r.snapshot.number;
    f->noticed_event = r.event_log.last_seq;
    f->noticed_s = now_s;
    message_start(&f->reply, "notice", 0);
    put_news(f, &r);
    socket_send(f->acceptor.notices, buffer_span(&f->reply));
    return HEARTBEAT_S;
}

static status send_reply(frontend *f)
{
    socket_send_to(f->acceptor.requests, &f->peer, buffer_span(&f->reply));
    return OK;
}

static status answer_hello(frontend *f, error *err)
{
    uint64_t turn_for = message_u64(&f->request, "turn_for");
    TRY(message_check(&f->request, err));
    message_start(&f->reply, "hello", f->request.id);
    message_put_u64(&f->reply, "version", PROTOCOL_VERSION);
    if (!(acceptor_rights(&f->frame) & RIGHT_SEND))
        return send_reply(f);
    uint64_t credit = turn_for ? ingest_grant_turn(f->ingest, turn_for) : ingest_credit(f->ingest);
    message_put_u64(&f->reply, "credit", credit);
    message_put_bytes(&f->reply, "bookmark", ingest_bookmark(f->ingest));
    error why;
    if (credit == 0 && health_check_ready(f->shared->config.health, &why) != OK)
        message_put_text(&f->reply, "trouble", span_of(why.message));
    return send_reply(f);
}

static status answer_news(frontend *f, error *err)
{
    (void)err;
    learner_report r = shared_get_report(f->shared);
    message_start(&f->reply, "notice", f->request.id);
    put_news(f, &r);
    return send_reply(f);
}

static status answer_status(frontend *f, error *err)
{
    (void)err;
    json_object *counters = shared_status(f->shared);
    message_start(&f->reply, "result", f->request.id);
    message_put_text(&f->reply, "result", record_json(counters));
    json_object_put(counters);
    return send_reply(f);
}

static status answer_flush(frontend *f, error *err)
{
    shared_state *shared = f->shared;
    uint64_t position = message_u64(&f->request, "position");
    TRY(message_check(&f->request, err));
    ingest_commit(f->ingest, f->acceptor.requests); /* A flush covers what arrived just before it. */
    if (position == 0 || position > shared->journal_end)
        position = shared->journal_end;
    if (position > shared->flush_position) {
        shared->flush_position = position;
        wakeup_signal(shared->learner_wakeup);
    }
    learner_report r = shared_get_report(shared);
    bool is_done = r.flushed_position >= position;
    if (!is_done && r.trouble.code != OK)
        return fail(err, ERR_BUSY, "%s", r.trouble.message);
    message_start(&f->reply, "flush", f->request.id);
    message_put_u64(&f->reply, "position", position);
    message_put_bool(&f->reply, "done", is_done);
    message_put_u64(&f->reply, "snapshot", r.snapshot.number);
    return send_reply(f);
}

static status take_batch(frontend *f, error *err)
{
    return ingest_take(f->ingest, &f->peer, &f->request, err);
}

static status pass_to_dispatcher(frontend *f, error *err)
{
    return socket_pass_to(f->to_dispatcher, &f->peer, &f->frame)
               ? OK
               : fail(err, ERR_BUSY, "too many workers are waiting");
}

static status take_read(frontend *f, error *err)
{
    return read_requests_take(f->reads, &f->peer, &f->frame, acceptor_rights(&f->frame), err);
}

static const struct {
    const char *type;
    unsigned rights; /* Any one of them will do. */
    status (*answer)(frontend *f, error *err);
} routes[] = {
    {"hello", RIGHTS_ALL, answer_hello},    {"send", RIGHT_SEND, take_batch},
    {"flush", RIGHT_SEND, answer_flush},    {"work", RIGHT_WORK, pass_to_dispatcher},
    {"news", RIGHT_SUBSCRIBE, answer_news}, {"status", RIGHT_SUBSCRIBE, answer_status},
    {"events", RIGHT_SUBSCRIBE, take_read}, {"snapshot", RIGHT_SUBSCRIBE, take_read},
    {"query", RIGHT_SUBSCRIBE, take_read},
};

static status route(frontend *f, unsigned rights, error *err)
{
    TRY(message_parse(frame_span(&f->frame), &f->request, err));
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        if (!message_is(&f->request, routes[i].type))
            continue;
        if (!(rights & routes[i].rights))
            return fail(err, ERR_DENIED, "this key has no right to %s", right_name(routes[i].rights));
        return routes[i].answer(f, err);
    }
    return fail(err, ERR_INVALID, "there is no request \"%.*s\"", (int)MIN(f->request.type.size, 40),
                f->request.type.data);
}

static void handle_request(frontend *f)
{
    unsigned rights = acceptor_rights(&f->frame);
    error why;
    status st = route(f, rights, &why);
    if (st == OK)
        return;
    run_counter kind = st == ERR_BUSY     ? COUNT_REQUESTS_DEFERRED
                       : st == ERR_DENIED ? COUNT_REQUESTS_DENIED
                                          : COUNT_REQUESTS_BAD;
    f->shared->counts[kind]++;
    if (kind == COUNT_REQUESTS_BAD && st != ERR_USAGE && rights & RIGHT_SEND)
        ingest_count_rejected(f->ingest);
    message_start_error(&f->reply, f->request.id, &why, st == ERR_BUSY);
    send_reply(f);
}

static void take_requests(frontend *f)
{
    for (int i = 0; i < REQUESTS_PER_TURN && !ingest_is_full(f->ingest) &&
                    socket_receive_from(f->acceptor.requests, &f->peer, &f->frame);
         i++)
        handle_request(f);
    message_free(&f->request);
    zmq_msg_close(&f->frame);
    zmq_msg_init(&f->frame);
    ingest_commit(f->ingest, f->acceptor.requests);
}

static void forward_replies(frontend *f)
{
    for (int i = 0; i < REQUESTS_PER_TURN && socket_receive_from(f->to_dispatcher, &f->peer, &f->frame); i++)
        socket_pass_to(f->acceptor.requests, &f->peer, &f->frame);
    read_requests_advance(f->reads, f->acceptor.requests);
}

static void monitor_when_due(frontend *f)
{
    if (!f->shared->config.serves || f->shared->ingest_closed ||
        clock_steady_s() < f->monitored_s + MONITOR_EVERY_S)
        return;
    f->monitored_s = clock_steady_s();
    monitor_engine(&f->shared->config);
    ingest_probe_journal(f->ingest);
}

void *frontend_run(void *argument)
{
    frontend *f = argument;
    shared_state *shared = f->shared;
    zmq_pollitem_t items[] = {{.socket = f->acceptor.requests},
                              {.socket = f->acceptor.zap},
                              {.socket = f->to_dispatcher},
                              {.fd = shared->frontend_wakeup}};
    while (!shared->finished) {
        bool closes = shared->stopping && !shared->ingest_closed;
        if (closes || (shared->wants_journal_cut && !shared->ingest_closed))
            ingest_cut_journal(f->ingest);
        if (closes) {
            shared->ingest_closed = true;
            wakeup_signal(shared->learner_wakeup);
        }
        monitor_when_due(f);
        socket_wait(items, COUNT_OF(items), send_notice(f, NOTICE_GAP_S));
        wakeup_clear(shared->frontend_wakeup);
        ingest_watch_disk(f->ingest);
        take_requests(f);
        acceptor_admit(&f->acceptor);
        forward_replies(f);
    }
    send_notice(f, 0);
    return NULL;
}

status frontend_new(shared_state *shared, read_requests *reads, void *to_dispatcher, frontend **out,
                    error *err)
{
    frontend *f = NEW(frontend, 1);
    *f = (frontend){.shared = shared, .reads = reads, .to_dispatcher = to_dispatcher};
    zmq_msg_init(&f->frame);
    status st = ingest_new(shared, &f->ingest, err);
    if (st == OK)
        st = acceptor_open(&f->acceptor, shared, err);
    if (st != OK)
        frontend_free(f);
    *out = st == OK ? f : NULL;
    return st;
}

void frontend_free(frontend *f)
{
    if (!f)
        return;
    zmq_msg_close(&f->frame);
    acceptor_close(&f->acceptor);
    ingest_free(f->ingest);
    buffer_free(&f->reply);
    free(f);
}
