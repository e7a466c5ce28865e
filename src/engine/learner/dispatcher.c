#include "engine/learner/dispatcher.h"

#include "base/budget.h"
#include "base/clock.h"
#include "base/job_queue.h"
#include "engine/learner/quarantine.h"
#include "serve/wire/message.h"
#include "serve/wire/socket.h"

#include <inttypes.h>
#include <math.h>

#define REMOTE_PATIENCE_S 1.0 /* A task takes a few milliseconds. */
#define REMOTE_IDLE_S 4.0     /* A worker that has waited so long is told to ask again. */
enum { TASKS_MAX = 512, REMOTES_MAX = 256, READING_BYTES_PER_BYTE = 8, TASK_BYTES = 128 << 10 };

typedef enum { AT_LOCAL, AT_REMOTE, READY } whereabouts;

typedef struct {
    job job;
    task task;
    buffer bytes;
    passage *passages;
    uint32_t count, capacity;
    whereabouts where;
    double given_s;
} slot;

typedef struct {
    tokenizer *words;
    language_filter *language;
} local_worker;

/* A remote worker that waits for a task. */
typedef struct {
    peer peer;
    uint64_t request_id;
    double asked_s;
} remote;

struct dispatcher {
    shared_state *shared;
    job_queue *local;
    local_worker *workers;
    atomic_uint workers_started;
    archive *archive;
    quarantine quarantine;
    passage unread; /* Only its number and offsets are set. */
    /* Tasks from `first` up to `next` are in hand. Numbers start at random, so no other run's result fits. */
    slot slots[TASKS_MAX];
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

static void *claim_worker(void *context)
{
    dispatcher *d = context;
    local_worker *w = &d->workers[d->workers_started++];
    w->words = tokenizer_new();
    return w;
}

static void release_worker(void *worker)
{
    tokenizer_free(((local_worker *)worker)->words);
}

static status start_workers(dispatcher *d, error *err)
{
    const engine_config *config = &d->shared->config;
    d->workers = NEW(local_worker, config->workers);
    for (unsigned i = 0; config->settings.language[0] && i < config->workers; i++)
        TRY(language_filter_new(config->settings.language, &d->workers[i].language, err));
    job_queue_config local = {.name = "worker",
                              .threads = config->workers,
                              .open_state = claim_worker,
                              .close_state = release_worker,
                              .context = d,
                              .done_fd = d->shared->learner_wakeup};
    return job_queue_new(&local, &d->local, err);
}

status dispatcher_new(shared_state *shared, void *remote_socket, dispatcher **out, error *err)
{
    dispatcher *d = NEW(dispatcher, 1);
    d->shared = shared;
    d->socket = remote_socket;
    d->rules = task_rules();
    d->first = d->next = (uint64_t)arc4random() << 20;
    size_t share_bytes = budget_bytes(shared->config.settings.memory_bytes, SHARE_QUEUES) / 2;
    d->held_bytes_max = MIN(share_bytes / READING_BYTES_PER_BYTE, (shared->config.workers + 1) * MIB);
    status st = start_workers(d, err);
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
    job_queue_free(d->local);
    for (unsigned i = 0; i < d->shared->config.workers; i++)
        language_filter_free(d->workers[i].language);
    free(d->workers);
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
    task_free(&s->task);
    buffer_free(&s->bytes);
    free(s->passages);
    *s = (slot){0};
}

static bool is_ready(dispatcher *d, const slot *s, double wait_s)
{
    return s->where == AT_LOCAL ? job_queue_wait(d->local, &s->job, wait_s) : s->where == READY;
}

void dispatcher_seek(dispatcher *d, archive *from, uint64_t last_story)
{
    for (; d->first < d->next; drop_first(d))
        is_ready(d, slot_numbered(d, d->first), INFINITY);
    d->archive = from;
    if (from)
        quarantine_read(d->shared->config.dir, &d->quarantine, NULL);
    d->unread = (passage){.story.number = last_story + 1};
}

static void run_task(job *j, void *worker)
{
    local_worker *w = worker;
    task_run(&((slot *)j)->task, w->words, w->language);
}

static void run_locally(dispatcher *d, slot *s)
{
    s->where = AT_LOCAL;
    s->job.run = run_task;
    job_queue_submit(d->local, &s->job);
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
        message_put_text(&d->reply, "language", span_of(d->shared->config.settings.language));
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
    if (!task_get_result(&s->task, result))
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
    run_locally(d, s);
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
        health_incident(d->shared->config.health, HEALTH_INPUT, "crash",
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
        task_open(&s->task, buffer_span(&s->bytes), s->count);
        s->task.dir = d->shared->config.dir;
        for (uint32_t i = 0; i < s->count; i++)
            s->task.items[i].id = s->passages[i].story.id;
        if (d->remote_count)
            answer_remote(d, s, d->next - 1);
        else
            run_locally(d, s);
    }
    return OK;
}

status dispatcher_next(dispatcher *d, ready_task *out, error *err)
{
    *out = (ready_task){0};
    if (d->first_is_lent)
        drop_first(d);
    hear_remotes(d);
    watch_remotes(d);
    TRY(read_ahead(d, err));
    slot *s = slot_numbered(d, d->first);
    d->first_is_lent = d->first < d->next && is_ready(d, s, 0);
    if (d->first_is_lent)
        *out = (ready_task){&s->task, s->passages};
    return OK;
}

void dispatcher_wait(dispatcher *d, double wait_s)
{
    zmq_pollitem_t items[] = {{.socket = d->socket}, {.fd = d->shared->learner_wakeup}};
    double watch_in_s = watch_remotes(d) - clock_steady_s();
    socket_wait(items, COUNT_OF(items), MIN(wait_s, watch_in_s));
    wakeup_clear(d->shared->learner_wakeup);
}

void dispatcher_report(const dispatcher *d, learner_report *out)
{
    out->remote_tasks = d->remote_tasks;
    out->tasks_taken_back = d->tasks_taken_back;
}
