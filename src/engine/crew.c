#include "engine/crew.h"

#include "base/memory.h"
#include "base/thread.h"
#include "engine/hub.h"
#include "wire/socket.h"

#include <assert.h>
#include <math.h>

#define ERRANDS "inproc://errands"
#define RESULTS "inproc://results"

typedef struct {
    void *errands, *results;
    language_filter *language;
    named_thread thread;
} worker;

struct crew {
    void *errands, *results;
    worker *workers;
    unsigned size;
};

/* The queues have room for CREW_ERRANDS_MAX, so this cannot fail. NULL tells a worker to end. */
static void send_pointer(void *socket, void *pointer)
{
    bool sent = socket_send(socket, (span){(const char *)&pointer, sizeof pointer});
    assert(sent);
    (void)sent;
}

static bool receive_pointer(void *socket, void **pointer)
{
    zmq_msg_t frame;
    zmq_msg_init(&frame);
    bool received = socket_receive(socket, &frame);
    if (received)
        memcpy(pointer, zmq_msg_data(&frame), sizeof *pointer);
    zmq_msg_close(&frame);
    return received;
}

static errand *await_errand(worker *w)
{
    void *pointer;
    while (!receive_pointer(w->errands, &pointer))
        socket_wait(&(zmq_pollitem_t){.socket = w->errands}, 1, INFINITY);
    return pointer;
}

static void *work(void *argument)
{
    worker *w = argument;
    tokenizer *words = tokenizer_new();
    for (errand *e; (e = await_errand(w)) && !e->is_done;) {
        task_run(&e->task, words, w->language);
        e->is_done = true;
        send_pointer(w->results, e);
    }
    tokenizer_free(words);
    return NULL;
}

static status start_worker(worker *w, void *context, const char *language, error *err)
{
    if (language[0])
        TRY(language_filter_new(language, &w->language, err));
    TRY(socket_new(context, ZMQ_PULL, &w->errands, err));
    TRY(socket_new(context, ZMQ_PUSH, &w->results, err));
    if (zmq_connect(w->errands, ERRANDS) != 0 || zmq_connect(w->results, RESULTS) != 0)
        return socket_fail(err, "start", "a worker");
    return thread_start(&w->thread, "worker", work, w, err);
}

static status start(crew *c, void *context, const char *language, error *err)
{
    TRY(socket_new(context, ZMQ_PUSH, &c->errands, err));
    TRY(socket_new(context, ZMQ_PULL, &c->results, err));
    if (zmq_bind(c->errands, ERRANDS) != 0 || zmq_bind(c->results, RESULTS) != 0)
        return socket_fail(err, "start", "the workers");
    for (unsigned i = 0; i < c->size; i++)
        TRY(start_worker(&c->workers[i], context, language, err));
    return OK;
}

status crew_new(void *context, unsigned size, const char *language, crew **out, error *err)
{
    crew *c = NEW(crew, 1);
    c->size = size;
    c->workers = NEW(worker, size);
    status st = start(c, context, language, err);
    /* Asking for the events makes the socket take up its connections, so that turns are even from the start.
     */
    if (c->errands)
        zmq_getsockopt(c->errands, ZMQ_EVENTS, &(int){0}, &(size_t){sizeof(int)});
    if (st != OK)
        crew_free(c);
    *out = st == OK ? c : NULL;
    return st;
}

void crew_free(crew *c)
{
    if (!c)
        return;
    /* PUSH deals in turn, so each worker gets one. */
    for (unsigned i = 0; i < c->size && c->workers[i].errands; i++)
        socket_send(c->errands, (span){(const char *)&(void *){NULL}, sizeof(void *)});
    for (worker *w = c->workers; w < c->workers + c->size; w++) {
        thread_join(&w->thread);
        socket_close(w->errands);
        socket_close(w->results);
        language_filter_free(w->language);
    }
    socket_close(c->errands);
    socket_close(c->results);
    free(c->workers);
    free(c);
}

void crew_give(crew *c, errand *e)
{
    e->is_done = false;
    send_pointer(c->errands, e);
}

errand *crew_take(crew *c)
{
    void *pointer;
    errand *e = receive_pointer(c->results, &pointer) ? pointer : NULL;
    return e && e->is_done ? e : NULL;
}

void *crew_socket(const crew *c)
{
    return c->results;
}
