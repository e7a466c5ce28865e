/* A named thread that remembers whether it was started, so that one path can clean up after any failure. */
#pragma once

#include "base/error.h"

#include <pthread.h>
#include <stdbool.h>

/* Start from {0}. */
typedef struct {
    pthread_t id;
    bool is_running;
} named_thread;

/* The name has at most 15 bytes. It shows in the message of a failure, and in tools such as top. */
status thread_start(named_thread *t, const char *name, void *(*run)(void *), void *argument, error *err);
/* Waits for its end. One that is not running is fine. */
void thread_join(named_thread *t);
/* The same, for no longer than this. Returns whether it has ended. */
bool thread_join_within(named_thread *t, double wait_s);
