/* A segment's header says how far the segment is known to be durable. It is rewritten after each sync, and
 * rides on the next, so it may lag but never leads. That is what tells damage from a crash: a bad entry
 * before that end was once whole, and one after it was never acknowledged. */
#include "keep/store/journal.h"

#include "base/hash.h"
#include "base/memory.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#define SEGMENT_BYTES (16 * MIB)
#define MAGIC "SWJOURNL"
enum { VERSION = 1 };

const series journal_series = {"journal", "journal"};

/* The words of a segment's header. */
enum { HEAD_MAGIC, HEAD_VERSION, HEAD_LAST_ENTRY, HEAD_END, HEAD_CHECKSUM, HEAD_WORDS };
enum { HEAD_BYTES = HEAD_WORDS * sizeof(uint64_t) };

struct journal {
    char *dir, *path;
    int fd; /* Negative if the next commit starts a segment. */
    uint64_t segment_start, last_entry, end;
    bool has_debris; /* The file may go on past the end. */
    buffer bookmark, pending;
    size_t last_pending_at;
};

static uint64_t offset_in(uint64_t segment_start, uint64_t position)
{
    return HEAD_BYTES + position - segment_start;
}

static uint64_t head_checksum(const uint64_t *head)
{
    return hash_bytes((span){(const char *)head, HEAD_CHECKSUM * sizeof *head});
}

static span make_head(uint64_t head[HEAD_WORDS], uint64_t last_entry, uint64_t end)
{
    memcpy(&head[HEAD_MAGIC], MAGIC, sizeof *head);
    head[HEAD_VERSION] = VERSION;
    head[HEAD_LAST_ENTRY] = last_entry;
    head[HEAD_END] = end;
    head[HEAD_CHECKSUM] = head_checksum(head);
    return (span){(const char *)head, HEAD_BYTES};
}

/* Entries vouch for themselves, so only a sound header of another version is a failure. */
static status read_head(const journal_reader *r, uint64_t head[HEAD_WORDS], bool *sound, error *err)
{
    *sound = disk_read(r->fd, r->path, head, HEAD_BYTES, 0, NULL) == OK &&
             head[HEAD_CHECKSUM] == head_checksum(head);
    if (*sound && head[HEAD_VERSION] != VERSION)
        return fail(err, ERR_VERSION, "%s has format version %" PRIu64 "; this program reads version %d",
                    r->path, head[HEAD_VERSION], VERSION);
    *sound = *sound && r->segment_start <= head[HEAD_LAST_ENTRY] && head[HEAD_LAST_ENTRY] <= head[HEAD_END];
    return OK;
}

void journal_reader_close(journal_reader *r)
{
    if (r->path && r->fd >= 0)
        close(r->fd);
    free(r->path);
    r->path = NULL;
}

/* The starts of the segments at or before the position, and after it. UINT64_MAX stands for none. */
static status find_segments(const char *dir, uint64_t position, uint64_t *holding, uint64_t *next, error *err)
{
    series_list files;
    TRY(series_read(&journal_series, dir, &files, err));
    size_t i = 0;
    while (i < files.count && files.numbers[i] <= position)
        i++;
    *holding = i > 0 ? files.numbers[i - 1] : UINT64_MAX;
    *next = i < files.count ? files.numbers[i] : UINT64_MAX;
    free(files.numbers);
    return OK;
}

static status open_segment(journal_reader *r, error *err)
{
    uint64_t next, size_bytes, head[HEAD_WORDS];
    bool sound;
    journal_reader_close(r);
    TRY(find_segments(r->dir, r->position, &r->segment_start, &next, err));
    if (r->segment_start == UINT64_MAX)
        return fail(err, ERR_CORRUPT, "the journal of %s no longer holds position %" PRIu64, r->dir,
                    r->position);
    r->path = series_path(&journal_series, r->dir, r->segment_start);
    TRY(disk_open(r->path, &r->fd, &size_bytes, err));
    return read_head(r, head, &sound, err);
}

static status read_entry(journal_reader *r, buffer *bytes, entry *out, error *err)
{
    char head[ENTRY_HEAD_BYTES];
    uint64_t offset = offset_in(r->segment_start, r->position);
    TRY(disk_read(r->fd, r->path, head, sizeof head, offset, err));
    size_t size = entry_size(head, r->position);
    buffer_truncate(bytes, 0);
    TRY(disk_read(r->fd, r->path, buffer_extend(bytes, size), size, offset, err));
    if (!entry_view(buffer_span(bytes), r->position, out))
        return fail(err, ERR_CORRUPT, "%s is damaged at byte %" PRIu64, r->path, offset);
    r->position += size;
    return OK;
}

