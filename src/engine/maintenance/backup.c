/* The order of copying is what makes the copy consistent. Each store is at least as new as the checkpoints,
 * and the journal is the newest of all, just as after a crash. */
#include "engine/maintenance/maintenance.h"

#include "base/memory.h"
#include "engine/events/webhook.h"
#include "engine/learner/checkpoint.h"
#include "engine/report.h"
#include "keep/store/cursor.h"
#include "keep/store/folder.h"
#include "keep/store/journal.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

static status check_empty(const char *path, error *err)
{
    DIR *folder = opendir(path);
    if (!folder)
        return errno == ENOENT ? OK : fail_errno(err, "cannot open %s", path);
    bool is_empty = true;
    for (const struct dirent *item; is_empty && (item = readdir(folder));)
        is_empty =
            !strcmp(item->d_name, ".") || !strcmp(item->d_name, "..") || !strcmp(item->d_name, "lost+found");
    closedir(folder);
    if (!is_empty)
        return fail(err, ERR_IO, "%s is not empty; a backup goes into a new folder", path);
    return OK;
}

/* The marker follows the folder with no sync between them, so that a kill leaves no folder that looks empty.
 */
static status begin_backup(const char *to, const char *marker, error *err)
{
    TRY(check_empty(to, err));
    char *copy = memory_printf("%s", to);
    status st = disk_make_folder(dirname(copy), err);
    free(copy);
    TRY(st);
    if (mkdir(to, S_IRWXU) != 0 && errno != EEXIST)
        return fail_errno(err, "cannot make %s", to);
    TRY(disk_touch(marker, err));
    return disk_sync_name(to, err);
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
    TRY(copy_series(&checkpoint_series, dir, to, SIZE_MAX, err));
    TRY(copy_series(&snapshot_series, dir, to, 1, err));
    /* The places come before the events, so that a restored folder may repeat an alert but skips none. */
    static const char *const optional[] = {REPORT_FILE, RUN_LOG_FILE, WEBHOOK_CURSOR_FILE,
                                           BRIDGE_CURSOR_FILE};
    for (size_t i = 0; i < COUNT_OF(optional); i++) {
        status st = copy_file(optional[i], dir, to, err);
        TRY(st == ERR_NOT_FOUND ? OK : st);
    }
    TRY(copy_series(&refused_series, dir, to, SIZE_MAX, err));
    for (; *databases; databases++)
        TRY(copy_database(*databases, dir, to, err));
    TRY(copy_series(&journal_series, dir, to, SIZE_MAX, err));
    return copy_file(SETTINGS_FILE, dir, to, err);
}

status maintenance_backup(const char *dir, const char *to, const database_schema *const *databases,
                          error *err)
{
    int hold;
    TRY(folder_hold(dir, &hold, err));
    char *marker = memory_printf("%s/" UNFINISHED_BACKUP_FILE, to);
    status st = settings_read(dir, &(settings){0}, err);
    if (st == OK)
        st = begin_backup(to, marker, err);
    if (st == OK)
        st = copy_folder(dir, to, databases, err);
    if (st == OK)
        st = disk_remove(marker, err);
    free(marker);
    close(hold);
    return st;
}
