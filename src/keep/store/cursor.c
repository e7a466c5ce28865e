#include "keep/store/cursor.h"

#include "keep/store/disk.h"

#include <unistd.h>

status cursor_load(const char *path, uint64_t *seq, error *err)
{
    int fd;
    uint64_t size;
    TRY(disk_open(path, &fd, &size, err));
    status st = disk_read(fd, path, seq, sizeof *seq, 0, err);
    close(fd);
    return st;
}

status cursor_save(const char *path, uint64_t seq, error *err)
{
    return disk_replace_bytes(path, (span){(const char *)&seq, sizeof seq}, err);
}
