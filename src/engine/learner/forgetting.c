#include "engine/learner/forgetting.h"

#include "base/memory.h"
#include "base/record.h"
#include "input/formats/dates/date.h"
#include "keep/store/events.h"
#include "meaning/inventory/inventory.h"
#include "serve/wire/socket.h"

#include <math.h>

enum { EVENTS_AT_ONCE = 256 };

typedef struct {
    corpus *corpus;
    const story_filter *filter;
    bool has_changed;
} redaction;

/* A quotation is known by its shape, since events of every age and kind hold them. */
static bool is_chosen(const redaction *r, json_object *value)
{
    if (!json_object_is_type(value, json_type_object) || !record_text(value, "text").size)
        return false;
    span time = record_text(value, "time");
    story_info story = {.id = 1, .time_s = time.size ? date_parse(time) : TIME_NONE};
    corpus_find_source(r->corpus, record_text(value, "source"), &story.source, NULL);
    if (story_passes(r->filter, &story))
        return true;
    document stored; /* Its date may have been mended since it was quoted. */
    if (corpus_read(r->corpus, (uint64_t)record_integer(value, "story"), &stored, NULL) != OK)
        return false;
    story.time_s = stored.time_s;
    return story_passes(r->filter, &story);
}

/* NOLINTNEXTLINE(misc-no-recursion): the parser bounds the depth. */
static void redact(redaction *r, json_object *value)
{
    if (json_object_is_type(value, json_type_array)) {
        for (size_t i = json_object_array_length(value); i-- > 0;) {
            json_object *item = json_object_array_get_idx(value, i);
            if (is_chosen(r, item))
                r->has_changed |= json_object_array_del_idx(value, i, 1) == 0;
            else
                redact(r, item);
        }
    } else if (json_object_is_type(value, json_type_object)) {
        json_object_object_foreach(value, name, field)
        {
            if (is_chosen(r, field))
                r->has_changed |= json_object_object_add(value, name, NULL) == 0;
            else
                redact(r, field);
        }
    }
}

static status redact_page(events *log, redaction *r, json_object *page, uint64_t *last_seq, error *err)
{
    for (size_t i = 0; i < json_object_array_length(page); i++) {
        json_object *event = json_object_array_get_idx(page, i);
        *last_seq = (uint64_t)record_integer(event, "seq");
        r->has_changed = false;
        redact(r, event);
        if (r->has_changed)
            TRY(events_replace(log, *last_seq, event, err));
    }
    return OK;
}

static status redact_events(const char *dir, redaction *r, error *err)
{
    events *log;
    status st = events_open(dir, DATABASE_WRITE, &log, err);
    for (uint64_t after = UINT64_MAX, last_seq = 0; st == OK && after != last_seq;) {
        json_object *page;
        after = last_seq;
        st = events_list(log, &(event_filter){.after = after, .limit = EVENTS_AT_ONCE}, &page, err);
        if (st == OK)
            st = redact_page(log, r, page, &last_seq, err);
        json_object_put(page);
    }
    if (st == OK)
        st = events_compact(log, err);
    events_close(log);
    return st;
}

/* Only whole segments can be removed, so the one that is being written must end. Closing ingest ends it
 * too. */
static void cut_journal(shared_state *shared)
{
    shared->wants_journal_cut = true;
    wakeup_signal(shared->frontend_wakeup);
    while (shared->wants_journal_cut && !shared->ingest_closed) {
        socket_wait(&(zmq_pollitem_t){.fd = shared->learner_wakeup}, 1, INFINITY);
        wakeup_clear(shared->learner_wakeup);
    }
}

/* Events come first, while the archive still knows the sources' names. */
status forget_stories(shared_state *shared, archiver *ar, const request *asked, error *err)
{
    archive *a = archiver_archive(ar);
    story_filter chosen = ALL_STORIES;
    chosen.within = asked->within;
    chosen.sources = asked->any_source ? NULL : asked->sources;
    chosen.source_count = asked->source_count;
    cut_journal(shared);
    TRY(archiver_drain(ar, err));
    TRY(redact_events(shared->config.dir, &(redaction){indexer_corpus(archive_indexer(a)), &chosen, false},
                      err));
    archive_totals before = *archive_get_totals(a);
    TRY(archive_forget(a, &chosen, err));
    uint64_t removed = archive_get_totals(a)->forgotten - before.forgotten;
    if (removed)
        TRY(inventory_forget(shared->config.dir, before.queued - MIN(removed, before.queued), err));
    TRY(archiver_commit(ar, err));
    return archive_compact(a, err);
}
