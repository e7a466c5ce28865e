#include "keep/store/disk.h"

#include "base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define PIECE_BYTES MIB
#define UNFINISHED ".tmp"
enum { NUMBER_DIGITS = 20 };

status disk_read(int fd, const char *name, void *data, size_t size, uint64_t offset, error *err)
{
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(fd, (char *)data + done, size - done, (off_t)(offset + done));
        if (got == 0)
            return fail(err, ERR_CORRUPT, "%s is cut short at byte %" PRIu64, name, offset + done);
        if (got < 0 && errno != EINTR)
            return fail_errno(err, "cannot read %s", name);
        done += (size_t)MAX(got, 0);
    }
    return OK;
}

status disk_write(int fd, const char *name, span bytes, uint64_t offset, error *err)
{
    for (size_t done = 0; done < bytes.size;) {
        ssize_t put = pwrite(fd, bytes.data + done, bytes.size - done, (off_t)(offset + done));
        if (put < 0 && errno != EINTR)
            return fail_errno(err, "cannot write %s", name);
        done += (size_t)MAX(put, 0);
    }
    return OK;
}

status disk_open(const char *path, int *fd, uint64_t *size_bytes, error *err)
{
    *size_bytes = 0;
    *fd = open(path, O_RDONLY | O_CLOEXEC);
    if (*fd < 0)
        return errno == ENOENT ? fail(err, ERR_NOT_FOUND, "%s is not there", path)
                               : fail_errno(err, "cannot open %s", path);
    off_t end = lseek(*fd, 0, SEEK_END);
    *size_bytes = (uint64_t)MAX(end, 0);
    return OK;
}

status disk_sync_name(const char *path, error *err)
{
    char *copy = memory_printf("%s", path);
    const char *parent = dirname(copy);
    int fd = open(parent, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    status st = fd >= 0 && fsync(fd) == 0 ? OK : fail_errno(err, "cannot sync %s", parent);
    if (fd >= 0)
        close(fd);
    free(copy);
    return st;
}

status disk_touch(const char *path, error *err)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (fd < 0)
        return fail_errno(err, "cannot make %s", path);
    close(fd);
    return disk_sync_name(path, err);
}

status disk_remove(const char *path, error *err)
{
    if (unlink(path) == 0)
        return disk_sync_name(path, err);
    return errno == ENOENT ? OK : fail_errno(err, "cannot remove %s", path);
}

status disk_make_folder(const char *path, error *err)
{
    struct stat about;
    if (stat(path, &about) == 0)
        return S_ISDIR(about.st_mode) ? OK : fail(err, ERR_IO, "%s is not a folder", path);
    if (errno != ENOENT)
        return fail_errno(err, "cannot use %s", path);
    char *copy = memory_printf("%s", path);
    status st = disk_make_folder(dirname(copy), err);
    free(copy);
    if (st == OK && mkdir(path, S_IRWXU) != 0 && errno != EEXIST)
        return fail_errno(err, "cannot make %s", path);
    return st == OK ? disk_sync_name(path, err) : st;
}

typedef struct {
    int fd;
    const char *name;
    buffer piece;
    uint64_t written_bytes;
    status outcome;
    error *err;
} file_writer;

static void write_piece(file_writer *w)
{
    if (w->outcome == OK)
        w->outcome = disk_write(w->fd, w->name, buffer_span(&w->piece), w->written_bytes, w->err);
    w->written_bytes += w->piece.size;
    buffer_truncate(&w->piece, 0);
}

/* Sends each piece to the disk at once and waits for earlier ones. Otherwise the journal's next sync, and so
 * an acknowledgement, could wait behind hundreds of dirty megabytes. */
static void pace(file_writer *w)
{
    const uint64_t ahead_bytes = 4 * PIECE_BYTES;
    bool failed = sync_file_range(w->fd, 0, 0, SYNC_FILE_RANGE_WRITE) != 0;
    if (!failed && w->written_bytes > ahead_bytes)
        failed = sync_file_range(w->fd, 0, (off_t)(w->written_bytes - ahead_bytes),
                                 SYNC_FILE_RANGE_WAIT_BEFORE) != 0;
    /* The kernel reports a lost write only once, so the final sync would not repeat these. */
    if (failed && (errno == EIO || errno == ENOSPC) && w->outcome == OK)
        w->outcome = fail_errno(w->err, "cannot write %s", w->name);
}

