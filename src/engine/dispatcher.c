#include "engine/dispatcher.h"

#include "base/budget.h"
#include "base/clock.h"
#include "engine/crew.h"
#include "store/journal.h"
#include "wire/message.h"
#include "wire/socket.h"

#include <math.h>

#define REMOTE_PATIENCE_S 1.0 /* A task takes a few milliseconds. */
#define REMOTE_IDLE_S 4.0     /* A worker that has waited so long is told to ask again. */
#define REMOTE_BYTES_MAX MIB  /* The result of a larger task might not fit in a message. */
enum { REMOTES_MAX = 256, READING_BYTES_PER_BYTE = 8 };

typedef enum { AT_CREW, AT_REMOTE, READY } whereabouts;

typedef struct {
    errand errand; /* First, so that an errand is its slot. */
    buffer bytes;
    entry entry;
    uint64_t end, lost_bytes;
    whereabouts where;
    double given_s;
} slot;

/* A remote worker that waits for a task. */
typedef struct {
    peer peer;
    uint64_t request_id;
    double asked_s;
} remote;

struct dispatcher {
    hub *hub;
    crew *crew;
    journal_reader reader;
    /* Tasks from `first` up to `next` are in hand. Numbers start at random, so no other run's result fits. */
    slot slots[CREW_ERRANDS_MAX];
    uint64_t first, next;
    bool first_is_lent;
    size_t held_bytes, held_bytes_max;

    void *socket;
    remote remotes[REMOTES_MAX];
    size_t remote_count;
    char *rules;
    buffer reply;
    uint64_t remote_tasks, tasks_taken_back;
};

static slot *slot_numbered(dispatcher *d, uint64_t number)
{
    return &d->slots[number % COUNT_OF(d->slots)];
}

status dispatcher_new(hub *h, void *remote_socket, dispatcher **out, error *err)
{
    dispatcher *d = NEW(dispatcher, 1);
    d->hub = h;
    d->socket = remote_socket;
    d->rules = task_rules();
    d->reader.dir = h->config.dir;
    d->first = d->next = h->run;
    size_t share_bytes = budget_bytes(h->config.settings.memory_bytes, SHARE_QUEUES) / 2;
    d->held_bytes_max = MIN(share_bytes / READING_BYTES_PER_BYTE, (h->config.workers + 1) * MIB);
    status st = crew_new(h->context, h->config.workers, h->config.settings.language, &d->crew, err);
    if (st != OK)
        dispatcher_free(d);
    *out = st == OK ? d : NULL;
    return st;
}

void dispatcher_free(dispatcher *d)
{
    if (!d)
        return;
    dispatcher_seek(d, 0);
    crew_free(d->crew);
    buffer_free(&d->reply);
    free(d->rules);
    free(d);
}

static void drop_first(dispatcher *d)
{
    slot *s = slot_numbered(d, d->first++);
    d->held_bytes -= s->bytes.size;
    d->first_is_lent = false;
    task_free(&s->errand.task);
    buffer_free(&s->bytes);
}

static void hear_crew(dispatcher *d)
{
    for (errand *e; (e = crew_take(d->crew));)
        ((slot *)e)->where = READY;
}

void dispatcher_seek(dispatcher *d, uint64_t position)
{
    while (d->first < d->next) {
        hear_crew(d);
        if (slot_numbered(d, d->first)->where == AT_CREW)
            socket_wait(&(zmq_pollitem_t){.socket = crew_socket(d->crew)}, 1, INFINITY);
        else
            drop_first(d);
    }
    journal_reader_close(&d->reader);
    d->reader.position = position;
}

static void give_to_crew(dispatcher *d, slot *s)
{
    s->where = AT_CREW;
    crew_give(d->crew, &s->errand);
}

/* Answers the remote worker that has waited longest, with a task or, if `s` is NULL, with none. */
static void answer_remote(dispatcher *d, slot *s, uint64_t number)
{
    message_start(&d->reply, "task", d->remotes[0].request_id);
    if (s) {
        s->where = AT_REMOTE;
        s->given_s = clock_steady_s();
        message_put_u64(&d->reply, "task", number);
        message_put_u64(&d->reply, "count", s->entry.document_count);
        message_put_bytes(&d->reply, "documents", s->entry.documents);
        message_put_text(&d->reply, "language", span_of(d->hub->config.settings.language));
    }
    socket_send_to(d->socket, &d->remotes[0].peer, buffer_span(&d->reply));
    memmove(d->remotes, d->remotes + 1, --d->remote_count * sizeof *d->remotes);
}

/* A result that comes too late is dropped. */
static status take_result(dispatcher *d, uint64_t number, span result, error *err)
{
    slot *s = slot_numbered(d, number);
    if (number < d->first || number >= d->next || s->where != AT_REMOTE)
        return OK;
    if (!task_get_result(&s->errand.task, result))
        return fail(err, ERR_INVALID, "the result does not fit its task");
    s->where = READY;
    d->remote_tasks++;
    return OK;
}

