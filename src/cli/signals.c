#include "cli/signals.h"

#include "base/clock.h"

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

const atomic_bool *signals_catch(void)
{
    const struct sigaction catching = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    struct sigaction hang_up;
    sigaction(SIGINT, &catching, NULL);
    sigaction(SIGTERM, &catching, NULL);
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN) /* Leaves nohup its way. */
        sigaction(SIGHUP, &catching, NULL);
    signal(SIGXFSZ, SIG_IGN); /* A limit on file size is then a full disk like any other. */
    return &stop;
}
