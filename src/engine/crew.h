/* The engine's own ingest workers. Tasks go to them and come back over ZeroMQ, as pointers. */
#pragma once

#include "engine/task.h"

#include <stdatomic.h>

typedef struct crew crew;

/* From crew_give until crew_take, the task is the crew's. */
typedef struct {
    task task;
    atomic_bool is_done; /* Each side writes it last and reads it first, which orders their other accesses. */
} errand;

enum { CREW_ERRANDS_MAX = 512 };

/* `language` is empty for every language. On failure *out is NULL. One thread at a time may use the crew. */
status crew_new(void *context, unsigned size, const char *language, crew **out, error *err);
/* Call it with no errand out. NULL is fine. */
void crew_free(crew *c);

void crew_give(crew *c, errand *e);
/* A finished errand, or NULL. */
errand *crew_take(crew *c);
/* To poll: it is readable when an errand is finished. */
void *crew_socket(const crew *c);
