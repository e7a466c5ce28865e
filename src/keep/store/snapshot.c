#include "keep/store/snapshot.h"

#include "base/memory.h"
#include "keep/store/sealed.h"

#include <sys/mman.h>

/* The lexicon starts on a block boundary, so that a delta's blocks fall on its rows. */
enum { LEXICON_AT = 512, INFO_BYTES = 48 };

const series snapshot_series = {"snapshots", "snapshot"};
static const sealed_format format = {"snapshot", "SWSNAPSH", 1};

struct snapshot {
    span bytes;
    uint64_t checksum;
    snapshot_info info;
    lexicon lexicon;
};

uint64_t snapshot_current(const char *dir)
{
    series_list files;
    series_read(&snapshot_series, dir, &files, NULL);
    uint64_t number = files.count ? files.numbers[files.count - 1] : 0;
    free(files.numbers);
    return number;
}

static status parse(snapshot *s, error *err)
{
    source in = source_of(s->bytes);
    get_view(&in, SEALED_HEAD_BYTES);
    s->info.number = get_u64(&in);
    s->info.documents = get_u64(&in);
    s->info.position = get_u64(&in);
    s->info.seed = get_u64(&in);
    s->info.published_s = get_i64(&in);
    uint32_t period = get_u32(&in), kind = get_u32(&in);
    if (!source_require(&in, period <= PERIOD_MONTH && kind <= SNAPSHOT_IMPORTED &&
                                 s->bytes.size >= LEXICON_AT + SEALED_TAIL_BYTES))
        return fail(err, ERR_CORRUPT, "its header makes no sense");
    s->info.period = (period_kind)period;
    s->info.kind = (snapshot_kind)kind;
    span body = {s->bytes.data + LEXICON_AT, s->bytes.size - LEXICON_AT - SEALED_TAIL_BYTES};
    return lexicon_view(body, &s->lexicon, err);
}

status snapshot_open_file(const char *path, snapshot **out, error *err)
{
    *out = NULL;
    sealed_file file;
    TRY(sealed_open(path, &format, &file, err));
    void *mapped = mmap(NULL, file.size_bytes, PROT_READ, MAP_SHARED, file.fd, 0);
    status st = mapped != MAP_FAILED ? OK : fail_errno(err, "cannot map %s", path);
    sealed_close(&file);
    TRY(st);
    snapshot *s = NEW(snapshot, 1);
    s->bytes = (span){mapped, file.size_bytes};
    s->checksum = file.checksum;
    st = parse(s, err);
    if (st == OK) {
        *out = s;
    } else {
        error_place(err, "%s", path);
        snapshot_close(s);
    }
    return st;
}

status snapshot_open(const char *dir, snapshot **out, error *err)
{
    *out = NULL;
    /* An engine may remove the file between the listing and the opening, but only for a newer one. */
    for (uint64_t tried = 0;;) {
        series_list files;
        TRY(series_read(&snapshot_series, dir, &files, err));
        uint64_t number = files.count ? files.numbers[files.count - 1] : 0;
        free(files.numbers);
        if (number == tried)
            return fail(err, ERR_NOT_FOUND,
                        "%s holds no model yet; give it text with `sensewire learn FILE`, or with `sensewire "
                        "send --flush FILE` if an engine is serving it",
                        dir);
        char *path = series_path(&snapshot_series, dir, tried = number);
        status st = snapshot_open_file(path, out, err);
        free(path);
        if (st != ERR_NOT_FOUND)
            return st;
    }
}

void snapshot_close(snapshot *s)
{
    if (s)
        munmap((void *)s->bytes.data, s->bytes.size);
    free(s);
}

const lexicon *snapshot_lexicon(const snapshot *s)
{
    return &s->lexicon;
}

const snapshot_info *snapshot_get_info(const snapshot *s)
{
    return &s->info;
}

span snapshot_bytes(const snapshot *s)
{
    return s->bytes;
}

uint64_t snapshot_checksum(const snapshot *s)
{
    return s->checksum;
}

void snapshot_release_memory(const snapshot *s)
{
    madvise((void *)s->bytes.data, s->bytes.size, MADV_DONTNEED);
}

typedef struct {
    const snapshot_info *info;
    const lexicon *lexicon;
} contents;

static void put_contents(const void *context, sink *s)
{
    static const char padding[LEXICON_AT - SEALED_HEAD_BYTES - INFO_BYTES];
    const contents *c = context;
    put_u64(s, c->info->number);
    put_u64(s, c->info->documents);
    put_u64(s, c->info->position);
    put_u64(s, c->info->seed);
    put_i64(s, c->info->published_s);
    put_u32(s, c->info->period);
    put_u32(s, c->info->kind);
    put_bytes(s, padding, sizeof padding);
    lexicon_put(s, c->lexicon);
}

status snapshot_write(const char *dir, const snapshot_info *info, const lexicon *lex, error *err)
{
    TRY(series_prepare(&snapshot_series, dir, err));
    char *path = series_path(&snapshot_series, dir, info->number);
    status st = sealed_write(path, &format, put_contents, &(contents){info, lex}, err);
    free(path);
    return st;
}
