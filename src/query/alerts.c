/* The queries that read events. */
#include "base/memory.h"
#include "base/ranking.h"
#include "base/record.h"
#include "drift/cause.h"
#include "query/watching.h"
#include "store/notes.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum { EVENTS_DEFAULT = 100, EVENTS_MAX = 10000, NAME_BYTES_MAX = 32 };

/* A folder that has raised no event yet gives an empty list. */
static status list_events(query *q, event_filter filter, json_object **list, error *err)
{
    buffer word = {0};
    events *store = NULL;
    *list = NULL;
    status st = filter.word.size ? watching_spell(q, filter.word, &word, err) : OK;
    filter.word = buffer_span(&word);
    if (st == OK)
        st = events_open(q->dir, DATABASE_READ, &store, err);
    if (st == OK)
        st = events_list(store, &filter, list, err);
    if (st == ERR_NOT_FOUND && access(q->dir, F_OK) == 0) {
        *list = json_object_new_array();
        st = OK;
    } else if (st == ERR_NOT_FOUND) {
        st = fail(err, st, "there is no data folder %s; `sensewire learn FILE` makes one", q->dir);
    }
    events_close(store);
    buffer_free(&word);
    return st;
}

static event_filter filter_of(params *p)
{
    event_filter filter = {.timed = true};
    filter.since_s = params_time(p, "since").first_s;
    filter.until_s = params_time(p, "until").last_s + 1;
    filter.word = params_text(p, "word", PARAM_WORD_BYTES_MAX);
    return filter;
}

status query_events(query *q, params *p, json_object *result, error *err)
{
    event_filter filter = filter_of(p);
    filter.after = (uint64_t)params_integer(p, "after", 0, 0, INT64_MAX);
    filter.sense = params_text(p, "sense", PARAM_WORD_BYTES_MAX);
    filter.kind = params_text(p, "kind", NAME_BYTES_MAX);
    filter.newest_first = params_flag(p, "newest");
    filter.limit = (uint32_t)params_integer(p, "limit", EVENTS_DEFAULT, 1, EVENTS_MAX);
    TRY(params_end(p, err));
    json_object *list;
    TRY(list_events(q, filter, &list, err));
    json_object_object_add(result, "events", list);
    return OK;
}

typedef struct {
    span cause;
    bool only_watched, with_muted, newest_first;
    size_t offset, limit;
    note_list muted_alerts, muted_words, muted_sources;
} selection;

static bool is_muted(const selection *s, json_object *alert)
{
    char seq[24];
    snprintf(seq, sizeof seq, "%" PRId64, record_integer(alert, "seq"));
    size_t words = record_count(alert, "words"), examples = record_count(alert, "after");
    bool all_words = words > 0, all_sources = examples > 0;
    for (size_t i = 0; i < words; i++)
        all_words &=
            note_list_find(&s->muted_words, record_value_text(record_item(alert, "words", i))) != NULL;
    for (size_t i = 0; i < examples; i++)
        all_sources &=
            note_list_find(&s->muted_sources, record_text(record_item(alert, "after", i), "source")) != NULL;
    return all_words || all_sources || note_list_find(&s->muted_alerts, span_of(seq));
}

/* The list is newest first. */
static void select_alerts(const selection *s, json_object *list, json_object *result)
{
    ranked *order = NEW(ranked, json_object_array_length(list));
    size_t count = 0, hidden = 0;
    for (uint32_t i = 0; i < json_object_array_length(list); i++) {
        json_object *alert = json_object_array_get_idx(list, i);
        if ((s->cause.size && !span_equal(s->cause, record_text(alert, "cause"))) ||
            (s->only_watched && !record_flag(alert, "watched")))
            continue;
        bool muted = is_muted(s, alert);
        record_set_flag(alert, "muted", muted);
        if (muted && !s->with_muted)
            hidden++;
        else
            order[count++] = (ranked){i, s->newest_first ? 0 : (float)record_number(alert, "score")};
    }
    ranked_sort(order, count);
    record_set_integer(result, "total", (int64_t)count);
    record_set_integer(result, "hidden", (int64_t)hidden);
    json_object *page = record_add_list(result, "alerts");
    for (size_t i = s->offset; i < count && i - s->offset < s->limit; i++)
        json_object_array_add(page, json_object_get(json_object_array_get_idx(list, order[i].id)));
    free(order);
}

static status read_selection(params *p, selection *s, error *err)
{
    span order = params_text(p, "order", NAME_BYTES_MAX);
    s->cause = params_text(p, "cause", NAME_BYTES_MAX);
    s->only_watched = params_flag(p, "watched");
    s->with_muted = params_flag(p, "muted");
    s->offset = (size_t)params_integer(p, "offset", 0, 0, INT32_MAX);
    s->limit = (size_t)params_integer(p, "limit", INT32_MAX, 1, INT32_MAX);
    TRY(params_end(p, err));
    s->newest_first = span_equal(order, span_of("newest"));
    if (order.size && !s->newest_first && !span_equal(order, span_of("score")))
        return fail(err, ERR_USAGE, "order is \"%s\"; it takes score or newest", order.data);
    bool is_cause = s->cause.size == 0;
    for (cause c = 0; c < CAUSE_COUNT; c++)
        is_cause |= span_equal(s->cause, span_of(cause_name(c)));
    return is_cause ? OK : fail(err, ERR_USAGE, "there is no cause \"%s\"", s->cause.data);
}

static status read_mutes(const char *dir, selection *s, error *err)
{
    TRY(notes_read(dir, NOTE_MUTED_ALERT, &s->muted_alerts, err));
    TRY(notes_read(dir, NOTE_MUTED_WORD, &s->muted_words, err));
    return notes_read(dir, NOTE_MUTED_SOURCE, &s->muted_sources, err);
}

status query_alerts(query *q, params *p, json_object *result, error *err)
{
    event_filter filter = filter_of(p);
    filter.kind = span_of("alert");
    filter.newest_first = true;
    selection s = {0};
    json_object *list;
    TRY(read_selection(p, &s, err));
    TRY(list_events(q, filter, &list, err));
    status st = read_mutes(q->dir, &s, err);
    if (st == OK)
        select_alerts(&s, list, result);
    note_list_free(&s.muted_alerts);
    note_list_free(&s.muted_words);
    note_list_free(&s.muted_sources);
    json_object_put(list);
    return st;
}
