#include "engine/network/ingest.h"

#include "base/budget.h"
#include "base/clock.h"
#include "keep/store/journal.h"
#include "serve/wire/batch.h"

#include <inttypes.h>
#include <sys/statvfs.h>
#include <time.h>

/* Credit ends when the journal is this far ahead of the archive. Producers that were already sending may take
 * it to twice that, and then batches are turned back. */
#define AHEAD_BYTES (16 * MIB)
#define TURN_AHEAD_BYTES (4 * MIB) /* The same for a large batch, so that the last is archived first. */
#define HUGE_BYTES (4 * MIB)
#define CREDIT_BYTES MIB
#define ACTIVE_S 5.0 /* A producer shares the credit for so long after its last batch. */
#define TURN_S 10.0  /* A turn to send a large batch ends with the batch, or after this. */
#define GROUP_BYTES (2 * MIB)
#define DISK_SPARE_BYTES (24 * MIB)
#define DISK_BYTES_PER_TERM 2000 /* In a checkpoint and a snapshot. */
enum { GROUP_BATCHES = 256, SENDERS_MAX = 1024, REFUSALS_LISTED = 100 };

/* The last batch that a producer got in. It keeps a producer's batches in order, and counts each once. */
typedef struct {
    uint64_t name, taken, committed;
    double active_until_s;
} sender;

typedef struct {
    peer peer;
    uint64_t id;
    buffer ack;
} waiting_batch;

struct ingest {
    shared_state *shared;
    journal *journal;
    sender senders[SENDERS_MAX];
    size_t next_sender;
    waiting_batch waiting[GROUP_BATCHES];
    size_t waiting_count;
    uint64_t waiting_documents;
    bool disk_is_full;
    uint64_t turn_holder, huge_end; /* The latter is where the last huge batch ends in the journal. */
    double turn_ends_s;
    entry open; /* Its spans are set when it is closed. */
    buffer documents, bookmark;
    bool is_failing; /* The last commit failed. */
};

static void set_bookmark(ingest *in, span bookmark)
{
    buffer_truncate(&in->bookmark, 0);
    buffer_append(&in->bookmark, bookmark.data, bookmark.size);
}

status ingest_new(shared_state *shared, ingest **out, error *err)
{
    learner_report known = shared_get_report(shared);
    ingest *in = NEW(ingest, 1);
    in->shared = shared;
    status st = journal_open(shared->config.dir, MAX(known.archive.position, known.snapshot.position),
                             &in->journal, err);
    if (st == OK) {
        shared->journal_end = journal_end(in->journal);
        set_bookmark(in, journal_bookmark(in->journal));
    } else {
        ingest_free(in);
    }
    *out = st == OK ? in : NULL;
    return st;
}

void ingest_free(ingest *in)
{
    if (!in)
        return;
    journal_close(in->journal);
    buffer_free(&in->documents);
    buffer_free(&in->bookmark);
    free(in);
}

/* What was acknowledged must still fit: in the archive, in its index, and in the next checkpoint. */
static uint64_t disk_bytes_needed(shared_state *shared)
{
    learner_report r = shared_get_report(shared);
    uint64_t unlearned_bytes = shared->journal_end - MIN(r.totals.position, (uint64_t)shared->journal_end);
    return DISK_SPARE_BYTES + r.model.pair_bytes + (uint64_t)r.model.terms * DISK_BYTES_PER_TERM +
           shared_pending_bytes(shared) + unlearned_bytes / 2;
}

void ingest_watch_disk(ingest *in)
{
    const engine_config *config = &in->shared->config;
    struct statvfs disk;
    if (statvfs(config->dir, &disk) != 0 || disk.f_blocks == 0)
        return;
    uint64_t free_bytes = (uint64_t)disk.f_bavail * disk.f_frsize,
             needed_bytes = disk_bytes_needed(in->shared);
    in->disk_is_full = free_bytes < needed_bytes;
    if (in->disk_is_full)
        health_raise(config->health, HEALTH_JOURNAL, "space",
                     "the disk of %s is nearly full: %" PRIu64 " MiB are free, and %" PRIu64
                     " are needed; new documents wait until there is room",
                     config->dir, free_bytes / MIB, needed_bytes / MIB + 1);
    else
        health_clear(config->health, HEALTH_JOURNAL, "space");
}

uint64_t ingest_credit(const ingest *in)
{
    if (in->disk_is_full || shared_pending_bytes(in->shared) >= AHEAD_BYTES)
        return 0;
    double now_s = clock_steady_s();
    size_t active = 1;
    for (const sender *s = in->senders; s < in->senders + SENDERS_MAX; s++)
        active += s->active_until_s > now_s;
    return MIN(budget_bytes(in->shared->config.settings.memory_bytes, SHARE_QUEUES) / 4 / active,
               CREDIT_BYTES);
}

