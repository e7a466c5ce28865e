#include "engine/front.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/record.h"
#include "engine/gate.h"
#include "engine/intake.h"
#include "engine/monitor.h"
#include "wire/curve.h"

#define NOTICE_GAP_S 0.25 /* At least, since each notice brings a request from every subscriber. */
#define HEARTBEAT_S 1.0
#define MONITOR_EVERY_S 2.0
enum { REQUESTS_PER_TURN = 64 };

struct front {
    hub *hub;
    gate gate;
    intake *intake;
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

static void put_news(front *f, const learner_report *r)
{
    message_put_u64(&f->reply, "run", run_log_current(&f->hub->runs));
    message_put_u64(&f->reply, "seq", f->notice_seq);
    message_put_u64(&f->reply, "event", r->chronicle.last_seq);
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
static double send_notice(front *f, double gap_s)
{
    learner_report r = hub_get_report(f->hub);
    bool is_news = r.snapshot.number != f->noticed_snapshot || r.chronicle.last_seq != f->noticed_event;
    double now_s = clock_steady_s(), due_s = f->noticed_s + (is_news ? gap_s : HEARTBEAT_S);
    if (now_s < due_s)
        return due_s - now_s;
    f->notice_seq++;
    f->noticed_snapshot = r.snapshot.number;
    f->noticed_event = r.chronicle.last_seq;
    f->noticed_s = now_s;
    message_start(&f->reply, "notice", 0);
    put_news(f, &r);
    socket_send(f->gate.notices, buffer_span(&f->reply));
    return HEARTBEAT_S;
}

static status send_reply(front *f)
{
    socket_send_to(f->gate.requests, &f->peer, buffer_span(&f->reply));
    return OK;
}

static status answer_hello(front *f, error *err)
{
    uint64_t turn_for = message_u64(&f->request, "turn_for");
    TRY(message_check(&f->request, err));
    message_start(&f->reply, "hello", f->request.id);
    message_put_u64(&f->reply, "version", PROTOCOL_VERSION);
    if (!(gate_rights(&f->frame) & RIGHT_SEND))
        return send_reply(f);
    uint64_t credit = turn_for ? intake_grant_turn(f->intake, turn_for) : intake_credit(f->intake);
    message_put_u64(&f->reply, "credit", credit);
    message_put_bytes(&f->reply, "bookmark", intake_bookmark(f->intake));
    error why;
    if (credit == 0 && health_check_ready(f->hub->config.health, &why) != OK)
        message_put_text(&f->reply, "trouble", span_of(why.message));
    return send_reply(f);
}

static status answer_news(front *f, error *err)
{
    (void)err;
    learner_report r = hub_get_report(f->hub);
    message_start(&f->reply, "notice", f->request.id);
    put_news(f, &r);
    return send_reply(f);
}

static status answer_status(front *f, error *err)
{
    (void)err;
    json_object *counters = hub_status(f->hub);
    message_start(&f->reply, "result", f->request.id);
    message_put_text(&f->reply, "result", record_json(counters));
    json_object_put(counters);
    return send_reply(f);
}

static status answer_flush(front *f, error *err)
{
    hub *h = f->hub;
    uint64_t position = message_u64(&f->request, "position");
    TRY(message_check(&f->request, err));
    intake_commit(f->intake, f->gate.requests); /* A flush covers what arrived just before it. */
    if (position == 0 || position > h->journal_end)
        position = h->journal_end;
    if (position > h->flush_position) {
        h->flush_position = position;
        bell_ring(h->learner_bell);
    }
    learner_report r = hub_get_report(h);
    bool is_done = r.flushed_position >= position;
    if (!is_done && r.trouble.code != OK)
        return fail(err, ERR_BUSY, "%s", r.trouble.message);
    message_start(&f->reply, "flush", f->request.id);
    message_put_u64(&f->reply, "position", position);
    message_put_bool(&f->reply, "done", is_done);
    message_put_u64(&f->reply, "snapshot", r.snapshot.number);
    return send_reply(f);
}

static status take_batch(front *f, error *err)
{
    return intake_take(f->intake, &f->peer, &f->request, err);
}

static status pass_to_dispatcher(front *f, error *err)
{
    return socket_pass_to(f->to_dispatcher, &f->peer, &f->frame)
               ? OK
               : fail(err, ERR_BUSY, "too many workers are waiting");
}

static status take_read(front *f, error *err)
{
    return read_requests_take(f->reads, &f->peer, &f->frame, gate_rights(&f->frame), err);
}

static const struct {
    const char *type;
    unsigned rights; /* Any one of them will do. */
    status (*answer)(front *f, error *err);
} routes[] = {
    {"hello", RIGHTS_ALL, answer_hello},    {"send", RIGHT_SEND, take_batch},
    {"flush", RIGHT_SEND, answer_flush},    {"work", RIGHT_WORK, pass_to_dispatcher},
    {"news", RIGHT_SUBSCRIBE, answer_news}, {"status", RIGHT_SUBSCRIBE, answer_status},
    {"events", RIGHT_SUBSCRIBE, take_read}, {"snapshot", RIGHT_SUBSCRIBE, take_read},
    {"query", RIGHT_SUBSCRIBE, take_read},
};

static status route(front *f, unsigned rights, error *err)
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

static void handle_request(front *f)
{
    unsigned rights = gate_rights(&f->frame);
    error why;
    status st = route(f, rights, &why);
    if (st == OK)
        return;
    run_counter kind = st == ERR_BUSY     ? COUNT_REQUESTS_DEFERRED
                       : st == ERR_DENIED ? COUNT_REQUESTS_DENIED
                                          : COUNT_REQUESTS_BAD;
    f->hub->counts[kind]++;
    if (kind == COUNT_REQUESTS_BAD && st != ERR_USAGE && rights & RIGHT_SEND)
        intake_count_rejected(f->intake);
    message_start_error(&f->reply, f->request.id, &why, st == ERR_BUSY);
    send_reply(f);
}

static void take_requests(front *f)
{
    for (int i = 0; i < REQUESTS_PER_TURN && !intake_is_full(f->intake) &&
                    socket_receive_from(f->gate.requests, &f->peer, &f->frame);
         i++)
        handle_request(f);
    message_free(&f->request);
    zmq_msg_close(&f->frame);
    zmq_msg_init(&f->frame);
    intake_commit(f->intake, f->gate.requests);
}

static void forward_replies(front *f)
{
    for (int i = 0; i < REQUESTS_PER_TURN && socket_receive_from(f->to_dispatcher, &f->peer, &f->frame); i++)
        socket_pass_to(f->gate.requests, &f->peer, &f->frame);
    read_requests_advance(f->reads, f->gate.requests);
}

static void monitor_when_due(front *f)
{
    if (!f->hub->config.serves || f->hub->intake_closed ||
        clock_steady_s() < f->monitored_s + MONITOR_EVERY_S)
        return;
    f->monitored_s = clock_steady_s();
    monitor_engine(&f->hub->config);
    intake_probe_journal(f->intake);
}

void *front_run(void *argument)
{
    front *f = argument;
    hub *h = f->hub;
    zmq_pollitem_t items[] = {{.socket = f->gate.requests},
                              {.socket = f->gate.guard},
                              {.socket = f->to_dispatcher},
                              {.fd = h->front_bell}};
    while (!h->finished) {
        bool closes = h->stopping && !h->intake_closed;
        if (closes || (h->wants_journal_cut && !h->intake_closed))
            intake_cut_journal(f->intake);
        if (closes) {
            h->intake_closed = true;
            bell_ring(h->learner_bell);
        }
        monitor_when_due(f);
        socket_wait(items, COUNT_OF(items), send_notice(f, NOTICE_GAP_S));
        bell_silence(h->front_bell);
        intake_watch_disk(f->intake);
        take_requests(f);
        gate_admit(&f->gate);
        forward_replies(f);
    }
    send_notice(f, 0);
    return NULL;
}

status front_new(hub *h, read_requests *reads, void *to_dispatcher, front **out, error *err)
{
    front *f = NEW(front, 1);
    *f = (front){.hub = h, .reads = reads, .to_dispatcher = to_dispatcher};
    zmq_msg_init(&f->frame);
    status st = intake_new(h, &f->intake, err);
    if (st == OK)
        st = gate_open(&f->gate, h, err);
    if (st != OK)
        front_free(f);
    *out = st == OK ? f : NULL;
    return st;
}

void front_free(front *f)
{
    if (!f)
        return;
    zmq_msg_close(&f->frame);
    gate_close(&f->gate);
    intake_free(f->intake);
    buffer_free(&f->reply);
    free(f);
}
