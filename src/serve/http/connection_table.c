#include "serve/http/connection_table.h"

#include "base/memory.h"

#include <pthread.h>
#include <sys/queue.h>

typedef enum { STATE_IDLE, STATE_BUSY, STATE_CLOSING, STATE_COUNT } connection_state;

struct connection_entry {
    client_socket socket;
    connection_state state;
    TAILQ_ENTRY(connection_entry) link;
};

struct connection_table {
    pthread_mutex_t lock;
    TAILQ_HEAD(, connection_entry) lists[STATE_COUNT]; /* Oldest first. */
    unsigned counts[STATE_COUNT];
};

connection_table *connection_table_new(void)
{
    connection_table *t = NEW(connection_table, 1);
    pthread_mutex_init(&t->lock, NULL);
    for (size_t i = 0; i < STATE_COUNT; i++)
        TAILQ_INIT(&t->lists[i]);
    return t;
}

void connection_table_free(connection_table *t)
{
    pthread_mutex_destroy(&t->lock);
    free(t);
}

static void enlist(connection_table *t, connection_entry *e, connection_state state)
{
    e->state = state;
    TAILQ_INSERT_TAIL(&t->lists[state], e, link);
    t->counts[state]++;
}

static void delist(connection_table *t, connection_entry *e)
{
    TAILQ_REMOVE(&t->lists[e->state], e, link);
    t->counts[e->state]--;
}

static void move(connection_table *t, connection_entry *e, connection_state state)
{
    delist(t, e);
    enlist(t, e, state);
}

connection_entry *connection_table_add(connection_table *t, client_socket c)
{
    connection_entry *e = NEW(connection_entry, 1);
    e->socket = c;
    pthread_mutex_lock(&t->lock);
    while (t->counts[STATE_IDLE] >= CONNECTIONS_IDLE_MAX) {
        connection_entry *oldest = TAILQ_FIRST(&t->lists[STATE_IDLE]);
        client_socket_cut(oldest->socket);
        move(t, oldest, STATE_CLOSING);
    }
    enlist(t, e, STATE_IDLE);
    pthread_mutex_unlock(&t->lock);
    return e;
}

void connection_table_remove(connection_table *t, connection_entry *e)
{
    pthread_mutex_lock(&t->lock);
    delist(t, e);
    pthread_mutex_unlock(&t->lock);
    free(e);
}

bool connection_table_set_busy(connection_table *t, connection_entry *e)
{
    pthread_mutex_lock(&t->lock);
    bool has_room = e->state == STATE_IDLE && t->counts[STATE_BUSY] < CONNECTIONS_BUSY_MAX;
    if (has_room)
        move(t, e, STATE_BUSY);
    pthread_mutex_unlock(&t->lock);
    return has_room;
}

void connection_table_set_idle(connection_table *t, connection_entry *e)
{
    pthread_mutex_lock(&t->lock);
    if (e->state == STATE_BUSY)
        move(t, e, STATE_IDLE);
    pthread_mutex_unlock(&t->lock);
}
