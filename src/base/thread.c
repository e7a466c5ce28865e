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
