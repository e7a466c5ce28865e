/* The queries `trends` and `review`. A review is a note that holds the trend as it stood, so that an editor's
 * list outlasts a replay. */
#include "base/memory.h"
#include "base/record.h"
#include "base/scan.h"
#include "input/formats/dates/date.h"
#include "keep/store/notes.h"
#include "meaning/drift/ngram.h"
#include "serve/query/attestation.h"
#include "serve/query/pager.h"
#include "serve/query/watch_and_mute.h"

enum {
    TRENDS_DEFAULT = 20,
    TRENDS_MAX = 1000,
    LATEST_DAYS = 30,
    SPARKLINE_DAYS_AFTER = 28,
    NAME_BYTES_MAX = 16
};

static const char REVIEWS[] = "open kept dismissed";
enum { REVIEW_ANY = -1, REVIEW_OPEN = 0 };

static status read_review(span typed, const char *name, int *out, error *err)
{
    *out = span_among(typed, REVIEWS);
    if (typed.size && *out == REVIEW_ANY)
        return fail(err, ERR_USAGE, "%s is \"%s\"; it takes kept, dismissed or open", name, typed.data);
    return OK;
}

static json_object *describe(const trend *t)
{
    json_object *record = json_object_new_object();
    json_object_object_add(record, "term", spelling_with_spaces(t->term));
    record_set_text(record, "word", t->term);
    record_set_time(record, "time", t->time_s);
    record_set_text(record, "cause", t->cause);
    record_set_number(record, "score", t->score);
    record_set_time(record, "since", t->since_s);
    json_object *variants = record_add_list(record, "variants");
    for (span rest = t->variants; rest.size;)
        json_object_array_add(variants, spelling_with_spaces(span_split(&rest, ' ')));
    record_set_flag(record, "alerted", t->alerted);
    record_set_text(record, "review", (span){0});
    return record;
}

/* The note for any variant of the term, or NULL. */
static const note *review_note(const note_list *reviews, span term)
{
    uint64_t family = ngram_family(term);
    for (size_t k = 0; k < reviews->count; k++) {
        const note *n = &reviews->items[k];
        if (ngram_family(span_of(n->key)) == family)
            return n;
    }
    return NULL;
}

static void set_review(json_object *record, const char *name, const note *n)
{
    json_object *stored = n ? record_parse(span_of(n->value)) : NULL;
    record_set_text(record, name, stored ? record_text(stored, "review") : (span){0});
    json_object_put(stored);
}

typedef struct {
    query *q;
    time_range within;
    int review;
    uint64_t total;
    note_list reviews;
    vocabulary muted;
    pager page;
    int64_t latest_s; /* Of any trend. */
} listing;

static status attest(const listing *l, json_object *record, uint64_t through, error *err)
{
    int64_t time_s = date_parse(record_text(record, "time"));
    attestation_plan plan = {.term = record_text(record, "word"),
                             .since_s = date_parse(record_text(record, "since")),
                             .through = through,
                             .until_s = time_s,
                             .reads = ATTESTATION_READS_MAX,
                             .quotes = 1,
                             .sparkline_until_s =
                                 CLAMP(l->latest_s, time_s, time_s + SPARKLINE_DAYS_AFTER * DAY_S)};
    TRY(session_proceed(l->q, err));
    TRY(attestation_add(l->q->corpus, &plan, record, err));
    json_object_object_add(record, "best", json_object_get(record_item(record, "after", 0)));
    json_object_object_del(record, "after");
    json_object_object_del(record, "before");
    return OK;
}

/* Takes over the record. */
static status offer(listing *l, json_object *record, uint64_t through, error *err)
{
    span review = record_text(record, "review");
    bool passes =
        l->review == REVIEW_ANY || l->review == (review.size ? span_among(review, REVIEWS) : REVIEW_OPEN);
    if (!passes || l->total++ < l->page.offset || pager_is_full(&l->page)) {
        json_object_put(record);
        return OK;
    }
    status st = attest(l, record, through, err);
    if (st == OK)
        return pager_add(&l->page, record, err);
    json_object_put(record);
    return st;
}

static status take_trend(void *state, const trend *t, error *err)
{
    listing *l = state;
    if (term_set_has(&l->muted, t->term))
        return OK;
    json_object *record = describe(t);
    set_review(record, "review", review_note(&l->reviews, t->term));
    return offer(l, record, t->through, err);
}

static status take_last_story(void *through, const trend *t, error *err)
{
    (void)err;
    *(uint64_t *)through = t->through;
    return OK;
}

/* It has the counts that it was listed with, unless a replay has since moved it. Takes over the record. */
static status offer_reviewed(listing *l, events *store, json_object *record, int64_t time_s, error *err)
{
    uint64_t through = UINT64_MAX, family = ngram_family(record_text(record, "word"));
    status st =
        events_read_trends(store, (time_range){time_s, time_s}, family, take_last_story, &through, err);
    if (st == OK)
        return offer(l, record, through, err);
    json_object_put(record);
    return st;
}

