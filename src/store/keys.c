#include "store/keys.h"

#include "base/memory.h"
#include "store/sql.h"

#include <inttypes.h>
#include <xxhash.h>

const database_schema keys_schema = {
    .file = "keys.db",
    .version = 1,
    .sql = "CREATE TABLE keys (key BLOB PRIMARY KEY, number INTEGER NOT NULL, story INTEGER NOT NULL) "
           "WITHOUT ROWID;"
           "CREATE TABLE total (count INTEGER NOT NULL); INSERT INTO total VALUES (0)"};

struct keys {
    sqlite3 *db;
    sqlite3_stmt *find, *add;
    uint64_t count, synced_count, horizon;
};

content_key content_key_of(const document *doc)
{
    XXH128_hash_t title = XXH3_128bits(doc->title.data, doc->title.size);
    XXH128_hash_t both[] = {title, XXH3_128bits(doc->text.data, doc->text.size)};
    XXH128_hash_t key = XXH3_128bits(both, sizeof both);
    return (content_key){{key.low64, key.high64}};
}

static status read_total(keys *k, error *err)
{
    sqlite3_stmt *total;
    TRY(database_prepare(k->db, "SELECT count FROM total", &total, err));
    status st = sqlite3_step(total) == SQLITE_ROW ? OK : database_fail(k->db, err);
    k->synced_count = (uint64_t)sqlite3_column_int64(total, 0);
    sqlite3_finalize(total);
    return st;
}

static status set_up(keys *k, const char *dir, bool accepts_loss, error *err)
{
    TRY(database_open(dir, &keys_schema, DATABASE_WRITE, &k->db, err));
    TRY(database_run(k->db, "BEGIN", err));
    TRY(read_total(k, err));
    if (k->synced_count < k->count && !accepts_loss)
        return fail(err, ERR_CORRUPT,
                    "%s/%s holds %" PRIu64 " keys, but the checkpoint needs %" PRIu64
                    "; restore a backup, or go on with --skip-damage",
                    dir, keys_schema.file, k->synced_count, k->count);
    if (k->synced_count > k->count)
        TRY(SQL_CHANGE(k->db, err, "DELETE FROM keys WHERE number >= ?", sql_number((int64_t)k->count)));
    if (k->synced_count != k->count)
        TRY(keys_sync(k, err));
    TRY(database_prepare(k->db, "SELECT story FROM keys WHERE key = ? AND number >= ?", &k->find, err));
    return database_prepare(k->db, "REPLACE INTO keys VALUES (?, ?, ?)", &k->add, err);
}

status keys_open(const char *dir, const keys_config *config, keys **out, error *err)
{
    keys *k = NEW(keys, 1);
    k->count = config->count;
    k->horizon = config->horizon;
    status st = set_up(k, dir, config->accepts_loss, err);
    if (st != OK)
        keys_close(k);
    *out = st == OK ? k : NULL;
    return st;
}

void keys_close(keys *k)
{
    if (k)
        database_close(k->db);
    free(k);
}

status keys_find(keys *k, content_key key, bool *known, uint64_t *story, error *err)
{
    sqlite3_bind_blob(k->find, 1, key.halves, sizeof key.halves, SQLITE_STATIC);
    sqlite3_bind_int64(k->find, 2, (int64_t)(k->count - k->horizon));
    int code = sqlite3_step(k->find);
    *known = code == SQLITE_ROW;
    *story = *known ? (uint64_t)sqlite3_column_int64(k->find, 0) : 0;
    status st = *known || code == SQLITE_DONE ? OK : database_fail(k->db, err);
    sqlite3_reset(k->find);
    return st;
}

status keys_add(keys *k, content_key key, uint64_t story, error *err)
{
    sqlite3_bind_blob(k->add, 1, key.halves, sizeof key.halves, SQLITE_STATIC);
    sqlite3_bind_int64(k->add, 2, (int64_t)k->count++);
    sqlite3_bind_int64(k->add, 3, (int64_t)story);
    return database_step(k->add, err);
}

/* Removal scans the table, so it waits for a tenth of the horizon. It leaves what a return to an earlier
 * checkpoint would need. */
status keys_sync(keys *k, error *err)
{
    uint64_t step = MAX(k->horizon / 10, 1), kept = k->horizon + k->horizon / 2;
    if (MIN(k->count, k->synced_count) > kept && k->count / step != k->synced_count / step)
        TRY(SQL_CHANGE(k->db, err, "DELETE FROM keys WHERE number < ?",
                       sql_number((int64_t)(MIN(k->count, k->synced_count) - kept))));
    TRY(SQL_CHANGE(k->db, err, "UPDATE total SET count = ?", sql_number((int64_t)k->count)));
    k->synced_count = k->count;
    return database_run(k->db, "COMMIT; BEGIN", err);
}