status journal_read(journal_reader *r, buffer *bytes, entry *out, error *err)
{
    if (r->path && read_entry(r, bytes, out, NULL) == OK)
        return OK;
    TRY(open_segment(r, err));
    return read_entry(r, bytes, out, err);
}

/* Tries each byte from the position on. Leaves the position at a whole entry, or at `limit`. */
static status scan_segment(journal_reader *r, uint64_t limit, error *err)
{
    uint64_t from = offset_in(r->segment_start, r->position),
             file_end = (uint64_t)MAX(lseek(r->fd, 0, SEEK_END), 0);
    size_t size = file_end > from ? MIN(file_end - from, limit - r->position) : 0;
    char *bytes = NEW(char, size);
    status st = disk_read(r->fd, r->path, bytes, size, from, err);
    uint64_t found = limit;
    for (size_t at = 0; st == OK && found == limit && at + ENTRY_HEAD_BYTES <= size; at++) {
        span candidate = {bytes + at, entry_size(bytes + at, r->position + at)};
        if (candidate.size <= size - at && entry_view(candidate, r->position + at, &(entry){0}))
            found = r->position + at;
    }
    if (st == OK)
        r->position = found;
    free(bytes);
    return st;
}

status journal_skip_damage(journal_reader *r, uint64_t end, error *err)
{
    uint64_t holding, next;
    TRY(find_segments(r->dir, r->position, &holding, &next, err));
    if (holding == UINT64_MAX) {
        r->position = MIN(next, end);
        return OK;
    }
    TRY(open_segment(r, err));
    return scan_segment(r, MIN(next, end), err);
}

/* Sets the journal's end and bookmark from the reader's segment, and *whole if the file reaches that end. */
static status follow_to_end(journal *j, journal_reader *r, bool *whole, error *err)
{
    uint64_t head[HEAD_WORDS];
    bool sound;
    TRY(read_head(r, head, &sound, err));
    uint64_t file_end = r->segment_start + (uint64_t)MAX(lseek(r->fd, 0, SEEK_END) - HEAD_BYTES, 0);
    uint64_t durable_end = sound ? head[HEAD_END] : file_end;
    j->last_entry = r->position = sound ? head[HEAD_LAST_ENTRY] : r->segment_start;
    buffer bytes = {0};
    status st = OK;
    while (st == OK) {
        uint64_t start = r->position;
        entry found;
        st = read_entry(r, &bytes, &found, err);
        if (st == OK) {
            j->last_entry = start;
            buffer_truncate(&j->bookmark, 0);
            buffer_append(&j->bookmark, found.bookmark.data, found.bookmark.size);
        } else if (st == ERR_CORRUPT && start < durable_end) {
            r->position = durable_end; /* Whoever needs the damaged entries reports them. */
            st = OK;
        }
    }
    buffer_free(&bytes);
    j->end = r->position;
    *whole = j->end <= file_end;
    return st == ERR_CORRUPT ? OK : st;
}

static status survey(journal *j, const char *dir, bool *whole, error *err)
{
    journal_reader r = {.dir = dir, .position = UINT64_MAX};
    *whole = false;
    status st = open_segment(&r, err);
    j->segment_start = r.segment_start;
    if (st == OK)
        st = follow_to_end(j, &r, whole, err);
    journal_reader_close(&r);
    return r.segment_start == UINT64_MAX ? OK : st;
}

status journal_find_end(const char *dir, uint64_t *end, error *err)
{
    journal j = {0};
    bool whole;
    status st = survey(&j, dir, &whole, err);
    *end = j.end;
    buffer_free(&j.bookmark);
    return st;
}

static void open_for_appending(journal *j)
{
    free(j->path);
    j->path = series_path(&journal_series, j->dir, j->segment_start);
    j->fd = open(j->path, O_WRONLY | O_CLOEXEC);
}

static status sync_segment(journal *j, error *err)
{
    return fdatasync(j->fd) == 0 ? OK : fail_errno(err, "cannot sync %s", j->path);
}

/* A header that is not written only lags. */
static void note_end(journal *j)
{
    uint64_t head[HEAD_WORDS];
    disk_write(j->fd, j->path, make_head(head, j->last_entry, j->end), 0, NULL);
}

