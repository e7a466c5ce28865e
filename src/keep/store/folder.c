#include "keep/store/folder.h"

#include "base/memory.h"
#include "keep/store/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

status folder_lock(const char *dir, int *fd, error *err)
{
    *fd = -1;
    TRY(disk_make_folder(dir, err));
    char *path = memory_printf("%s/lock", dir);
    *fd = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR);
    status st = OK;
    if (*fd < 0 || flock(*fd, LOCK_EX | LOCK_NB) != 0)
        st = errno == EWOULDBLOCK ? fail(err, ERR_BUSY, "%s is in use by another engine", dir)
                                  : fail_errno(err, "cannot lock %s", path);
    if (st != OK && *fd >= 0) {
        close(*fd);
        *fd = -1;
    }
    free(path);
    return st;
}

status folder_check_finished(const char *dir, error *err)
{
    char *path = memory_printf("%s/" UNFINISHED_BACKUP_FILE, dir);
    bool is_unfinished = access(path, F_OK) == 0;
    free(path);
    return is_unfinished ? fail(err, ERR_CORRUPT,
                                "%s is a backup that did not finish; remove it, and back up again", dir)
                         : OK;
}

static int lock_folder_itself(const char *dir, int how)
{
    int fd = open(dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0 || flock(fd, how) == 0)
        return fd;
    close(fd);
    return -1;
}

status folder_hold(const char *dir, int *fd, error *err)
{
    *fd = lock_folder_itself(dir, LOCK_SH);
    return *fd >= 0 ? OK : fail_errno(err, "cannot open %s", dir);
}

int folder_begin_removal(const char *dir)
{
    return lock_folder_itself(dir, LOCK_EX | LOCK_NB);
}

bool folder_is_outdated(const char *dir)
{
    char *path = memory_printf("%s/" OUTDATED_FOLDER_FILE, dir);
    bool is_there = access(path, F_OK) == 0;
    free(path);
    return is_there;
}

status folder_check_format(const char *dir, error *err)
{
    if (folder_is_outdated(dir))
        return fail(err, ERR_VERSION, "%s is from version 0.1; `sensewire status` on it upgrades it", dir);
    return OK;
}
