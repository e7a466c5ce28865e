#include "engine/learner/quarantine.h"

#include "base/memory.h"
#include "keep/store/disk.h"

#include <fcntl.h>
#include <unistd.h>

enum { CRASHES_ALLOWED = 1, CRASHES_READ_MAX = 4096 };

static _Thread_local struct {
    const char *volatile dir;
    volatile uint64_t id;
} suspect;

void quarantine_suspect(const char *dir, uint64_t id)
{
    suspect.dir = dir;
    suspect.id = id;
}

void quarantine_record_crash(void)
{
    uint64_t id = suspect.id;
    int folder = id && suspect.dir ? open(suspect.dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    int fd =
        folder < 0 ? -1 : openat(folder, QUARANTINE_FILE, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (fd >= 0 && write(fd, &id, sizeof id) == sizeof id)
        fsync(fd);
}

status quarantine_read(const char *dir, quarantine *out, error *err)
{
    int fd;
    uint64_t size_bytes;
    char *path = memory_printf("%s/" QUARANTINE_FILE, dir);
    out->count = 0;
    status st = disk_open(path, &fd, &size_bytes, err);
    if (st == OK) {
        size_t stored = size_bytes / sizeof *out->ids;
        out->count = MIN(stored, CRASHES_READ_MAX);
        RESIZE(out->ids, out->count);
        st = disk_read(fd, path, out->ids, out->count * sizeof *out->ids,
                       (stored - out->count) * sizeof *out->ids, err);
        close(fd);
    }
    free(path);
    return st == ERR_NOT_FOUND ? OK : st;
}

bool quarantine_holds(const quarantine *q, uint64_t id)
{
    size_t crashes = 0;
    for (size_t i = 0; i < q->count; i++)
        crashes += q->ids[i] == id;
    return crashes > CRASHES_ALLOWED;
}

void quarantine_clear(const char *dir)
{
    char *path = memory_printf("%s/" QUARANTINE_FILE, dir);
    unlink(path);
    free(path);
}
