#include "engine/maintenance/maintenance.h"

#include "base/memory.h"
#include "engine/learner/checkpoint.h"
#include "engine/report.h"
#include "keep/archive/verify.h"
#include "keep/store/folder.h"
#include "keep/store/journal.h"

#include <inttypes.h>
#include <unistd.h>

typedef struct {
    const char *dir;
    const check_options *by;
    unsigned fault_count;
    uint64_t known_end; /* The journal must reach this. */
    bool has_checkpoint;
    buffer about;
    error fault;
} inspection;

static void tell(inspection *in, const char *part, status st)
{
    in->fault_count += st != OK;
    in->by->tell(in->by->context, part, in->about.size ? in->about.data : "", st == OK ? NULL : &in->fault);
    buffer_truncate(&in->about, 0);
}

static status check_settings(inspection *in)
{
    settings s;
    TRY(settings_read(in->dir, &s, &in->fault));
    buffer_printf(&in->about,
                  "half-life %g days, period %s, seed %" PRIu64 ", language %s, ICU %s, memory %zuM",
                  s.half_life_days, settings_period_name(s.period), s.seed,
                  s.language[0] ? s.language : "any", s.icu_version, s.memory_bytes / MIB);
    if (s.disk_bytes)
        buffer_printf(&in->about, ", disk %zuM", s.disk_bytes / MIB);
    return OK;
}

static status check_checkpoint(inspection *in, const char *path, uint64_t number)
{
    in->has_checkpoint = true;
    sealed_file file;
    TRY(sealed_open(path, &checkpoint_format, &file, &in->fault));
    buffer_printf(&in->about, "number %" PRIu64 ", %" PRIu64 " bytes", number, file.size_bytes);
    sealed_close(&file);
    return OK;
}

static status check_snapshot(inspection *in, const char *path, uint64_t number)
{
    snapshot *s;
    TRY(snapshot_open_file(path, &s, &in->fault));
    buffer_printf(&in->about, "number %" PRIu64 ", %" PRIu64 " documents, %u terms, %u atoms", number,
                  snapshot_get_info(s)->documents, snapshot_lexicon(s)->term_count,
                  snapshot_lexicon(s)->atom_count);
    in->known_end = MAX(in->known_end, snapshot_get_info(s)->position);
    snapshot_close(s);
    return OK;
}

static void check_series(inspection *in, const series *s,
                         status (*check)(inspection *, const char *, uint64_t))
{
    series_list files;
    status st = series_read(s, in->dir, &files, &in->fault);
    if (st != OK)
        tell(in, s->folder, st);
    for (size_t i = 0; i < files.count; i++) {
        char *path = series_path(s, in->dir, files.numbers[i]);
        tell(in, s->extension, check(in, path, files.numbers[i]));
        free(path);
    }
    free(files.numbers);
}

/* From its first segment, though it is needed only from where the archive ends. */
static status check_journal(inspection *in)
{
    uint64_t end, documents = 0;
    series_list segments;
    TRY(journal_find_end(in->dir, &end, &in->fault));
    TRY(series_read(&journal_series, in->dir, &segments, &in->fault));
    uint64_t archived = archive_read_position(in->dir);
    uint64_t start = MIN(segments.count ? segments.numbers[0] : 0, archived);
    free(segments.numbers);
    end = MAX(end, MAX(in->known_end, archived));
    journal_reader reader = {.dir = in->dir, .position = start};
    buffer bytes = {0};
    status st = OK;
    for (entry e; reader.position < end && (st = journal_read(&reader, &bytes, &e, &in->fault)) == OK;)
        documents += e.document_count;
    journal_reader_close(&reader);
    buffer_free(&bytes);
    buffer_printf(&in->about, "%" PRIu64 " documents, from position %" PRIu64 " to %" PRIu64, documents,
                  start, end);
    return st;
}

static status check_integrity(sqlite3 *db, error *err)
{
    sqlite3_stmt *check;
    TRY(database_prepare(db, "PRAGMA integrity_check(1)", &check, err));
    if (sqlite3_step(check) != SQLITE_ROW)
        return database_fail(db, err);
    span verdict = database_column(check, 0);
    if (!span_equal(verdict, span_of("ok")))
        return fail(err, ERR_CORRUPT, "%s is damaged: %.*s", sqlite3_db_filename(db, "main"),
                    SPAN_ARGS(verdict));
    return OK;
}

static void check_database(inspection *in, const database_schema *schema)
{
    sqlite3 *db;
    status st = database_open(in->dir, schema, DATABASE_READ, &db, &in->fault);
    if (st == ERR_NOT_FOUND && !(in->has_checkpoint && checkpoint_needs(schema)))
        return;
    buffer_printf(&in->about, "version %d", schema->version);
    if (st == OK)
        st = check_integrity(db, &in->fault);
    if (st == OK && schema == &archive_schema)
        st = archive_verify(in->dir, &in->fault);
    tell(in, schema->file, st);
    database_close(db);
}

static status check_report(inspection *in)
{
    json_object *totals;
    status st = report_load(in->dir, &totals, &in->fault);
    json_object_put(totals);
    return st;
}

status maintenance_check(const char *dir, const check_options *by, error *err)
{
    int hold;
    TRY(folder_hold(dir, &hold, err));
    inspection in = {.dir = dir, .by = by};
    tell(&in, SETTINGS_FILE, check_settings(&in));
    check_series(&in, &checkpoint_series, check_checkpoint);
    check_series(&in, &snapshot_series, check_snapshot);
    tell(&in, journal_series.folder, check_journal(&in));
    for (const database_schema *const *schema = by->databases; *schema; schema++)
        check_database(&in, *schema);
    tell(&in, REPORT_FILE, check_report(&in));
    buffer_free(&in.about);
    close(hold);
    if (in.fault_count)
        return fail(err, ERR_CORRUPT, "%s has %u %s", dir, in.fault_count,
                    in.fault_count == 1 ? "fault" : "faults");
    return OK;
}
