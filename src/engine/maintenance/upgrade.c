/* Format 1 kept the text of each learned story in uses.db, a hash of each document in keys.db, and the
 * documents after its newest checkpoint in the journal, whose format has not changed. Its model cannot be
 * carried over, since the rules for tokens have changed. */
#include "engine/maintenance/upgrade.h"

#include "base/budget.h"
#include "engine/learner/checkpoint.h"
#include "keep/archive/archive.h"
#include "keep/store/folder.h"
#include "keep/store/journal.h"
#include "serve/query/sense_upgrade.h"

#include <unistd.h>

static const sealed_format old_checkpoint = {"checkpoint", "SWCHECKP", 1};
static const database_schema old_uses = {.file = "uses.db", .version = 1};
static const database_schema old_keys = {.file = OUTDATED_FOLDER_FILE, .version = 1};

/* The numbers with which a checkpoint opened. */
typedef struct {
    uint64_t position, exact_repeats, rejected, future_dates, other_language, lost_bytes, keys, stories;
} old_totals;

static status read_totals(const char *path, old_totals *out, error *err)
{
    sealed_file file;
    TRY(sealed_open(path, &old_checkpoint, &file, err));
    source in = sealed_body(&file);
    uint64_t n[8];
    GET_ARRAY(&in, n, COUNT_OF(n));
    sealed_close(&file);
    *out = (old_totals){n[0], n[1], n[2], n[3], n[4], n[5], n[6], n[7]};
    return OK;
}

/* With no whole checkpoint, all of uses.db and all of the journal are taken, and the archive drops what is in
 * both. */
static status find_totals(const char *dir, old_totals *out, error *err)
{
    series_list files, segments;
    TRY(series_read(&journal_series, dir, &segments, err));
    uint64_t start = segments.count ? segments.numbers[0] : 0;
    char *uses_path = memory_printf("%s/%s", dir, old_uses.file);
    bool journal_is_whole = start == 0 && (segments.count > 0 || access(uses_path, F_OK) != 0);
    free(uses_path);
    *out = (old_totals){.position = start, .stories = journal_is_whole ? 0 : INT64_MAX};
    free(segments.numbers);
    TRY(series_read(&checkpoint_series, dir, &files, err));
    status st = ERR_CORRUPT;
    for (size_t i = files.count; st == ERR_CORRUPT && i > 0; i--) {
        char *path = series_path(&checkpoint_series, dir, files.numbers[i - 1]);
        st = read_totals(path, out, err);
        free(path);
    }
    free(files.numbers);
    return st == ERR_CORRUPT ? OK : st;
}

static status import_story(void *context, sqlite3_stmt *row, error *err)
{
    document doc = {.time_s =
                        sqlite3_column_type(row, 0) == SQLITE_NULL ? TIME_NONE : sqlite3_column_int64(row, 0),
                    .source = database_column(row, 1),
                    .url = database_column(row, 2),
                    .title = database_column(row, 3),
                    .text = database_column(row, 4)};
    return archive_add(context, &doc, err);
}

/* A key's first half is the archive's hash. */
static status import_thinned(void *context, sqlite3_stmt *row, error *err)
{
    source key = source_of(database_column(row, 0));
    return archive_add_tombstone(context, get_u64(&key), err);
}

/* Of a copy, only its outlet was kept. It comes in as that outlet's reprint of the story. */
static status import_stores(archive *a, sqlite3 *db, const char *dir, const old_totals *old, error *err)
{
    archive_totals *t = archive_get_totals(a);
    sql_value last = sql_count(old->stories);
    TRY(SQL_SELECT(db, err, import_story, a,
                   "SELECT time, source, url, title, text FROM stories WHERE number <= ? ORDER BY number",
                   last));
    uint64_t originals = t->last_id;
    TRY(SQL_SELECT(db, err, import_story, a,
                   "SELECT time, copies.source, '', title, text FROM copies JOIN stories ON number = story"
                   " WHERE number <= ?",
                   last));
    uint64_t reprints = t->last_id - originals;
    uint64_t duplicates = old->exact_repeats + (old->keys > old->stories ? old->keys - old->stories : 0);
    t->resent = MAX(duplicates, reprints) - reprints;

    char *keys_path = memory_printf("%s/%s", dir, old_keys.file);
    status st = SQL_CHANGE(db, err, "ATTACH ? AS old", sql_text(span_of(keys_path)));
    free(keys_path);
    TRY(st);
    return SQL_SELECT(db, err, import_thinned, a,
                      "SELECT key, min(number) FROM old.keys WHERE story <= ?"
                      " AND story NOT IN (SELECT number FROM stories) GROUP BY story",
                      last);
}

static status import_folder(archive *a, const char *dir, error *err)
{
    old_totals old;
    TRY(find_totals(dir, &old, err));
    if (old.stories > 0) {
        sqlite3 *db;
        TRY(database_open(dir, &old_uses, DATABASE_READ, &db, err));
        status st = import_stores(a, db, dir, &old, err);
        database_close(db);
        TRY(st);
    }
    archive_totals *t = archive_get_totals(a);
    t->position = old.position;
    t->rejected = old.rejected;
    t->future_dates = old.future_dates;
    t->lost_bytes = old.lost_bytes;
    t->tokenizer = 0; /* So the engine replays, once it has added the journal. */
    return archive_commit(a, err);
}

/* The settings are written first, which makes the old program refuse the folder. */
static status convert(const char *dir, archive **a, error *err)
{
    settings set;
    TRY(settings_read(dir, &set, err));
    TRY(settings_write(dir, &set, err));
    TRY(archive_open(dir, &(archive_config){budget_bytes(set.memory_bytes, SHARE_ARCHIVE), 0}, a, err));
    const archive_totals *t = archive_get_totals(*a);
    if (t->generation > 0)
        return OK;
    if (t->tokenizer != 0) {
        TRY(sense_upgrade_ids(dir, err));
        TRY(import_folder(*a, dir, err));
    }
    series_trim(&checkpoint_series, dir, UINT64_MAX);
    return OK;
}

status upgrade_begin(const char *dir, error *err)
{
    int lock;
    archive *a = NULL;
    TRY(folder_lock(dir, &lock, err));
    status st = folder_is_outdated(dir) ? convert(dir, &a, err) : OK;
    archive_close(a);
    close(lock);
    return st;
}

static void remove_file(const char *dir, const char *name, const char *suffix)
{
    char *path = memory_printf("%s/%s%s", dir, name, suffix);
    unlink(path);
    free(path);
}

static void remove_database(const char *dir, const database_schema *schema)
{
    remove_file(dir, schema->file, "-wal");
    remove_file(dir, schema->file, "-shm");
    remove_file(dir, schema->file, "");
}

status upgrade_end(const char *dir, error *err)
{
    TRY(sense_upgrade_names(dir, err));
    remove_database(dir, &old_uses);
    remove_database(dir, &old_keys);
    return OK;
}
