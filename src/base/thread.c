#include "base/thread.h"

#include <errno.h>

status thread_start(named_thread *t, const char *name, void *(*run)(void *), void *argument, error *err)
{
    errno = pthread_create(&t->id, NULL, run, argument);
    if (errno)
        return fail_errno(err, "cannot start the %s thread", name);
    t->is_running = true;
    pthread_setname_np(t->id, name);
    return OK;
}

void thread_join(named_thread *t)
{
    if (t->is_running)
        pthread_join(t->id, NULL);
    t->is_running = false;
}

bool thread_join_within(named_thread *t, double wait_s)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    long long nanoseconds = deadline.tv_nsec + (long long)(wait_s * 1e9);
    deadline.tv_sec += nanoseconds / 1000000000;
    deadline.tv_nsec = nanoseconds % 1000000000;
    if (t->is_running && pthread_timedjoin_np(t->id, NULL, &deadline) == 0)
        t->is_running = false;
    return !t->is_running;
}
