#include "cli/signals.h"

#include "base/clock.h"
#include "base/memory.h"
#include "engine/learner/quarantine.h"

#include <signal.h>
#include <stdbool.h>

static atomic_bool stop;
static _Atomic double first_s;

/* Some supervisors send one signal twice, to the process and to its group. */
static void on_signal(int number)
{
    if (!stop) {
        first_s = clock_steady_s();
        stop = true;
    } else if (clock_steady_s() >= first_s + 1) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

static void on_crash(int number)
{
    quarantine_record_crash();
    raise(number);
}

static void catch_crashes(void)
{
    static const int fatal[] = {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        struct sigaction before;
        if (sigaction(fatal[i], NULL, &before) == 0 &&
            before.sa_handler == SIG_DFL) /* Leaves a sanitizer its own. */
            sigaction(fatal[i], &(struct sigaction){.sa_handler = on_crash, .sa_flags = SA_RESETHAND}, NULL);
    }
}

const atomic_bool *signals_catch(void)
{
    const struct sigaction catching = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    struct sigaction hang_up;
    sigaction(SIGINT, &catching, NULL);
    sigaction(SIGTERM, &catching, NULL);
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN) /* Leaves nohup its way. */
        sigaction(SIGHUP, &catching, NULL);
    catch_crashes();
    signal(SIGXFSZ, SIG_IGN); /* A limit on file size is then a full disk like any other. */
    return &stop;
}