static void write_to_file(void *context, const void *data, size_t size)
{
    file_writer *w = context;
    for (size_t done = 0; done < size && w->outcome == OK;) {
        size_t part = MIN(size - done, PIECE_BYTES - w->piece.size);
        buffer_append(&w->piece, (const char *)data + done, part);
        done += part;
        if (w->piece.size == PIECE_BYTES) {
            write_piece(w);
            pace(w);
        }
    }
}

static status write_new_file(const char *path, disk_content *content, const void *context, error *err)
{
    file_writer w = {.name = path, .err = err};
    w.fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (w.fd < 0)
        return fail_errno(err, "cannot make %s", path);
    content(context, &(sink){write_to_file, &w});
    write_piece(&w);
    if (w.outcome == OK && fsync(w.fd) != 0)
        w.outcome = fail_errno(err, "cannot sync %s", path);
    close(w.fd);
    buffer_free(&w.piece);
    return w.outcome;
}

status disk_replace(const char *path, disk_content *content, const void *context, error *err)
{
    char *unfinished = memory_printf("%s" UNFINISHED, path);
    status st = write_new_file(unfinished, content, context, err);
    if (st == OK && rename(unfinished, path) != 0)
        st = fail_errno(err, "cannot rename %s", unfinished);
    if (st != OK)
        unlink(unfinished);
    free(unfinished);
    return st == OK ? disk_sync_name(path, err) : st;
}

static void put_whole_span(const void *context, sink *s)
{
    const span *bytes = context;
    put_bytes(s, bytes->data, bytes->size);
}

status disk_replace_bytes(const char *path, span bytes, error *err)
{
    return disk_replace(path, put_whole_span, &bytes, err);
}

typedef struct {
    int fd;
    const char *name;
    status *outcome;
    error *err;
} original;

static void put_original(const void *context, sink *s)
{
    const original *from = context;
    char *piece = NEW(char, PIECE_BYTES);
    ssize_t size;
    for (off_t at = 0; (size = pread(from->fd, piece, PIECE_BYTES, at)) > 0; at += size)
        put_bytes(s, piece, (size_t)size);
    if (size < 0)
        *from->outcome = fail_errno(from->err, "cannot read %s", from->name);
    free(piece);
}

status disk_copy(const char *from, const char *to, error *err)
{
    status reading = OK;
    original file = {.name = from, .outcome = &reading, .err = err};
    TRY(disk_open(from, &file.fd, &(uint64_t){0}, err));
    status st = disk_replace(to, put_original, &file, err);
    close(file.fd);
    if (reading != OK)
        unlink(to);
    return reading != OK ? reading : st;
}

char *series_path(const series *s, const char *dir, uint64_t number)
{
    return memory_printf("%s/%s/%0*" PRIu64 ".%s", dir, s->folder, NUMBER_DIGITS, number, s->extension);
}

/* Lists the series' files whose names go on with `ending`. */
static status list_files(const series *s, const char *dir, const char *ending, series_list *out, error *err)
{
    *out = (series_list){0};
    char *folder = memory_printf("%s/%s", dir, s->folder),
         *tail = memory_printf(".%s%s", s->extension, ending);
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    status st = count >= 0 || errno == ENOENT ? OK : fail_errno(err, "cannot list %s", folder);
    if (count > 0)
        out->numbers = NEW(uint64_t, (size_t)count);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (strspn(name, "0123456789") == NUMBER_DIGITS && strcmp(name + NUMBER_DIGITS, tail) == 0)
            out->numbers[out->count++] = strtoull(name, NULL, 10);
        free(entries[i]);
    }
    free(entries);
    free(folder);
    free(tail);
    return st;
}

status series_read(const series *s, const char *dir, series_list *out, error *err)
{
    return list_files(s, dir, "", out, err);
}

static void remove_files(const series *s, const char *dir, const char *ending, uint64_t first_kept)
{
    series_list files;
    list_files(s, dir, ending, &files, NULL);
    for (size_t i = 0; i < files.count && files.numbers[i] < first_kept; i++) {
        char *stem = series_path(s, dir, files.numbers[i]), *path = memory_printf("%s%s", stem, ending);
        unlink(path);
        free(path);
        free(stem);
    }
    free(files.numbers);
}

status series_prepare(const series *s, const char *dir, error *err)
{
    char *folder = memory_printf("%s/%s", dir, s->folder);
    status st = disk_make_folder(folder, err);
    free(folder);
    remove_files(s, dir, UNFINISHED, UINT64_MAX);
    return st;
}

void series_trim(const series *s, const char *dir, uint64_t first_kept)
{
    remove_files(s, dir, "", first_kept);
}