static status list_reviewed(listing *l, events *store, error *err)
{
    for (size_t i = l->reviews.count; i-- > 0;) {
        json_object *record = record_parse(span_of(l->reviews.items[i].value));
        int64_t time_s = record ? date_parse(record_text(record, "time")) : TIME_NONE;
        if (time_s != TIME_NONE && time_s >= l->within.first_s && time_s <= l->within.last_s)
            TRY(offer_reviewed(l, store, record, time_s, err));
        else
            json_object_put(record);
    }
    return OK;
}

static status list_trends(listing *l, events *store, json_object *result, error *err)
{
    TRY(notes_read(l->q->dir, NOTE_REVIEW, &l->reviews, err));
    TRY(term_set_read(l->q->dir, NOTE_MUTED_WORD, &l->muted, err));
    TRY(events_latest_trend(store, &l->latest_s, err));
    bool has_dates = l->within.first_s != TIME_NONE || l->within.last_s != TIME_MAX;
    if (!has_dates && l->review <= REVIEW_OPEN && l->latest_s != TIME_NONE)
        l->within = (time_range){l->latest_s - LATEST_DAYS * DAY_S, l->latest_s};
    record_set_time(result, "since", l->within.first_s);
    record_set_time(result, "until", l->within.last_s == TIME_MAX ? TIME_NONE : l->within.last_s);
    return l->review > REVIEW_OPEN ? list_reviewed(l, store, err)
                                   : events_read_trends(store, l->within, 0, take_trend, l, err);
}

status query_trends(query *q, params *p, json_object *result, error *err)
{
    listing l = {q, .within = {params_time(p, "since").first_s, params_time(p, "until").last_s}};
    span review = params_text(p, "review", NAME_BYTES_MAX);
    l.page = pager_read(q, p, TRENDS_DEFAULT, TRENDS_MAX);
    TRY(params_end(p, err));
    TRY(read_review(review, "review", &l.review, err));
    TRY(session_open_archive(q, err));
    events *store;
    TRY(watching_open_events(q, &store, err));
    record_set_time(result, "since", TIME_NONE);
    record_set_time(result, "until", TIME_NONE);
    pager_start(&l.page, result, "trends");
    l.muted = vocabulary_new();
    status st = store && q->corpus ? list_trends(&l, store, result, err) : OK;
    record_set_integer(result, "total", (int64_t)l.total);
    pager_finish(&l.page, result, l.total);
    events_close(store);
    note_list_free(&l.reviews);
    vocabulary_free(&l.muted);
    return st;
}

static status keep_record(void *record, const trend *t, error *err)
{
    (void)err;
    *(json_object **)record = describe(t);
    return OK;
}

/* The trend as it stands, or else as it stood when it was last reviewed. */
static status find_trend(query *q, span term, const note *earlier, json_object **out, error *err)
{
    events *store;
    TRY(watching_open_events(q, &store, err));
    time_range ever = {TIME_MIN, TIME_MAX};
    status st =
        store ? events_read_trends(store, ever, ngram_family(term), keep_record, (void *)out, err) : OK;
    events_close(store);
    if (!*out && earlier)
        *out = record_parse(span_of(earlier->value));
    if (st == OK && !*out)
        return fail(err, ERR_NOT_FOUND, "\"%.*s\" has not been a trend; `sensewire trends` lists them",
                    SPAN_ARGS(term));
    return st;
}

static status store_review(query *q, span term, span review, const note *earlier, error *err)
{
    json_object *record = NULL;
    status st = find_trend(q, term, earlier, &record, err);
    if (st == OK && span_among(review, REVIEWS) != REVIEW_OPEN) {
        record_set_text(record, "review", review);
        st = notes_set(q->dir, NOTE_REVIEW, earlier ? span_of(earlier->key) : term, record_json(record), err);
    } else if (st == OK && earlier) {
        st = notes_remove(q->dir, NOTE_REVIEW, span_of(earlier->key), err);
    }
    json_object_put(record);
    return st;
}

status query_review(query *q, params *p, json_object *result, error *err)
{
    span typed = params_required_text(p, "word", PARAM_WORD_BYTES_MAX);
    span as = params_required_text(p, "as", NAME_BYTES_MAX);
    int review;
    TRY(params_end(p, err));
    TRY(read_review(as, "as", &review, err));
    span spelled = span_of((const char *[]){"open", "kept", "dismissed"}[review]);
    buffer term = {0};
    note_list reviews = {0};
    status st = watching_spell(q, typed, &term, err);
    if (st == OK)
        st = notes_read(q->dir, NOTE_REVIEW, &reviews, err);
    const note *earlier = review_note(&reviews, buffer_span(&term));
    if (st == OK)
        st = store_review(q, buffer_span(&term), spelled, earlier, err);
    record_set_text(result, "word", buffer_span(&term));
    record_set_text(result, "review", review == REVIEW_OPEN ? (span){0} : spelled);
    set_review(result, "was", earlier);
    note_list_free(&reviews);
    buffer_free(&term);
    return st;
}
