/* A run's id is its start in milliseconds, followed by a few random bits that all of a folder's runs share.
 */
#include "keep/store/run_log.h"

#include "base/memory.h"
#include "keep/store/disk.h"

#include <time.h>
#include <unistd.h>

enum { RUNS_KEPT = 16384, RECORD_BYTES = 16, LINEAGES = 1 << 10 };

static status read_runs(const char *path, run_log *out, error *err)
{
    int fd;
    uint64_t size;
    TRY(disk_open(path, &fd, &size, err));
    size_t count = MIN(size / RECORD_BYTES, RUNS_KEPT - 1);
    buffer bytes = {0};
    status st = disk_read(fd, path, buffer_extend(&bytes, count * RECORD_BYTES), count * RECORD_BYTES,
                          (size / RECORD_BYTES - count) * RECORD_BYTES, err);
    close(fd);
    out->runs = NEW(run_record, count);
    for (source in = source_of(buffer_span(&bytes)); st == OK && out->count < count; out->count++) {
        out->runs[out->count].id = get_u64(&in);
        out->runs[out->count].events_before = get_u64(&in);
    }
    buffer_free(&bytes);
    return st;
}

static void put_runs(const void *context, sink *out)
{
    const run_log *log = context;
    for (size_t i = 0; i < log->count; i++) {
        put_u64(out, log->runs[i].id);
        put_u64(out, log->runs[i].events_before);
    }
}

static uint64_t next_id(const run_log *log)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    uint64_t now_ms = (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
    uint64_t last = log->count ? run_log_current(log) : arc4random_uniform(LINEAGES);
    return MAX(now_ms, last / LINEAGES + 1) * LINEAGES + last % LINEAGES;
}

status run_log_begin(const char *dir, uint64_t last_event, run_log *out, error *err)
{
    *out = (run_log){0};
    char *path = memory_printf("%s/" RUN_LOG_FILE, dir);
    status st = read_runs(path, out, err);
    run_record run = {next_id(out), last_event};
    RESIZE(out->runs, out->count + 1);
    out->runs[out->count++] = run;
    if (st == OK || st == ERR_NOT_FOUND)
        st = disk_replace(path, put_runs, out, err);
    free(path);
    return st;
}

void run_log_free(run_log *log)
{
    free(log->runs);
    *log = (run_log){0};
}

uint64_t run_log_current(const run_log *log)
{
    return log->runs[log->count - 1].id;
}

uint64_t run_log_shared(const run_log *log, uint64_t run, uint64_t passed, uint64_t last_event)
{
    uint64_t current = run_log_current(log);
    if (run == 0 || run == current)
        return passed <= last_event ? passed : 0;
    if (run > current || run % LINEAGES != current % LINEAGES)
        return 0;
    for (size_t i = log->count; i-- > 0 && log->runs[i].id > run;)
        passed = MIN(passed, log->runs[i].events_before);
    return passed;
}
