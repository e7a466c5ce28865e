/* As it loads, OpenBLAS starts a thread for each further CPU that the process may use, and those spin for
 * about 0.1 s, which is longer than a query. Its variable OPENBLAS_NUM_THREADS cannot be set in time: the
 * only code of ours that runs earlier also runs before libc takes up the environment. So that code leaves the
 * process one CPU for OpenBLAS to count. */
#include "cli/blas.h"

#include <cblas.h>
#include <sched.h>
#include <stdbool.h>

static cpu_set_t allowed;
static bool narrowed;

static void narrow_to_this_cpu(void)
{
    int cpu = sched_getcpu();
    if (cpu < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    cpu_set_t one = {0};
    CPU_SET(cpu, &one);
    narrowed = sched_setaffinity(0, sizeof one, &one) == 0;
}

__attribute__((section(".preinit_array"), used)) static void (*before_libraries)(void) = narrow_to_this_cpu;

void blas_go_serial(void)
{
    if (narrowed)
        sched_setaffinity(0, sizeof allowed, &allowed);
    openblas_set_num_threads(1);
}
