#include "keep/store/database.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "keep/store/disk.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define KEPT_SUFFIX ".kept"
enum { BUSY_WAIT_MS = 10000 };

status database_fail(sqlite3 *db, error *err)
{
    int code = sqlite3_errcode(db);
    status kind = code == SQLITE_CORRUPT || code == SQLITE_NOTADB ? ERR_CORRUPT : ERR_IO;
    errno = code == SQLITE_IOERR ? sqlite3_system_errno(db) : 0;
    if (errno)
        error_set_errno(err, "%s: %s", sqlite3_db_filename(db, "main"), sqlite3_errmsg(db));
    else
        error_set(err, kind, "%s: %s", sqlite3_db_filename(db, "main"), sqlite3_errmsg(db));
    return kind;
}

status database_run(sqlite3 *db, const char *sql, error *err)
{
    return sqlite3_exec(db, sql, NULL, NULL, NULL) == SQLITE_OK ? OK : database_fail(db, err);
}

status database_prepare(sqlite3 *db, const char *sql, sqlite3_stmt **out, error *err)
{
    return sqlite3_prepare_v2(db, sql, -1, out, NULL) == SQLITE_OK ? OK : database_fail(db, err);
}

status database_step(sqlite3_stmt *statement, error *err)
{
    status st =
        sqlite3_step(statement) == SQLITE_DONE ? OK : database_fail(sqlite3_db_handle(statement), err);
    sqlite3_reset(statement);
    return st;
}

void database_bind_text(sqlite3_stmt *statement, int place, span text)
{
    sqlite3_bind_text(statement, place, text.size ? text.data : "", (int)text.size, SQLITE_STATIC);
}

span database_column(sqlite3_stmt *statement, int column)
{
    const char *data = sqlite3_column_blob(statement, column);
    return (span){data, (size_t)sqlite3_column_bytes(statement, column)};
}

static status read_version(sqlite3 *db, int *version, error *err)
{
    sqlite3_stmt *query;
    TRY(database_prepare(db, "PRAGMA user_version", &query, err));
    status st = sqlite3_step(query) == SQLITE_ROW ? OK : database_fail(db, err);
    *version = sqlite3_column_int(query, 0);
    sqlite3_finalize(query);
    return st;
}

/* Looks again under the write lock, as another process may be making the same file. */
static status create_tables(sqlite3 *db, const database_schema *schema, error *err)
{
    int version;
    char layout[80];
    snprintf(layout, sizeof layout, "PRAGMA page_size = %d; PRAGMA auto_vacuum = INCREMENTAL",
             schema->page_bytes ? schema->page_bytes : 16384);
    TRY(database_run(db, layout, err));
    if (!schema->many_writers)
        TRY(database_run(db, "PRAGMA journal_mode = WAL", err));
    TRY(database_run(db, "BEGIN IMMEDIATE", err));
    TRY(read_version(db, &version, err));
    char *sql =
        memory_printf("%s; PRAGMA user_version = %d; COMMIT", version ? "" : schema->sql, schema->version);
    status st = database_run(db, sql, err);
    free(sql);
    return st;
}

static status upgrade(sqlite3 *db, const database_schema *schema, error *err)
{
    int version;
    TRY(database_run(db, "BEGIN IMMEDIATE", err));
    TRY(read_version(db, &version, err));
    for (; version < schema->version; version++)
        TRY(database_run(db, schema->upgrades[version - 1], err));
    char *sql = memory_printf("PRAGMA user_version = %d; COMMIT", version);
    status st = database_run(db, sql, err);
    free(sql);
    return st;
}

/* Replaces the connection by one to a copy. */
static status move_to_memory(sqlite3 **db, error *err)
{
    sqlite3 *copy = NULL;
    sqlite3_backup *copying =
        sqlite3_open(":memory:", &copy) == SQLITE_OK ? sqlite3_backup_init(copy, "main", *db, "main") : NULL;
    bool is_whole = copying && sqlite3_backup_step(copying, -1) == SQLITE_DONE;
    sqlite3_backup_finish(copying);
    status st =
        is_whole ? OK : fail(err, ERR_IO, "%s: %s", sqlite3_db_filename(*db, "main"), sqlite3_errmsg(copy));
    database_close(*db);
    *db = copy;
    return st;
}

static status set_up(sqlite3 **connection, const database_schema *schema, database_access mode, error *err)
{
    sqlite3 *db = *connection;
    int version;
    sqlite3_busy_timeout(db, BUSY_WAIT_MS);
    TRY(database_run(
        db, "PRAGMA synchronous = FULL; PRAGMA secure_delete = OFF; PRAGMA journal_size_limit = 33554432",
        err));
    TRY(read_version(db, &version, err));
    if (version == 0 && mode == DATABASE_READ)
        return fail(err, ERR_NOT_FOUND, "%s is still empty", schema->file);
    if (version == 0)
        return create_tables(db, schema, err);
    if (version > 0 && version < schema->version && schema->upgrades) {
        if (mode == DATABASE_READ)
            TRY(move_to_memory(connection, err));
        return upgrade(*connection, schema, err);
    }
    if (version != schema->version)
        return fail(err, ERR_VERSION, "%s has format version %d; this program reads version %d", schema->file,
                    version, schema->version);
    return OK;
}

