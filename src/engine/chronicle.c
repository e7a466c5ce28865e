#include "engine/chronicle.h"

#include "base/hash.h"
#include "base/memory.h"
#include "engine/bulletin.h"
#include "store/events.h"
#include "store/notes.h"

struct chronicle {
    char *dir;
    drift_config config;
    uint32_t alerts_per_month;
    pool *threads;
    drift *detector;
    events *store;
    uint64_t last_seq;
};

status chronicle_open(const chronicle_config *config, pool *threads, chronicle **out, error *err)
{
    chronicle *c = NEW(chronicle, 1);
    *c = (chronicle){.dir = memory_printf("%s", config->dir),
                     .config = {config->memory_bytes, config->seed},
                     .alerts_per_month = config->alerts.alerts_per_month,
                     .threads = threads};
    c->detector = drift_new(&c->config, threads);
    status st = events_open(c->dir, DATABASE_WRITE, &c->store, err);
    if (st == OK)
        st = events_last(c->store, &c->last_seq, err);
    if (st != OK)
        chronicle_close(c);
    *out = st == OK ? c : NULL;
    return st;
}

void chronicle_close(chronicle *c)
{
    if (!c)
        return;
    events_close(c->store);
    drift_free(c->detector);
    free(c->dir);
    free(c);
}

static status read_hashes(const char *dir, note_kind kind, hash_set *out, error *err)
{
    note_list notes;
    status st = notes_read(dir, kind, &notes, err);
    for (size_t i = 0; i < notes.count; i++)
        hash_set_add(out, hash_bytes(span_of(notes.items[i].key)));
    note_list_free(&notes);
    return st;
}

static status read_wishes(const chronicle *c, wishes *out, error *err)
{
    out->alerts_per_month = c->alerts_per_month;
    TRY(read_hashes(c->dir, NOTE_WATCH, &out->watched, err));
    TRY(read_hashes(c->dir, NOTE_MUTED_WORD, &out->muted_words, err));
    return read_hashes(c->dir, NOTE_MUTED_SOURCE, &out->muted_sources, err);
}

static status store_report(chronicle *c, const round_view *round, const drift_report *report, span asked,
                           error *err)
{
    quotes *sentences;
    TRY(quotes_open(c->dir, &sentences, err));
    json_object *list = json_object_new_array();
    status st = bulletin_write(report, round, sentences, list, err);
    quotes_close(sentences);
    if (st == OK)
        st = events_add_round(c->store, round->number, report->time_s, list, asked, err);
    json_object_put(list);
    TRY(st);
    return events_last(c->store, &c->last_seq, err);
}

static status take_round(chronicle *c, const round_view *round, wishes *asked, buffer *bytes, error *err)
{
    bool replayed;
    TRY(events_replayed(c->store, round->number, &replayed, bytes, err));
    if (replayed) {
        source s = source_of(buffer_span(bytes));
        *asked = wishes_get(&s);
        if (s.failed)
            return fail(err, ERR_CORRUPT, "%s: the record of the watchlist is damaged", events_schema.file);
    } else {
        TRY(read_wishes(c, asked, err));
        sink s = sink_to_buffer(bytes);
        wishes_put(&s, asked);
    }
    drift_report report = drift_round(c->detector, round, asked);
    return replayed ? OK : store_report(c, round, &report, buffer_span(bytes), err);
}

status chronicle_round(chronicle *c, const round_view *round, error *err)
{
    if (round->lexicon->time_s == TIME_NONE)
        return OK;
    wishes asked = {0};
    buffer bytes = {0};
    status st = take_round(c, round, &asked, &bytes, err);
    wishes_free(&asked);
    buffer_free(&bytes);
    return st;
}

chronicle_stats chronicle_get_stats(const chronicle *c)
{
    drift_stats found = drift_get_stats(c->detector);
    return (chronicle_stats){c->last_seq, found.alerts, found.alerts_over_budget, found.uses_dropped};
}

void chronicle_save(const chronicle *c, sink *s)
{
    drift_save(c->detector, s);
}

void chronicle_load(chronicle *c, uint32_t term_count, source *s)
{
    drift *loaded = drift_load(&c->config, c->threads, term_count, s);
    if (!loaded)
        return;
    drift_free(c->detector);
    c->detector = loaded;
}