static status take_request(dispatcher *d, const peer *from, message *m, error *err)
{
    span rules = message_span(m, "rules"), result = message_span(m, "result");
    uint64_t number = message_u64(m, "task");
    TRY(message_check(m, err));
    if (!span_equal(rules, span_of(d->rules)))
        return fail(err, ERR_VERSION, "the engine reads text by %s, and this worker by %.*s", d->rules,
                    SPAN_ARGS(rules));
    TRY(take_result(d, number, result, err));
    if (d->remote_count == REMOTES_MAX)
        answer_remote(d, NULL, 0);
    d->remotes[d->remote_count++] = (remote){*from, m->id, clock_steady_s()};
    return OK;
}

static void hear_remotes(dispatcher *d)
{
    zmq_msg_t frame;
    zmq_msg_init(&frame);
    message m = {0};
    peer from;
    for (int i = 0; i < REMOTES_MAX && socket_receive_from(d->socket, &from, &frame); i++) {
        error why;
        if (message_parse(frame_span(&frame), &m, &why) == OK && take_request(d, &from, &m, &why) == OK)
            continue;
        message_start_error(&d->reply, m.id, &why, false);
        socket_send_to(d->socket, &from, buffer_span(&d->reply));
    }
    message_free(&m);
    zmq_msg_close(&frame);
}

/* Returns when it next has something to do. */
static double watch_remotes(dispatcher *d)
{
    double now_s = clock_steady_s();
    while (d->remote_count && now_s >= d->remotes[0].asked_s + REMOTE_IDLE_S)
        answer_remote(d, NULL, 0);
    double next_s = d->remote_count ? d->remotes[0].asked_s + REMOTE_IDLE_S : INFINITY;
    slot *s = slot_numbered(d, d->first);
    if (d->first == d->next || s->where != AT_REMOTE)
        return next_s;
    if (now_s < s->given_s + REMOTE_PATIENCE_S)
        return MIN(next_s, s->given_s + REMOTE_PATIENCE_S);
    d->tasks_taken_back++;
    give_to_crew(d, s);
    return next_s;
}

static status read_entry(dispatcher *d, slot *s, uint64_t end, error *err)
{
    uint64_t start = d->reader.position;
    s->lost_bytes = 0;
    status st = journal_read(&d->reader, &s->bytes, &s->entry, err);
    if (st != OK)
        buffer_free(&s->bytes);
    if (st != ERR_CORRUPT)
        return st;
    if (!d->hub->config.skips_damage) {
        error_place(
            err,
            "acknowledged documents are lost; restore a backup, or go on without them with --skip-damage");
        return st;
    }
    health_incident(d->hub->config.health, HEALTH_STORAGE, "journal", "%s; passing over the damage",
                    err->message);
    TRY(journal_skip_damage(&d->reader, end, err));
    s->entry = (entry){0};
    s->lost_bytes = d->reader.position - start;
    return OK;
}

static status read_ahead(dispatcher *d, error *err)
{
    uint64_t end = d->hub->journal_end;
    while (d->reader.position < end && d->held_bytes < d->held_bytes_max &&
           d->next - d->first < COUNT_OF(d->slots)) {
        slot *s = slot_numbered(d, d->next);
        TRY(read_entry(d, s, end, err));
        s->end = d->reader.position;
        d->held_bytes += s->bytes.size;
        task_open(&s->errand.task, s->entry.documents, s->entry.document_count);
        if (s->entry.document_count == 0)
            s->where = READY;
        else if (d->remote_count && s->bytes.size <= REMOTE_BYTES_MAX)
            answer_remote(d, s, d->next);
        else
            give_to_crew(d, s);
        d->next++;
    }
    return OK;
}

status dispatcher_next(dispatcher *d, parcel *out, error *err)
{
    *out = (parcel){0};
    if (d->first_is_lent)
        drop_first(d);
    hear_crew(d);
    hear_remotes(d);
    watch_remotes(d);
    TRY(read_ahead(d, err));
    slot *s = slot_numbered(d, d->first);
    d->first_is_lent = d->first < d->next && s->where == READY;
    if (d->first_is_lent)
        *out = (parcel){&s->entry, &s->errand.task, s->end, s->lost_bytes};
    return OK;
}

void dispatcher_wait(dispatcher *d, double wait_s)
{
    zmq_pollitem_t items[] = {
        {.socket = crew_socket(d->crew)}, {.socket = d->socket}, {.fd = d->hub->learner_bell}};
    double watch_in_s = watch_remotes(d) - clock_steady_s();
    socket_wait(items, COUNT_OF(items), MIN(wait_s, watch_in_s));
    bell_silence(d->hub->learner_bell);
}

void dispatcher_report(const dispatcher *d, learner_report *out)
{
    out->remote_tasks = d->remote_tasks;
    out->tasks_taken_back = d->tasks_taken_back;
}
