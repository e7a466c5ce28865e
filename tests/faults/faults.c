/* Preloaded into the program, this makes its disk fail, SQLite's share included. A step is a write, sync,
 * truncation or rename whose description, such as "sync /tmp/data/journal/0.journal", matches FAULT_MATCH.
 *
 *   FAULT_LOG=FILE     appends each step's description to the file
 *   FAULT_STEP=N       fails step N, counting from 1. A write that fails gets half-way first
 *   FAULT_KILL=1       kills the process at that step instead
 *   FAULT_WHILE=FILE   fails every step while the file exists, as a full disk would
 *
 * And apart from steps:
 *
 *   FAULT_TIGHT=FILE   shows 1 MiB as free on every disk while the file exists
 *   FAULT_POISON=WORD  aborts when ICU is given this word, as the tokenizer does with one that is not ASCII
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unicode/ustring.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

static atomic_long steps;

static void log_step(const char *description, int size)
{
    const char *path = getenv("FAULT_LOG");
    long fd = path ? syscall(SYS_openat, AT_FDCWD, path, O_WRONLY | O_APPEND | O_CREAT, 0600) : -1;
    if (fd >= 0) {
        syscall(SYS_write, fd, description, size);
        syscall(SYS_close, fd);
    }
}

static bool is_doomed(const char *action, const char *path)
{
    const char *pattern = getenv("FAULT_MATCH"), *step = getenv("FAULT_STEP"), *flag = getenv("FAULT_WHILE");
    char description[PATH_MAX + 32];
    int size = snprintf(description, sizeof description, "%s %.*s", action, PATH_MAX, path);
    if (!pattern || fnmatch(pattern, description, 0) != 0)
        return false;
    description[size] = '\n';
    log_step(description, size + 1);
    return (step && ++steps == strtol(step, NULL, 10)) || (flag && access(flag, F_OK) == 0);
}

static bool is_file_doomed(const char *action, int fd)
{
    char link[64], path[PATH_MAX];
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    ssize_t size = readlink(link, path, sizeof path - 1);
    path[size > 0 ? size : 0] = '\0';
    return is_doomed(action, path);
}

static int strike(void)
{
    if (getenv("FAULT_KILL"))
        kill(getpid(), SIGKILL);
    errno = getenv("FAULT_WHILE") ? ENOSPC : EIO;
    return -1;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's own names are reserved.
 */
EXPORTED ssize_t pwrite(int fd, const void *data, size_t size, off_t offset)
{
    if (!is_file_doomed("write", fd))
        return syscall(SYS_pwrite64, fd, data, size, offset);
    /* A disk writes a sector whole or not at all. */
    syscall(SYS_pwrite64, fd, data, size > 512 && !getenv("FAULT_WHILE") ? size / 2 : 0, offset);
    return strike();
}

EXPORTED ssize_t pwrite64(int fd, const void *data, size_t size, off64_t offset)
{
    return pwrite(fd, data, size, offset);
}

EXPORTED int fsync(int fd)
{
    return is_file_doomed("sync", fd) ? strike() : (int)syscall(SYS_fsync, fd);
}

EXPORTED int fdatasync(int fd)
{
    return is_file_doomed("sync", fd) ? strike() : (int)syscall(SYS_fdatasync, fd);
}

EXPORTED int ftruncate(int fd, off_t size)
{
    return is_file_doomed("truncate", fd) ? strike() : (int)syscall(SYS_ftruncate, fd, size);
}

EXPORTED int ftruncate64(int fd, off64_t size)
{
    return ftruncate(fd, size);
}

EXPORTED int rename(const char *from, const char *to)
{
    return is_doomed("rename", to) ? strike() : renameat(AT_FDCWD, from, AT_FDCWD, to);
}

EXPORTED int statvfs(const char *path, struct statvfs *out)
{
    __typeof__(statvfs) *real = dlsym(RTLD_NEXT, __func__);
    const char *flag = getenv("FAULT_TIGHT");
    int code = real(path, out);
    if (code == 0 && flag && access(flag, F_OK) == 0)
        out->f_bavail = (1 << 20) / out->f_frsize;
    return code;
}

EXPORTED UChar *u_strFromUTF8(UChar *to, int32_t room, int32_t *length, const char *from, int32_t size,
                              UErrorCode *code)
{
    __typeof__(u_strFromUTF8) *real = dlsym(RTLD_NEXT, __func__);
    const char *poison = getenv("FAULT_POISON");
    if (poison && size == (int32_t)strlen(poison) && memcmp(from, poison, (size_t)size) == 0)
        abort();
    return real(to, room, length, from, size, code);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