uint64_t ingest_grant_turn(ingest *in, uint64_t producer)
{
    double now_s = clock_steady_s();
    /* The learner holds a huge document whole, so the next waits for it. Not so where input is sorted first.
     */
    bool learns_huge =
        in->shared->config.serves && shared_get_report(in->shared).totals.position < in->huge_end;
    if ((in->turn_holder != producer && now_s < in->turn_ends_s) || learns_huge ||
        shared_pending_bytes(in->shared) >= TURN_AHEAD_BYTES)
        return 0;
    in->turn_holder = producer;
    in->turn_ends_s = now_s + TURN_S;
    return ingest_credit(in);
}

span ingest_bookmark(const ingest *in)
{
    return journal_bookmark(in->journal);
}

static void close_entry(ingest *in)
{
    in->open.documents = buffer_span(&in->documents);
    in->open.bookmark = buffer_span(&in->bookmark);
    journal_append(in->journal, &in->open);
    in->open = (entry){0};
    buffer_truncate(&in->documents, 0);
    if (in->documents.capacity > MIB)
        buffer_free(&in->documents);
}

static void add_document(ingest *in, document *doc, int64_t now_s)
{
    if (in->documents.size >= ENTRY_BYTES_USUAL)
        close_entry(in);
    if (doc->time_s > now_s + DAY_S) {
        health_incident(
            in->shared->config.health, HEALTH_INPUT, "future",
            "a document is dated %s, in the future, so it is kept undated; send it again with the "
            "right date to mend that",
            time_format_date(doc->time_s).text);
        doc->time_s = TIME_NONE;
        in->open.future_dates++;
    }
    sink out = sink_to_buffer(&in->documents);
    document_put(&out, doc);
    in->open.document_count++;
    in->waiting_documents++;
}

static void pack_refusal(buffer *list, uint32_t index, const error *why)
{
    buffer item = {0};
    message_start_error(&item, 0, why, false);
    message_put_u64(&item, "index", index);
    buffer_append(list, item.data, item.size);
    buffer_free(&item);
}

/* Writes the outcome into the acknowledgement, and returns how many were refused. */
static uint32_t check_documents(ingest *in, msgpack_object_array documents, bool to_keep, buffer *ack)
{
    buffer refusals = {0};
    uint32_t refused = 0;
    int64_t now_s = time(NULL);
    for (uint32_t i = 0; i < documents.size; i++) {
        document doc;
        error why;
        if (batch_unpack_document(&documents.ptr[i], &doc, &why) != OK) {
            if (refused++ < REFUSALS_LISTED)
                pack_refusal(&refusals, i, &why);
        } else if (to_keep) {
            add_document(in, &doc, now_s);
        }
    }
    message_put_u64(ack, "accepted", documents.size - refused);
    msgpack_packer packer = message_put_key(ack, "refused");
    msgpack_pack_array(&packer, MIN(refused, REFUSALS_LISTED));
    buffer_append(ack, refusals.data, refusals.size);
    buffer_free(&refusals);
    return refused;
}

/* A producer that is forgotten only has to send again from its oldest batch. */
static sender *sender_named(ingest *in, uint64_t name)
{
    for (sender *s = in->senders; s < in->senders + SENDERS_MAX; s++)
        if (s->name == name)
            return s;
    sender *s = &in->senders[in->next_sender++ % SENDERS_MAX];
    *s = (sender){.name = name};
    return s;
}

static status check_turn(ingest *in, message *m, bool *is_new, error *err)
{
    uint64_t name = message_u64(m, "producer"), oldest = message_u64(m, "oldest");
    TRY(message_check(m, err));
    if (name && !m->id)
        return fail(err, ERR_INVALID, "a batch that names its producer needs an id, from 1");
    sender *s = name ? sender_named(in, name) : NULL;
    if (s)
        s->active_until_s = clock_steady_s() + ACTIVE_S;
    if (name == in->turn_holder)
        in->turn_ends_s = 0;
    *is_new = !s || m->id > s->taken;
    if (!*is_new)
        return OK;
    if (in->disk_is_full)
        return fail(err, ERR_BUSY, "the engine's disk is nearly full; wait for credit");
    if (shared_pending_bytes(in->shared) >= 2 * AHEAD_BYTES)
        return fail(err, ERR_BUSY, "the engine is behind with its learning; wait for credit");
    if (s && oldest && m->id != oldest && m->id != s->taken + 1)
        return fail(err, ERR_BUSY, "batch %" PRIu64 " is out of turn; send again from the oldest", m->id);
    if (s)
        s->taken = m->id;
    return OK;
}