static status clear_debris(journal *j, error *err)
{
    if (j->has_debris && ftruncate(j->fd, (off_t)offset_in(j->segment_start, j->end)) != 0)
        return fail_errno(err, "cannot shorten %s", j->path);
    j->has_debris = false;
    return OK;
}

static status resume(journal *j, uint64_t known_end, error *err)
{
    bool whole;
    TRY(series_prepare(&journal_series, j->dir, err));
    TRY(survey(j, j->dir, &whole, err));
    if (!whole || j->end < known_end) {
        j->end = MAX(j->end, known_end);
        return OK;
    }
    open_for_appending(j);
    if (j->fd < 0)
        return fail_errno(err, "cannot open %s", j->path);
    j->has_debris = true;
    TRY(clear_debris(j, err));
    TRY(sync_segment(j, err)); /* The last run may have died between its write and its sync. */
    note_end(j);
    return OK;
}

status journal_open(const char *dir, uint64_t known_end, journal **out, error *err)
{
    journal *j = NEW(journal, 1);
    j->dir = memory_printf("%s", dir);
    j->fd = -1;
    status st = resume(j, known_end, err);
    if (st != OK)
        journal_close(j);
    *out = st == OK ? j : NULL;
    return st;
}

void journal_close(journal *j)
{
    if (!j)
        return;
    if (j->fd >= 0)
        close(j->fd);
    buffer_free(&j->bookmark);
    buffer_free(&j->pending);
    free(j->path);
    free(j->dir);
    free(j);
}

void journal_append(journal *j, const entry *r)
{
    j->last_pending_at = j->pending.size;
    entry_put(&j->pending, j->end + j->pending.size, r);
}

size_t journal_uncommitted_bytes(const journal *j)
{
    return j->pending.size;
}

static void put_new_segment(const void *context, sink *s)
{
    const journal *j = context;
    uint64_t head[HEAD_WORDS];
    make_head(head, j->end + j->last_pending_at, j->end + j->pending.size);
    put_bytes(s, head, sizeof head);
    put_bytes(s, j->pending.data, j->pending.size);
}

/* A segment is born whole, with its first entries in it. */
static status start_segment(journal *j, error *err)
{
    if (j->fd >= 0)
        close(j->fd);
    j->fd = -1;
    char *path = series_path(&journal_series, j->dir, j->end);
    status st = disk_replace(path, put_new_segment, j, err);
    free(path);
    TRY(st);
    j->segment_start = j->end;
    open_for_appending(j);
    return OK;
}

static status write_pending(journal *j, error *err)
{
    TRY(clear_debris(j, err));
    if (j->fd < 0 || j->end - j->segment_start >= SEGMENT_BYTES)
        return start_segment(j, err);
    j->has_debris = true;
    TRY(disk_write(j->fd, j->path, buffer_span(&j->pending), offset_in(j->segment_start, j->end), err));
    TRY(sync_segment(j, err));
    j->has_debris = false;
    return OK;
}

static void take_pending_as_committed(journal *j)
{
    entry last = {0};
    j->last_entry = j->end + j->last_pending_at;
    j->end += j->pending.size;
    entry_view((span){j->pending.data + j->last_pending_at, j->end - j->last_entry}, j->last_entry, &last);
    buffer_truncate(&j->bookmark, 0);
    buffer_append(&j->bookmark, last.bookmark.data, last.bookmark.size);
    note_end(j);
}

status journal_commit(journal *j, error *err)
{
    if (j->pending.size == 0)
        return OK;
    status st = write_pending(j, err);
    if (st == OK)
        take_pending_as_committed(j);
    else
        clear_debris(j, NULL);
    buffer_truncate(&j->pending, 0);
    if (j->pending.capacity > 4 * MIB)
        buffer_free(&j->pending);
    return st;
}

status journal_cut(journal *j, error *err)
{
    if (j->end - j->segment_start <= ENTRY_BYTES_EMPTY + j->bookmark.size)
        return OK;
    TRY(clear_debris(j, err));
    if (j->fd >= 0)
        close(j->fd);
    j->fd = -1;
    journal_append(j, &(entry){.bookmark = buffer_span(&j->bookmark)});
    return journal_commit(j, err);
}

uint64_t journal_end(const journal *j)
{
    return j->end;
}

span journal_bookmark(const journal *j)
{
    return buffer_span(&j->bookmark);
}

void journal_trim(const char *dir, uint64_t position)
{
    uint64_t holding, next;
    if (find_segments(dir, position, &holding, &next, NULL) == OK && holding != UINT64_MAX)
        series_trim(&journal_series, dir, holding);
}
