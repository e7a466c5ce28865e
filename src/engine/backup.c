/* The order of copying is what makes the copy consistent. Each store is at least as new as the checkpoints,
 * and the journal is the newest of all, just as after a crash. The settings come last, so that a copy that
 * was cut short is refused. */
#include "engine/upkeep.h"

#include "base/memory.h"
#include "engine/checkpoint.h"
#include "engine/report.h"
#include "store/folder.h"
#include "store/journal.h"
#include "store/place.h"

#include <dirent.h>
#include <unistd.h>

static status make_empty_folder(const char *path, error *err)
{
    TRY(disk_make_folder(path, err));
    DIR *folder = opendir(path);
    if (!folder)
        return fail_errno(err, "cannot open %s", path);
    bool is_empty = true;
    for (const struct dirent *item; is_empty && (item = readdir(folder));)
        is_empty =
            !strcmp(item->d_name, ".") || !strcmp(item->d_name, "..") || !strcmp(item->d_name, "lost+found");
    closedir(folder);
    if (!is_empty)
        return fail(err, ERR_IO, "%s is not empty; a backup goes into a new folder", path);
    folder_make_private(path);
    return OK;
}

static status copy_series(const series *s, const char *dir, const char *to, size_t newest_count, error *err)
{
    series_list files;
    TRY(series_prepare(s, to, err));
    TRY(series_read(s, dir, &files, err));
    status st = OK;
    for (size_t i = files.count - MIN(newest_count, files.count); st == OK && i < files.count; i++) {
        char *from_path = series_path(s, dir, files.numbers[i]),
             *to_path = series_path(s, to, files.numbers[i]);
        st = disk_copy(from_path, to_path, err);
        free(from_path);
        free(to_path);
    }
    free(files.numbers);
    return st;
}

static status copy_file(const char *name, const char *dir, const char *to, error *err)
{
    char *from_path = memory_printf("%s/%s", dir, name), *to_path = memory_printf("%s/%s", to, name);
    status st = disk_copy(from_path, to_path, err);
    free(from_path);
    free(to_path);
    return st;
}

static status copy_pages(sqlite3 *from, sqlite3 *to, error *err)
{
    sqlite3_backup *copying = sqlite3_backup_init(to, "main", from, "main");
    int code = copying ? sqlite3_backup_step(copying, -1) : SQLITE_ERROR;
    sqlite3_backup_finish(copying);
    if (code != SQLITE_DONE)
        return fail(err, ERR_IO, "cannot copy %s: %s", sqlite3_db_filename(from, "main"),
                    sqlite3_errstr(code));
    return OK;
}

static status copy_database(const database_schema *schema, const char *dir, const char *to, error *err)
{
    sqlite3 *original, *copy;
    status st = database_open(dir, schema, DATABASE_READ, &original, err);
    if (st != OK)
        return st == ERR_NOT_FOUND ? OK : st;
    st = database_open(to, schema, DATABASE_WRITE, &copy, err);
    if (st == OK) /* A write-ahead log would hold a second copy of it all. */
        st = database_run(copy, "PRAGMA journal_mode = DELETE", err);
    if (st == OK)
        st = copy_pages(original, copy, err);
    database_close(copy);
    database_close(original);
    return st;
}

static status copy_folder(const char *dir, const char *to, const database_schema *const *databases,
                          error *err)
{
    TRY(settings_read(dir, &(settings){0}, err));
    TRY(make_empty_folder(to, err));
    TRY(copy_series(&checkpoint_series, dir, to, SIZE_MAX, err));
    TRY(copy_series(&snapshot_series, dir, to, 1, err));
    /* The places come before the events, so that a restored folder may repeat an alert but skips none. */
    static const char *const optional[] = {REPORT_FILE, WEBHOOK_PLACE_FILE, BRIDGE_PLACE_FILE};
    for (size_t i = 0; i < COUNT_OF(optional); i++) {
        status st = copy_file(optional[i], dir, to, err);
        TRY(st == ERR_NOT_FOUND ? OK : st);
    }
    for (; *databases; databases++)
        TRY(copy_database(*databases, dir, to, err));
    TRY(copy_series(&journal_series, dir, to, SIZE_MAX, err));
    return copy_file(SETTINGS_FILE, dir, to, err);
}

status upkeep_backup(const char *dir, const char *to, const database_schema *const *databases, error *err)
{
    int hold;
    TRY(folder_hold(dir, &hold, err));
    status st = copy_folder(dir, to, databases, err);
    close(hold);
    return st;
}
