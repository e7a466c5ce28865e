#include "engine/dispatcher.h"

#include "base/budget.h"
#include "base/clock.h"
#include "engine/crew.h"
#include "engine/quarantine.h"
#include "wire/message.h"
#include "wire/socket.h"

#include <inttypes.h>
#include <math.h>

#define REMOTE_PATIENCE_S 1.0 /* A task takes a few milliseconds. */
#define REMOTE_IDLE_S 4.0     /* A worker that has waited so long is told to ask again. */
enum { REMOTES_MAX = 256, READING_BYTES_PER_BYTE = 8, TASK_BYTES = 128 << 10 };

typedef enum { AT_CREW, AT_REMOTE, READY } whereabouts;

typedef struct {
    errand errand; /* First, so that an errand is its slot. */
    buffer bytes;
    passage *passages;
    uint32_t count, capacity;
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
    archive *archive;
    quarantine quarantine;
    passage unread; /* Only its number and offsets are set. */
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
    d->first = d->next = (uint64_t)arc4random() << 20;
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
    dispatcher_seek(d, NULL, 0);
    crew_free(d->crew);
    buffer_free(&d->reply);
    free(d->rules);
    free(d->quarantine.ids);
    free(d);
}

static void drop_first(dispatcher *d)
{
    slot *s = slot_numbered(d, d->first++);
    d->held_bytes -= s->bytes.size;
    d->first_is_lent = false;
    task_free(&s->errand.task);
    buffer_free(&s->bytes);
    free(s->passages);
    *s = (slot){0};
}

static void hear_crew(dispatcher *d)
{
    for (errand *e; (e = crew_take(d->crew));)
        ((slot *)e)->where = READY;
}

void dispatcher_seek(dispatcher *d, archive *from, uint64_t last_story)
{
    while (d->first < d->next) {
        hear_crew(d);
        if (slot_numbered(d, d->first)->where == AT_CREW)
            socket_wait(&(zmq_pollitem_t){.socket = crew_socket(d->crew)}, 1, INFINITY);
        else
            drop_first(d);
    }
    d->archive = from;
    if (from)
        quarantine_read(d->hub->config.dir, &d->quarantine, NULL);
    d->unread = (passage){.story.number = last_story + 1};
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
        message_put_u64(&d->reply, "count", s->count);
        message_put_bytes(&d->reply, "documents", buffer_span(&s->bytes));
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

static bool has_unread(const dispatcher *d)
{
    return d->unread.story.number <= archive_get_totals(d->archive)->queued;
}

static status read_passage(dispatcher *d, slot *s, error *err)
{
    queued_story queued;
    TRY(archive_read_queued(d->archive, d->unread.story.number, &queued, err));
    bool is_set_aside = quarantine_holds(&d->quarantine, queued.story.id);
    if (is_set_aside) {
        health_incident(d->hub->config.health, HEALTH_INPUT, "crash",
                        "story %" PRIu64
                        " has crashed the engine twice, so it is set aside: it stays in the archive, "
                        "unlearned, until `sensewire rebuild`",
                        queued.story.id);
        queued = (queued_story){.story.number = queued.story.number};
    }
    passage p = {queued.story, queued.copied, d->unread.title_at, d->unread.text_at, false, is_set_aside};
    document part = passage_cut(&queued.doc, &p);
    sink out = sink_to_buffer(&s->bytes);
    document_put(&out, &part);
    RESERVE(s->passages, s->capacity, s->count + 1);
    s->passages[s->count++] = p;
    d->unread.title_at += (uint32_t)part.title.size;
    d->unread.text_at += (uint32_t)part.text.size;
    if (p.ends_story)
        d->unread = (passage){.story.number = p.story.number + 1};
    return OK;
}

static status read_ahead(dispatcher *d, error *err)
{
    while (has_unread(d) && d->held_bytes < d->held_bytes_max && d->next - d->first < COUNT_OF(d->slots)) {
        slot *s = slot_numbered(d, d->next++);
        status st = OK;
        while (st == OK && has_unread(d) && s->bytes.size < TASK_BYTES)
            st = read_passage(d, s, err);
        d->held_bytes += s->bytes.size;
        s->where = READY;
        TRY(st);
        task_open(&s->errand.task, buffer_span(&s->bytes), s->count);
        s->errand.task.dir = d->hub->config.dir;
        for (uint32_t i = 0; i < s->count; i++)
            s->errand.task.items[i].id = s->passages[i].story.id;
        if (d->remote_count)
            answer_remote(d, s, d->next - 1);
        else
            give_to_crew(d, s);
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
        *out = (parcel){&s->errand.task, s->passages};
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