static status connect_to(const char *path, const char *uri_options, const database_schema *schema,
                         database_access mode, sqlite3 **out, error *err)
{
    buffer uri = {0};
    buffer_printf(&uri, "file:");
    for (const char *c = path; *c; c++)
        buffer_printf(&uri, "%%%02x", (unsigned char)*c);
    buffer_printf(&uri, "?%s", uri_options);
    /* A reader of a rollback journal must undo what a killed writer left. SQLite makes it read-only where the
     * file is. */
    int flags = mode == DATABASE_WRITE ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE
                : schema->many_writers ? SQLITE_OPEN_READWRITE
                                       : SQLITE_OPEN_READONLY;
    sqlite3 *db = NULL;
    status st =
        sqlite3_open_v2(uri.data, &db, flags | SQLITE_OPEN_URI | SQLITE_OPEN_FULLMUTEX, NULL) == SQLITE_OK
            ? set_up(&db, schema, mode, err)
            : fail(err, ERR_IO, "%s: %s", path, sqlite3_errmsg(db));
    if (st != OK)
        database_close(db);
    *out = st == OK ? db : NULL;
    buffer_free(&uri);
    return st;
}

/* -1 if there is no such file. */
static off_t size_of(const char *dir, const database_schema *schema, const char *suffix)
{
    char *path = memory_printf("%s/%s%s", dir, schema->file, suffix);
    struct stat about;
    off_t size = stat(path, &about) == 0 ? about.st_size : -1;
    free(path);
    return size;
}

status database_check_kept(const char *dir, const database_schema *schema, error *err)
{
    if (!schema->is_precious || size_of(dir, schema, KEPT_SUFFIX) < 0 || size_of(dir, schema, "") > 0)
        return OK;
    return fail(err, ERR_IO, "%s/%s is lost; copy it from a backup, or go on without it with --skip-damage",
                dir, schema->file);
}

static status mark_kept(const char *dir, const database_schema *schema, bool is_kept, error *err)
{
    if (!schema->is_precious || is_kept == (size_of(dir, schema, KEPT_SUFFIX) >= 0))
        return OK;
    char *path = memory_printf("%s/%s" KEPT_SUFFIX, dir, schema->file);
    status st = is_kept ? disk_touch(path, err) : disk_remove(path, err);
    free(path);
    return st;
}

status database_keep(const char *dir, const database_schema *schema, bool accepts_loss, error *err)
{
    if (!accepts_loss)
        TRY(database_check_kept(dir, schema, err));
    return mark_kept(dir, schema, size_of(dir, schema, "") > 0, err);
}

/* A reader of a write-ahead log must make its index beside it, which a read-only folder does not allow. With
 * no log there, no engine is running, and the file is whole. */
static bool is_frozen(const char *dir, const database_schema *schema)
{
    return !schema->many_writers && access(dir, W_OK) != 0 && size_of(dir, schema, "-wal") <= 0 &&
           size_of(dir, schema, "-shm") < 0;
}

status database_open(const char *dir, const database_schema *schema, database_access mode, sqlite3 **out,
                     error *err)
{
    static atomic_bool process_writes;
    if (mode == DATABASE_WRITE)
        process_writes = true;
    *out = NULL;
    TRY(database_check_kept(dir, schema, err));
    char *path = memory_printf("%s/%s", dir, schema->file);
    status st = mode == DATABASE_READ && access(path, F_OK) != 0
                    ? fail(err, ERR_NOT_FOUND, "%s is not there yet", path)
                    : connect_to(path, mode == DATABASE_READ && is_frozen(dir, schema) ? "immutable=1" : "",
                                 schema, mode, out, err);
    /* The first reader builds the log's index in a file, and on a full disk must keep it in memory instead.
     * SQLite shares that choice within a process, where it would lock a writer out. */
    if (st == ERR_IO && !process_writes && connect_to(path, "readonly_shm=1", schema, mode, out, NULL) == OK)
        st = OK;
    free(path);
    if (st == OK && mode == DATABASE_WRITE && (st = mark_kept(dir, schema, true, err)) != OK) {
        database_close(*out);
        *out = NULL;
    }
    return st;
}

void database_close(sqlite3 *db)
{
    for (sqlite3_stmt *statement; db && (statement = sqlite3_next_stmt(db, NULL));)
        sqlite3_finalize(statement);
    sqlite3_close(db);
}
