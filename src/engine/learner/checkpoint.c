#include "engine/learner/checkpoint.h"

#include "base/memory.h"
#include "keep/store/events.h"
#include "keep/store/folder.h"
#include "meaning/inventory/inventory.h"

#include <unistd.h>

const series checkpoint_series = {"checkpoints", "checkpoint"};
const sealed_format checkpoint_format = {"checkpoint", "SWCHECKP", 2};

enum { STORY_BITS = 40 };

static uint64_t number_of(uint64_t generation, uint64_t story)
{
    return generation << STORY_BITS | story;
}

static const database_schema *const stores[] = {&archive_schema, &events_schema, &inventory_schema};

bool checkpoint_needs(const database_schema *schema)
{
    for (size_t i = 0; i < COUNT_OF(stores); i++)
        if (schema == stores[i])
            return true;
    return false;
}

status checkpoint_check_stores(const char *dir, error *err)
{
    series_list files;
    TRY(series_read(&checkpoint_series, dir, &files, err));
    free(files.numbers);
    for (size_t i = 0; files.count && i < COUNT_OF(stores); i++) {
        sqlite3 *db;
        status st = database_open(dir, stores[i], DATABASE_READ, &db, err);
        database_close(db);
        if (st == ERR_NOT_FOUND)
            return fail(err, ERR_CORRUPT,
                        "%s/%s is lost; restore a backup, or go on without it with --skip-damage", dir,
                        stores[i]->file);
    }
    return OK;
}

/* Sets *damaged if the fault is in this file, and not in a store. */
static status open_from(const char *path, state *s, const engine_config *config, archive *a, pool *threads,
                        bool *damaged, error *err)
{
    sealed_file file;
    status st = sealed_open(path, &checkpoint_format, &file, err);
    *damaged = st == ERR_CORRUPT;
    TRY(st);
    source body = sealed_body(&file);
    st = state_open(s, config, a, threads, &body, err);
    sealed_close(&file);
    *damaged = body.failed;
    if (*damaged) {
        error_place(err, "%s", path);
        state_close(s);
    }
    return st;
}

/* Sets *is_open unless the file is damaged, or is let go with the text that it was learned from. */
static status open_numbered(uint64_t number, state *s, const engine_config *config, archive *a, pool *threads,
                            bool *is_open, error *err)
{
    const archive_totals *t = archive_get_totals(a);
    char *path = series_path(&checkpoint_series, config->dir, number);
    bool is_useless = config->skips_damage;
    status st =
        number <= number_of(t->generation, t->queued)
            ? open_from(path, s, config, a, threads, &is_useless, err)
            : fail(err, ERR_CORRUPT,
                   "%s/%s has lost stories that were learned; restore a backup, or go on without them with "
                   "--skip-damage",
                   config->dir, archive_schema.file);
    if (is_useless) {
        health_incident(config->health, HEALTH_STORAGE, "checkpoint", "%s; learning again from the archive",
                        err->message);
        unlink(path);
    }
    free(path);
    *is_open = !is_useless;
    return is_useless ? OK : st;
}

status checkpoint_recover(state *s, const engine_config *config, archive *a, pool *threads,
                          uint64_t *damaged_count, error *err)
{
    series_list files;
    *s = (state){0};
    TRY(series_prepare(&checkpoint_series, config->dir, err));
    TRY(series_read(&checkpoint_series, config->dir, &files, err));
    uint64_t first = number_of(archive_get_totals(a)->generation, 0);
    status st = OK;
    bool is_open = false;
    for (size_t i = files.count; st == OK && !is_open && i > 0 && files.numbers[i - 1] >= first; i--) {
        st = open_numbered(files.numbers[i - 1], s, config, a, threads, &is_open, err);
        *damaged_count += !is_open;
    }
    free(files.numbers);
    return is_open || st != OK ? st : state_open(s, config, a, threads, NULL, err);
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

status checkpoint_write(const state *s, const char *dir, uint64_t *digest, error *err)
{
    uint64_t number = number_of(s->totals.generation, s->totals.story);
    char *path = series_path(&checkpoint_series, dir, number);
    uint64_t written_digest = 0;
    status st = sealed_write(path, &checkpoint_format, put_state, &(contents){s, &written_digest}, err);
    free(path);
    TRY(st);
    *digest = written_digest;
    int removal = folder_begin_removal(dir);
    if (removal >= 0) {
        series_trim(&checkpoint_series, dir, number);
        close(removal);
    }
    return OK;
}