static status check_batch(ingest *in, size_t document_count, size_t bookmark_bytes, error *err)
{
    if (in->shared->ingest_closed)
        return fail(err, ERR_BUSY, "the engine is stopping");
    if (shared_get_report(in->shared).snapshot.kind == SNAPSHOT_IMPORTED)
        return fail(err, ERR_USAGE,
                    "%s holds imported vectors, which cannot learn from text; use a new folder",
                    in->shared->config.dir);
    if (document_count > BATCH_DOCUMENTS_MAX)
        return fail(err, ERR_TOO_LARGE, "the batch has %zu documents; the limit is %d", document_count,
                    BATCH_DOCUMENTS_MAX);
    if (bookmark_bytes > BOOKMARK_BYTES_MAX)
        return fail(err, ERR_TOO_LARGE, "the bookmark is %zu bytes; the limit is %d", bookmark_bytes,
                    BOOKMARK_BYTES_MAX);
    return OK;
}

static void add_rejected(ingest *in, uint64_t count)
{
    in->open.rejected += (uint32_t)MIN(count, UINT32_MAX - in->open.rejected);
}

status ingest_take(ingest *in, const peer *from, message *m, error *err)
{
    msgpack_object_array documents = message_array(m, "documents");
    span bookmark = message_span(m, "bookmark");
    uint64_t rejected = message_u64(m, "rejected");
    bool is_new;
    TRY(check_batch(in, documents.size, bookmark.size, err));
    TRY(check_turn(in, m, &is_new, err));

    waiting_batch *b = &in->waiting[in->waiting_count++];
    *b = (waiting_batch){.peer = *from, .id = m->id};
    message_start(&b->ack, "ack", m->id);
    uint32_t refused = check_documents(in, documents, is_new, &b->ack);
    if (!is_new) {
        in->shared->counts[COUNT_BATCHES_RESENT]++;
        return OK;
    }
    add_rejected(in, rejected);
    add_rejected(in, refused);
    if (in->shared->config.serves && (rejected || refused))
        health_incident(
            in->shared->config.health, HEALTH_INPUT, "rejected",
            "some of a producer's input was refused; the producer was told why, and `rejected` counts it");
    if (map_find(&m->unpacked.data, "bookmark")) {
        set_bookmark(in, bookmark);
        close_entry(in);
    }
    return OK;
}

void ingest_count_rejected(ingest *in)
{
    if (!in->shared->ingest_closed)
        add_rejected(in, 1);
}

bool ingest_is_full(const ingest *in)
{
    return in->waiting_count == GROUP_BATCHES ||
           journal_uncommitted_bytes(in->journal) + in->documents.size >= GROUP_BYTES;
}

static status commit_journal(ingest *in, error *err)
{
    shared_state *shared = in->shared;
    if (in->open.document_count || in->open.rejected)
        close_entry(in);
    if (journal_uncommitted_bytes(in->journal) == 0)
        return OK;
    bool is_huge = journal_uncommitted_bytes(in->journal) >= HUGE_BYTES;
    status st = journal_commit(in->journal, err);
    if (st == OK) {
        in->huge_end = is_huge ? journal_end(in->journal) : in->huge_end;
        shared->counts[COUNT_ACKNOWLEDGED] += in->waiting_documents;
        shared->journal_end = journal_end(in->journal);
        wakeup_signal(shared->learner_wakeup);
        health_clear(shared->config.health, HEALTH_JOURNAL, "write");
    } else if (!shared->config.serves) {
        shared_fail(shared, err);
    } else {
        shared->counts[COUNT_JOURNAL_FAILURES]++;
        health_raise(shared->config.health, HEALTH_JOURNAL, "write", "%s; producers are told to try again",
                     err->message);
    }
    in->is_failing = st != OK;
    in->waiting_documents = 0;
    set_bookmark(in, journal_bookmark(in->journal));
    return st;
}

void ingest_cut_journal(ingest *in)
{
    error why;
    if (journal_cut(in->journal, &why) != OK)
        health_incident(in->shared->config.health, HEALTH_STORAGE, "cut",
                        "%s; the journal keeps its text for now", why.message);
    in->shared->journal_end = journal_end(in->journal);
    in->shared->wants_journal_cut = false;
    wakeup_signal(in->shared->learner_wakeup);
}

void ingest_probe_journal(ingest *in)
{
    if (!in->is_failing)
        return;
    close_entry(in);
    commit_journal(in, &(error){0});
}

void ingest_commit(ingest *in, void *socket)
{
    error why;
    status st = commit_journal(in, &why);
    if (in->waiting_count == 0)
        return;
    for (sender *s = in->senders; s < in->senders + SENDERS_MAX; s++)
        s->taken = s->committed = st == OK ? s->taken : s->committed;
    for (waiting_batch *b = in->waiting; b < in->waiting + in->waiting_count; b++) {
        if (st == OK)
            message_put_u64(&b->ack, "credit", ingest_credit(in));
        else
            message_start_error(&b->ack, b->id, &why, true);
        socket_send_to(socket, &b->peer, buffer_span(&b->ack));
        buffer_free(&b->ack);
    }
    in->waiting_count = 0;
}
