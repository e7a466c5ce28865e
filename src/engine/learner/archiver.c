#include "engine/learner/archiver.h"

#include "base/budget.h"
#include "base/clock.h"
#include "keep/store/folder.h"
#include "keep/store/journal.h"

#include <math.h>
#include <unistd.h>

#define STEP_BYTES (4 * MIB)
#define COMMIT_S 0.5           /* A story can be found this soon after it is learned. */
#define UNSERVED_COMMIT_S 15.0 /* Fewer commits make fewer segments to merge. */
#define BACKFILL_QUIET_S 5.0   /* A backfill has ended when no late story has come for so long. */
/* A pipe's documents are gathered, to be sorted, until it pauses or they have waited long. */
#define PIPE_PAUSE_S 1.0
#define PIPE_GATHER_S 60.0
enum { MARKS_MAX = 256 };

/* The queue ended at this story when the journal had been taken up to this position. */
typedef struct {
    uint64_t story, position;
} mark;

struct archiver {
    shared_state *shared;
    archive *archive;
    archive_totals *totals;
    journal_reader reader;
    buffer bytes;

    mark marks[MARKS_MAX];
    size_t mark_count;
    uint64_t marks_generation, learned_position;

    double commit_due_s;
    double first_waiting_s, last_taken_s, last_late_s;
};

status archiver_open(shared_state *shared, archiver **out, error *err)
{
    const settings *set = &shared->config.settings;
    archive_config config = {budget_bytes(set->memory_bytes, SHARE_ARCHIVE), set->disk_bytes};
    archive *a;
    *out = NULL;
    TRY(archive_open(shared->config.dir, &config, &a, err));
    archiver *ar = *out = NEW(archiver, 1);
    ar->shared = shared;
    ar->archive = a;
    ar->totals = archive_get_totals(a);
    ar->reader = (journal_reader){.dir = shared->config.dir, .position = ar->totals->position};
    ar->commit_due_s = INFINITY;
    shared->archived_position = ar->totals->position;
    return OK;
}

void archiver_close(archiver *ar)
{
    if (!ar)
        return;
    archive_close(ar->archive);
    journal_reader_close(&ar->reader);
    buffer_free(&ar->bytes);
    free(ar);
}

archive *archiver_archive(archiver *ar)
{
    return ar->archive;
}

void archiver_note_change(archiver *ar)
{
    double wait_s = ar->shared->config.serves && !ar->totals->is_replaying ? COMMIT_S : UNSERVED_COMMIT_S;
    ar->commit_due_s = MIN(ar->commit_due_s, clock_steady_s() + wait_s);
}

static status pass_damage(archiver *ar, uint64_t end, error *err)
{
    if (!ar->shared->config.skips_damage) {
        error_place(
            err,
            "acknowledged documents are lost; restore a backup, or go on without them with --skip-damage");
        return ERR_CORRUPT;
    }
    health_incident(ar->shared->config.health, HEALTH_STORAGE, "journal", "%s; passing over the damage",
                    err->message);
    TRY(journal_skip_damage(&ar->reader, end, err));
    ar->totals->lost_bytes += ar->reader.position - ar->totals->position;
    return OK;
}

static status take_entry(archiver *ar, uint64_t end, error *err)
{
    entry e;
    status st = journal_read(&ar->reader, &ar->bytes, &e, err);
    if (st == ERR_CORRUPT)
        return pass_damage(ar, end, err);
    TRY(st);
    source in = source_of(e.documents);
    for (uint32_t i = 0; i < e.document_count; i++) {
        document doc = document_get(&in);
        TRY(archive_add(ar->archive, &doc, err));
    }
    ar->totals->rejected += e.rejected;
    ar->totals->future_dates += e.future_dates;
    if (ar->bytes.capacity > MIB)
        buffer_free(&ar->bytes);
    return OK;
}

static bool has_waiting(const archiver *ar)
{
    return ar->totals->last_queued_id < ar->totals->last_id;
}

