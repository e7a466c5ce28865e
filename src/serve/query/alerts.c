/* The queries that read events. */
#include "base/memory.h"
#include "base/record.h"
#include "meaning/drift/cause.h"
#include "meaning/drift/ngram.h"
#include "serve/query/pager.h"
#include "serve/query/profile.h"
#include "serve/query/watch_and_mute.h"

#include <inttypes.h>
#include <stdio.h>

enum { EVENTS_DEFAULT = 100, EVENTS_MAX = 10000, NAME_BYTES_MAX = 32 };

/* A folder that has raised no event yet has none to give. */
static status read_events(query *q, event_filter filter, event_fn *take, void *user, error *err)
{
    buffer word = {0};
    events *store = NULL;
    status st = filter.word.size ? watching_spell(q, filter.word, &word, err) : OK;
    filter.word = buffer_span(&word);
    if (st == OK)
        st = watching_open_events(q, &store, err);
    if (st == OK && store)
        st = events_read(store, &filter, take, user, err);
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

typedef struct {
    pager page;
    uint64_t met;
} event_listing;

/* Stops at the first event past the page. */
static status add_to_page(void *user, uint64_t seq, span json, error *err)
{
    event_listing *l = user;
    if (l->met++ < l->page.offset)
        return OK;
    if (pager_is_full(&l->page))
        return ERR_STOPPED;
    json_object *event;
    TRY(event_parse(seq, json, &event, err));
    return pager_add(&l->page, event, err);
}

/* Fails, with suggestions, unless the id is that of a sense. */
static status check_sense(query *q, span id, json_object *result, error *err)
{
    profile word = {0};
    status st = query_check(q, err);
    if (st == OK)
        st = profile_read(q, id, result, &word, err);
    if (st == OK && word.asked == SENSE_NONE)
        st = profile_find_sense(q, &word, id, result, &word.asked, err);
    profile_free(&word);
    return st;
}

status query_events(query *q, params *p, json_object *result, error *err)
{
    event_filter filter = filter_of(p);
    filter.after = (uint64_t)params_integer(p, "after", 0, 0, INT64_MAX);
    filter.sense = params_text(p, "sense", PARAM_WORD_BYTES_MAX);
    filter.kind = params_text(p, "kind", NAME_BYTES_MAX);
    filter.newest_first = params_flag(p, "newest");
    event_listing l = {.page = pager_read(q, p, EVENTS_DEFAULT, EVENTS_MAX)};
    TRY(params_end(p, err));
    pager_start(&l.page, result, "events");
    status st = read_events(q, filter, add_to_page, &l, err);
    pager_finish(&l.page, result, l.met);
    if (st == OK && !l.met && filter.sense.size)
        return check_sense(q, filter.sense, result, err);
    return st == ERR_STOPPED ? OK : st;
}

typedef struct {
    span cause;
    bool only_watched, with_muted, newest_first;
    size_t offset, limit;
    note_list muted_alerts, muted_words, muted_sources;
    vocabulary watched;
    buffer spelling; /* Scratch. */
} selection;

static span spelling_of_word(selection *s, json_object *word)
{
    buffer_truncate(&s->spelling, 0);
    for (span rest = record_value_text(word); rest.size;) {
        span part = span_split(&rest, ' ');
        buffer_printf(&s->spelling, "%.*s%s", SPAN_ARGS(part), rest.size ? "_" : "");
    }
    return buffer_span(&s->spelling);
}

static bool is_watched(selection *s, json_object *alert)
{
    bool found = term_set_has_part(&s->watched, spelling_of_word(s, json_object_object_get(alert, "phrase")));
    for (size_t i = 0; i < record_count(alert, "words"); i++)
        found |= term_set_has_part(&s->watched, spelling_of_word(s, record_item(alert, "words", i)));
    return found;
}

static void add_mute(json_object *mutes, const char *kind, const char *value)
{
    for (size_t i = 0; i < json_object_array_length(mutes); i++) {
        json_object *mute = json_object_array_get_idx(mutes, i);
        if (span_is(record_text(mute, "kind"), kind) && span_is(record_text(mute, "value"), value))
            return;
    }
    json_object *mute = record_append(mutes);
    record_set_text(mute, "kind", span_of(kind));
    record_set_text(mute, "value", span_of(value));
}

/* The mute's own spelling of the source of one `after` sentence, or NULL. */
static const char *muted_source(const selection *s, json_object *alert, size_t index)
{
    span name = record_text(record_item(alert, "after", index), "source");
    for (size_t i = 0; i < s->muted_sources.count; i++)
        if (span_is(name, s->muted_sources.items[i].key))
            return s->muted_sources.items[i].key;
    return NULL;
}

/* Sets `hidden_by` and `muted`, and returns the second. */
static bool apply_mutes(selection *s, json_object *alert)
{
    json_object *mutes = record_add_list(alert, "hidden_by");
    char seq[24];
    snprintf(seq, sizeof seq, "%" PRId64, record_integer(alert, "seq"));
    if (note_list_find(&s->muted_alerts, span_of(seq)))
        add_mute(mutes, "alert", seq);
    uint64_t key = ngram_key_of_spelling(spelling_of_word(s, record_item(alert, "words", 0)));
    for (size_t i = 0; i < s->muted_words.count; i++)
        if (ngram_key_of_spelling(span_of(s->muted_words.items[i].key)) == key)
            add_mute(mutes, "word", s->muted_words.items[i].key);
    size_t quoted = record_count(alert, "after"), muted = 0;
    while (muted < quoted && muted_source(s, alert, muted))
        muted++;
    for (size_t i = 0; muted == quoted && i < quoted; i++)
        add_mute(mutes, "source", muted_source(s, alert, i));
    record_set_flag(alert, "muted", json_object_array_length(mutes) > 0);
    return json_object_array_length(mutes) > 0;
}

/* By date, not number: a replay may add alerts for the past. */
static int newest_first(const void *a, const void *b)
{
    json_object *x = *(json_object *const *)a, *y = *(json_object *const *)b;
    span later = record_text(y, "time"), earlier = record_text(x, "time");
    int order = later.size && earlier.size ? strcmp(later.data, earlier.data) : 0;
    return order ? order : COMPARE(record_integer(y, "seq"), record_integer(x, "seq"));
}

static int best_first(const void *a, const void *b)
{
    int order = COMPARE(record_number(*(json_object *const *)b, "score"),
                        record_number(*(json_object *const *)a, "score"));
    return order ? order : newest_first(a, b);
}

static void select_alerts(selection *s, json_object *list, json_object *result)
{
    json_object_array_sort(list, s->newest_first ? newest_first : best_first);
    record_set_integer(result, "total", 0);
    record_set_integer(result, "hidden", 0);
    json_object *page = record_add_list(result, "alerts");
    size_t count = 0, hidden = 0;
    for (size_t i = 0; i < json_object_array_length(list); i++) {
        json_object *alert = json_object_array_get_idx(list, i);
        record_set_flag(alert, "watched", is_watched(s, alert));
        if ((s->cause.size && !span_equal(s->cause, record_text(alert, "cause"))) ||
            (s->only_watched && !record_flag(alert, "watched")))
            continue;
        if (apply_mutes(s, alert) && !s->with_muted)
            hidden++;
        else if (count++ >= s->offset && json_object_array_length(page) < s->limit)
            json_object_array_add(page, json_object_get(alert));
    }
    record_set_integer(result, "total", (int64_t)count);
    record_set_integer(result, "hidden", (int64_t)hidden);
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
        is_cause |= span_equal(s->cause, cause_name(c));
    return is_cause ? OK
                    : fail(err, ERR_USAGE, "there is no cause \"%s\"; the causes are %s", s->cause.data,
                           CAUSE_NAMES);
}

static status read_notes(const char *dir, selection *s, error *err)
{
    TRY(term_set_read(dir, NOTE_WATCH, &s->watched, err));
    TRY(notes_read(dir, NOTE_MUTED_ALERT, &s->muted_alerts, err));
    TRY(notes_read(dir, NOTE_MUTED_WORD, &s->muted_words, err));
    return notes_read(dir, NOTE_MUTED_SOURCE, &s->muted_sources, err);
}

status query_alerts(query *q, params *p, json_object *result, error *err)
{
    event_filter filter = filter_of(p);
    filter.kind = span_of("alert");
    selection s = {0};
    TRY(read_selection(p, &s, err));
    json_object *list = json_object_new_array();
    s.watched = vocabulary_new();
    status st = read_events(q, filter, event_append, list, err);
    if (st == OK)
        st = read_notes(q->dir, &s, err);
    if (st == OK)
        select_alerts(&s, list, result);
    note_list_free(&s.muted_alerts);
    note_list_free(&s.muted_words);
    note_list_free(&s.muted_sources);
    vocabulary_free(&s.watched);
    buffer_free(&s.spelling);
    json_object_put(list);
    return st;
}
