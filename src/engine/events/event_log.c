#include "engine/events/event_log.h"

#include "base/memory.h"
#include "base/record.h"
#include "engine/events/archive_past.h"
#include "engine/events/backfill.h"
#include "engine/events/event_writer.h"
#include "input/formats/dates/date.h"
#include "input/text/caseless.h"
#include "meaning/drift/day.h"
#include "meaning/drift/detector.h"
#include "meaning/drift/sense_finding.h"
#include "serve/query/watch_and_mute.h"

/* One round on its way to the store. */
typedef struct {
    uint64_t round, last_story; /* The round is 0 if it has no date. */
    int64_t time_s;
    const sense_changes *changes;
    bool is_replay, was_stored;
    watchlist asked;
    buffer asked_bytes;
    size_t *change_findings; /* For each change, its place among the findings, or SIZE_MAX. */
} round_job;

struct event_log {
    event_log_config config;
    char *dir;
    detector *detector;
    events *store;
    findings found;
    round_job job;
    uint64_t inherited, last_seq, alerts;
};

static status count_events(event_log *c, error *err)
{
    TRY(events_last(c->store, &c->last_seq, err));
    return events_count_alerts(c->store, &c->alerts, err);
}

status event_log_open(const event_log_config *config, event_log **out, error *err)
{
    event_log *c = NEW(event_log, 1);
    *c = (event_log){*config, memory_printf("%s", config->dir),
                     .detector = detector_new(config->memory_bytes)};
    status st = events_open(c->dir, DATABASE_WRITE, &c->store, err);
    if (st == OK)
        st = events_begin_generation(c->store, config->generation, &c->inherited, err);
    if (st == OK)
        st = count_events(c, err);
    if (st != OK)
        event_log_close(c);
    *out = st == OK ? c : NULL;
    return st;
}

static void end_job(round_job *job)
{
    watchlist_free(&job->asked);
    buffer_free(&job->asked_bytes);
    free(job->change_findings);
    *job = (round_job){0};
}

void event_log_close(event_log *c)
{
    if (!c)
        return;
    events_close(c->store);
    detector_free(c->detector);
    findings_free(&c->found);
    end_job(&c->job);
    free(c->dir);
    free(c);
}

static status read_muted_sources(const event_log *c, watchlist *out, error *err)
{
    note_list notes;
    status st = notes_read(c->dir, NOTE_MUTED_SOURCE, &notes, err);
    for (size_t i = 0; i < notes.count; i++)
        watchlist_mute_source(out, caseless_hash(span_of(notes.items[i].key)));
    note_list_free(&notes);
    return st;
}

static status read_watchlist(const event_log *c, round_job *job, error *err)
{
    TRY(events_replayed(c->store, job->round, &job->was_stored, &job->asked_bytes, err));
    if (job->was_stored) {
        source s = source_of(buffer_span(&job->asked_bytes));
        watchlist_get(&s, &job->asked);
        return s.failed
                   ? fail(err, ERR_CORRUPT, "%s: the record of the watchlist is damaged", events_schema.file)
                   : OK;
    }
    TRY(term_set_read(c->dir, NOTE_WATCH, &job->asked.watched, err));
    TRY(term_set_read(c->dir, NOTE_MUTED_WORD, &job->asked.muted_words, err));
    TRY(read_muted_sources(c, &job->asked, err));
    sink s = sink_to_buffer(&job->asked_bytes);
    watchlist_put(&s, &job->asked);
    return OK;
}

static void weigh_change(event_log *c, round_job *job, size_t index)
{
    const sense_change *change = &job->changes->items[index];
    json_object *event = change->event;
    int64_t since_s = date_parse(record_text(event, "since"));
    job->change_findings[index] = SIZE_MAX;
    if ((change->kind != SENSE_BORN && change->kind != SENSE_ROSE) || since_s == TIME_NONE)
        return;
    sense_growth growth = {.word = record_value_text(record_item(event, "words", 0)),
                           .is_new = change->kind == SENSE_BORN,
                           .since_day = day_of(since_s),
                           .share_before = (float)record_number(event, "share_before"),
                           .share_after = (float)record_number(event, "share_after"),
                           .stories = (float)record_integer(event, "stories"),
                           .similarity = (float)record_number(event, "similarity"),
                           .capitals = (float)record_number(event, "capitals"),
                           .cue_count = MIN(record_count(event, "cues"), GROWTH_CUES_MAX)};
    for (size_t i = 0; i < growth.cue_count; i++)
        growth.cues[i] = record_value_text(record_item(event, "cues", i));
    job->change_findings[index] = c->found.count;
    detector_add_sense(c->detector, &job->asked, &growth, &c->found);
    record_set_number(event, "cue_burst", growth.cue_burst);
}