static status take_journal(archiver *ar, uint64_t bytes_max, error *err)
{
    uint64_t start = ar->totals->position, end = ar->shared->journal_end;
    if (start >= end)
        return OK;
    ar->last_taken_s = clock_steady_s();
    if (!has_waiting(ar))
        ar->first_waiting_s = ar->last_taken_s;
    archiver_note_change(ar);
    while (ar->reader.position < end && ar->reader.position - start < bytes_max) {
        TRY(take_entry(ar, end, err));
        ar->shared->archived_position = ar->totals->position = ar->reader.position;
    }
    return OK;
}

/* Somebody waits for all that has come, so nothing more is to be gathered. */
static bool is_awaited(const archiver *ar)
{
    const shared_state *shared = ar->shared;
    uint64_t flush_position = shared->flush_position;
    return (shared->ingest_closed && ar->totals->position >= shared->journal_end) ||
           (flush_position > ar->learned_position && ar->totals->position >= flush_position);
}

static double queue_due_s(const archiver *ar)
{
    if (!has_waiting(ar))
        return INFINITY;
    if (ar->shared->config.serves || is_awaited(ar))
        return 0;
    if (!ar->shared->config.input_may_not_end)
        return INFINITY;
    return MIN(ar->last_taken_s + PIPE_PAUSE_S, ar->first_waiting_s + PIPE_GATHER_S);
}

/* An order by date depends on what was gathered, so it is made durable before anything is learned by it. */
static status enqueue(archiver *ar, error *err)
{
    bool serves = ar->shared->config.serves;
    TRY(archive_enqueue(ar->archive, serves ? BY_ARRIVAL : BY_DATE, err));
    archiver_note_change(ar);
    return serves ? OK : archiver_commit(ar, err);
}

status archiver_step(archiver *ar, error *err)
{
    uint64_t late = ar->totals->late;
    TRY(take_journal(ar, STEP_BYTES, err));
    if (clock_steady_s() >= queue_due_s(ar))
        TRY(enqueue(ar, err));
    if (ar->totals->late > late)
        ar->last_late_s = clock_steady_s();
    return OK;
}

status archiver_drain(archiver *ar, error *err)
{
    TRY(take_journal(ar, UINT64_MAX, err));
    return enqueue(ar, err);
}

uint64_t archiver_position_at(archiver *ar, uint64_t story)
{
    const archive_totals *t = ar->totals;
    if (ar->marks_generation != t->generation)
        ar->mark_count = 0;
    ar->marks_generation = t->generation;
    if (!has_waiting(ar) && (ar->mark_count == 0 || ar->marks[ar->mark_count - 1].position < t->position)) {
        ar->mark_count = MIN(ar->mark_count + 1, MARKS_MAX);
        ar->marks[ar->mark_count - 1] = (mark){t->queued, t->position};
    }
    size_t passed = 0;
    for (; passed < ar->mark_count && ar->marks[passed].story <= story && !t->is_replaying; passed++)
        ar->learned_position = ar->marks[passed].position;
    ar->mark_count -= passed;
    memmove(ar->marks, ar->marks + passed, ar->mark_count * sizeof *ar->marks);
    return ar->learned_position;
}

status archiver_commit(archiver *ar, error *err)
{
    TRY(archive_commit(ar->archive, err));
    ar->commit_due_s = INFINITY;
    int removal = folder_begin_removal(ar->shared->config.dir);
    if (removal >= 0) {
        journal_trim(ar->shared->config.dir, ar->totals->position);
        close(removal);
    }
    return OK;
}

bool archiver_commit_is_due(const archiver *ar)
{
    return clock_steady_s() >= ar->commit_due_s;
}

static double replay_due_s(const archiver *ar)
{
    if (!archive_needs_replay(ar->archive))
        return INFINITY;
    if (is_awaited(ar))
        return 0;
    bool more_is_sure_to_come = !ar->shared->config.serves && !ar->shared->config.input_may_not_end;
    return more_is_sure_to_come ? INFINITY : ar->last_late_s + BACKFILL_QUIET_S;
}

bool archiver_replay_is_due(const archiver *ar)
{
    return clock_steady_s() >= replay_due_s(ar);
}

double archiver_due_s(const archiver *ar)
{
    if (ar->totals->position < ar->shared->journal_end)
        return 0;
    return MIN(ar->commit_due_s, MIN(queue_due_s(ar), replay_due_s(ar)));
}
