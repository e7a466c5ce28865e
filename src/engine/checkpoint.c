#include "engine/checkpoint.h"

#include "base/memory.h"
#include "store/folder.h"
#include "store/journal.h"

#include <unistd.h>

const series checkpoint_series = {"checkpoints", "checkpoint"};
const sealed_format checkpoint_format = {"checkpoint", "SWCHECKP", 1};

/* Sets *damaged if the fault is in this file, and not in a store. */
static status open_from(const char *path, state *s, const engine_config *config, pool *threads, bool *damaged,
                        error *err)
{
    sealed_file file;
    status st = sealed_open(path, &checkpoint_format, &file, err);
    *damaged = st == ERR_CORRUPT;
    TRY(st);
    source body = sealed_body(&file);
    st = state_open(s, config, threads, &body, err);
    sealed_close(&file);
    *damaged = body.failed;
    if (*damaged) {
        error_place(err, "%s", path);
        state_close(s);
    }
    return st;
}

static status open_from_nothing(state *s, const engine_config *config, pool *threads, bool had_checkpoints,
                                error *err)
{
    series_list segments;
    TRY(series_read(&journal_series, config->dir, &segments, err));
    bool reaches_back = segments.count ? segments.numbers[0] == 0 : !had_checkpoints;
    free(segments.numbers);
    if (!reaches_back)
        return fail(
            err, ERR_CORRUPT,
            "%s has no whole checkpoint, and its journal does not reach back to the start; restore a backup",
            config->dir);
    return state_open(s, config, threads, NULL, err);
}

status checkpoint_recover(state *s, const engine_config *config, pool *threads, uint64_t *damaged_count,
                          error *err)
{
    series_list files;
    *s = (state){0};
    TRY(series_prepare(&checkpoint_series, config->dir, err));
    TRY(series_read(&checkpoint_series, config->dir, &files, err));
    status st = OK;
    size_t whole_count = files.count;
    for (; whole_count > 0; whole_count--) {
        char *path = series_path(&checkpoint_series, config->dir, files.numbers[whole_count - 1]);
        bool damaged;
        st = open_from(path, s, config, threads, &damaged, err);
        free(path);
        if (!damaged)
            break;
        health_incident(config->health, HEALTH_STORAGE, "checkpoint",
                        "%s; going back to the state before it, and the journal", err->message);
    }
    if (whole_count == 0)
        st = open_from_nothing(s, config, threads, files.count > 0, err);
    for (size_t i = whole_count; st == OK && i < files.count; i++, ++*damaged_count) {
        char *path = series_path(&checkpoint_series, config->dir, files.numbers[i]);
        unlink(path);
        free(path);
    }
    free(files.numbers);
    return st;
}

typedef struct {
    const state *state;
    uint64_t *digest;
} contents;

static void put_state(const void *context, sink *out)
{
    const contents *c = context;
    *c->digest = state_save(c->state, out);
}

status checkpoint_write(const state *s, const char *dir, uint64_t last_position, uint64_t *digest, error *err)
{
    char *path = series_path(&checkpoint_series, dir, s->totals.position);
    uint64_t written_digest = 0;
    status st = sealed_write(path, &checkpoint_format, put_state, &(contents){s, &written_digest}, err);
    free(path);
    TRY(st);
    *digest = written_digest;
    int removal = folder_begin_removal(dir);
    if (removal >= 0) {
        series_trim(&checkpoint_series, dir, last_position);
        journal_trim(dir, last_position);
        close(removal);
    }
    return OK;
}