static bool is_watched(const round_job *job, const finding *f)
{
    return term_set_has_part(&job->asked.watched, buffer_span(&f->term));
}

static status write_events(const event_log *c, const round_job *job, json_object *list, error *err)
{
    event_writer writer = {c->config.corpus, job->time_s, job->last_story, list};
    size_t own_findings = c->found.count;
    for (size_t i = 0; i < job->changes->count; i++) {
        const sense_change *change = &job->changes->items[i];
        size_t place = job->change_findings[i];
        own_findings = MIN(own_findings, place);
        TRY(event_write_change(&writer, change, err));
        const finding *f = place == SIZE_MAX ? NULL : &c->found.items[place];
        if (f && f->is_alert)
            TRY(event_write_change_alert(&writer, change, f, is_watched(job, f), err));
    }
    for (size_t k = 0; k < own_findings; k++) {
        const finding *f = &c->found.items[k];
        if (f->is_alert || f->is_event)
            TRY(event_write_finding(&writer, f, is_watched(job, f), err));
    }
    return OK;
}

/* Its spans are the finding's, but for `variants`, which is the buffer's. */
static trend trend_of(const finding *f, const round_job *job, buffer *variants)
{
    for (uint32_t i = 0; i < f->variant_count; i++)
        buffer_printf(variants, "%s%s", i ? " " : "", f->variants[i].data);
    return (trend){.family = f->family,
                   .term = buffer_span(&f->term),
                   .variants = buffer_span(variants),
                   .cause = cause_name(f->cause),
                   .score = f->score,
                   .time_s = job->time_s,
                   .since_s = day_start(f->since_day),
                   .through = job->last_story,
                   .alerted = f->is_alert};
}

static status store_round(event_log *c, const round_job *job, error *err)
{
    trend *trends = NEW(trend, c->found.count);
    buffer *variants = NEW(buffer, c->found.count);
    round_record record = {job->round, job->time_s, json_object_new_array(),
                           trends,     0,           buffer_span(&job->asked_bytes)};
    for (size_t i = 0; i < c->found.count; i++)
        if (c->found.items[i].is_trend)
            trends[record.trend_count++] = trend_of(&c->found.items[i], job, &variants[i]);
    status st = write_events(c, job, record.events, err);
    if (st == OK)
        st = backfill_sift(c->store, c->inherited, job->is_replay, &record, err);
    if (st == OK)
        st = events_add_round(c->store, &record, err);
    json_object_put(record.events);
    for (size_t i = 0; i < c->found.count; i++)
        buffer_free(&variants[i]);
    free(variants);
    free(trends);
    return st == OK ? count_events(c, err) : st;
}

status event_log_take(event_log *c, const round_view *round, bool is_replay, error *err)
{
    findings_free(&c->found);
    end_job(&c->job);
    if (round->lexicon->time_s == TIME_NONE)
        return OK;
    c->job = (round_job){round->number, round_last_story(round), round->lexicon->time_s,
                         .is_replay = is_replay, .asked = watchlist_new(c->config.alerts.alerts_per_month)};
    TRY(read_watchlist(c, &c->job, err));
    detector_take(c->detector, round, &c->job.asked);
    return OK;
}

status event_log_detect(event_log *c, corpus *stories, error *err)
{
    archive_past archive = {stories, c->job.last_story};
    exact_past past = {archive_past_walk, &archive};
    return c->job.round ? detector_weigh(c->detector, &c->job.asked, &past, &c->found, err) : OK;
}

status event_log_record(event_log *c, const sense_changes *changes, error *err)
{
    round_job *job = &c->job;
    if (!job->round)
        return OK;
    job->changes = changes;
    job->change_findings = NEW(size_t, changes->count);
    for (size_t i = 0; i < changes->count; i++)
        weigh_change(c, job, i);
    return job->was_stored ? OK : store_round(c, job, err);
}

const findings *event_log_findings(const event_log *c)
{
    return &c->found;
}

event_log_stats event_log_get_stats(const event_log *c)
{
    detector_stats found = detector_get_stats(c->detector);
    return (event_log_stats){c->last_seq, c->alerts, found.alerts_over_budget, found.uses_dropped,
                             found.stories_not_tested};
}

void event_log_save(const event_log *c, sink *s)
{
    detector_save(c->detector, s);
}

void event_log_load(event_log *c, source *s)
{
    detector *loaded = detector_load(c->config.memory_bytes, s);
    if (!loaded)
        return;
    detector_free(c->detector);
    c->detector = loaded;
}
