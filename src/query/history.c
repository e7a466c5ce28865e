/* History is not stored. Each row is a fresh sample of its time, tagged with today's senses, so that rows can
 * be compared however the model has changed in between. */
#include "base/document.h"
#include "base/memory.h"
#include "base/record.h"
#include "base/scan.h"
#include "query/profile.h"

#include <math.h>

enum { SENTENCES_WANTED = 8000, ROWS_MIN = 8, ROWS_MAX = 100000, FIRST_SOURCES = 5 };
#define FIRST_CONFIDENCE_MIN 0.9f

/* The first three are those of period_kind. */
typedef enum { STEP_DAY, STEP_WEEK, STEP_MONTH, STEP_QUARTER, STEP_YEAR, STEP_ALL } step;
static const char step_names[] = "day week month quarter year all";

typedef struct {
    time_range within;
    int64_t time_s; /* The start of the whole step. */
} row;

/* The earliest sure use of a sense by each of the first few sources, in order of time. */
typedef struct {
    json_object *uses[FIRST_SOURCES];
    int64_t times_s[FIRST_SOURCES];
    size_t count;
} pioneers;

typedef struct {
    query *q;
    profile word;
    time_range within;
    step step;
    bool by_source;
    span only_source;
    json_object *points;
    tally counted; /* Of all rows. */
    pioneers first[SENSES_MAX];
} chart;

static int64_t step_start(step length, int64_t time_s)
{
    if (length == STEP_ALL)
        return TIME_NONE;
    period_kind kind = (period_kind)MIN(length, STEP_MONTH);
    int32_t period = period_of(kind, time_s), group = length == STEP_YEAR      ? 12
                                                      : length == STEP_QUARTER ? 3
                                                                               : 1;
    return period_start(kind, period - (period % group + group) % group);
}

/* Groups the periods that have uses, each into the step that holds its middle. Returns how many rows. */
static size_t plan_rows(const chart *c, step length, row *rows)
{
    size_t count = 0;
    for (size_t i = 0; i < c->word.uses.period_count; i++) {
        int32_t period = c->word.uses.periods[i].period;
        bool dated = period != PERIOD_NONE;
        time_range whole = {period_start(c->q->period, period),
                            dated ? period_start(c->q->period, period + 1) - 1 : TIME_NONE};
        if (whole.last_s < c->within.first_s || whole.first_s > c->within.last_s ||
            (!dated && length != STEP_ALL))
            continue;
        time_range part = {MAX(whole.first_s, c->within.first_s), MIN(whole.last_s, c->within.last_s)};
        int64_t time_s = step_start(length, part.first_s + (part.last_s - part.first_s) / 2);
        if (!count || rows[count - 1].time_s != time_s)
            rows[count++] = (row){part, time_s};
        rows[count - 1].within.last_s = part.last_s;
    }
    return count;
}

static void offer_pioneer(chart *c, const exhibit *x)
{
    pioneers *first = &c->first[x->tag.index];
    int64_t time_s = x->quote->time_s;
    size_t at = 0;
    while (at < first->count && !span_equal(record_text(first->uses[at], "source"), x->quote->source))
        at++;
    at = MIN(at, FIRST_SOURCES - 1);
    if (at < first->count && first->times_s[at] <= time_s)
        return;
    if (at < first->count)
        json_object_put(first->uses[at]);
    else
        first->count++;
    for (; at > 0 && first->times_s[at - 1] > time_s; at--) {
        first->uses[at] = first->uses[at - 1];
        first->times_s[at] = first->times_s[at - 1];
    }
    first->times_s[at] = time_s;
    first->uses[at] = json_object_new_object();
    exhibit_describe(c->q, c->word.term, x, first->uses[at]);
}

static void find_pioneers(chart *c, const exhibit *items, size_t count)
{
    for (const exhibit *x = items; x < items + count; x++)
        if (x->tag.index != SENSE_NONE && x->tag.confidence >= FIRST_CONFIDENCE_MIN &&
            x->quote->time_s != TIME_NONE && x->quote->time_s >= c->word.earliest_s[x->tag.index])
            offer_pioneer(c, x);
}

/* `part` is how much of the row's totals these exhibits stand for. */
static void add_points(chart *c, const row *r, const exhibit *items, size_t count, double part)
{
    tally counted = tally_of(items, count);
    totals sum = profile_totals(c->q, &c->word, r->within);
    tally_merge(&c->counted, &counted);
    find_pioneers(c, items, count);
    for (size_t i = 0; counted.clear_weight > 0 && i < c->word.count; i++) {
        const sense *s = senses_get(c->word.senses, i);
        double share = tally_estimate(&counted, i).share;
        json_object *point = record_append(c->points);
        record_set_text(point, "word", lexicon_spelling(c->q->lex, c->word.term));
        record_set_time(point, "time", c->step == STEP_ALL ? r->within.first_s : r->time_s);
        if (c->by_source)
            record_set_text(point, "source", items->quote->source);
        record_set_text(point, "sense", span_of(s->id));
        record_set_text(point, "label", span_of(s->label));
        record_set_text(point, "name", span_of(c->word.names.of[i]));
        tally_add_share(&counted, i, point);
        record_set_integer(point, "uses", llround(share * part * (double)sum.uses));
        record_set_integer(point, "stories", llround(share * part * (double)sum.stories));
        record_set_integer(point, "sources", (int64_t)counted.sense_sources[i]);
        record_set_integer(point, "word_uses", llround(part * (double)sum.uses));
        record_set_integer(point, "word_stories", llround(part * (double)sum.stories));
        record_set_integer(point, "word_sources",
                           (int64_t)MAX(counted.sources, c->by_source ? 0 : sum.sources));
        tally_add_evidence(&counted, point);
    }
}

/* The sources with the most stories come first. */
static void add_points_by_source(chart *c, const row *r, const evidence *seen)
{
    ranked *runs = NEW(ranked, seen->count);
    size_t *ends = NEW(size_t, seen->count), count = 0;
    float stories = 0;
    for (uint32_t i = 0; i < seen->count; i++) {
        if (i == 0 || !span_equal(seen->items[i].quote->source, seen->items[i - 1].quote->source))
            runs[count++].id = i;
        runs[count - 1].score += exhibit_weight(&seen->items[i]);
        ends[runs[count - 1].id] = i + 1;
        stories += exhibit_weight(&seen->items[i]);
    }
    ranked_sort(runs, count);
    for (const ranked *run = runs; run < runs + count; run++)
        if (!c->only_source.size || span_is(seen->items[run->id].quote->source, c->only_source.data))
            add_points(c, r, seen->items + run->id, ends[run->id] - run->id, run->score / stories);
    free(ends);
    free(runs);
}

static status add_rows(chart *c, size_t rows_wanted, error *err)
{
    row *rows = NEW(row, c->word.uses.period_count);
    size_t count;
    /* A chart is also made coarser rather than have most of its rows thin. */
    if (rows_wanted < ROWS_MAX)
        rows_wanted = MIN(rows_wanted,
                          MAX(profile_totals(c->q, &c->word, c->within).stories / STORIES_ENOUGH, ROWS_MIN));
    while ((count = plan_rows(c, c->step, rows)) > rows_wanted)
        c->step++;
    size_t limit = CLAMP(SENTENCES_WANTED / MAX(count, 1), (size_t)SAMPLE_PERIOD_USES,
                         c->by_source ? SENTENCES_WANTED : SAMPLE_TERM_USES);
    status st = OK;
    for (const row *r = rows; st == OK && r < rows + count; r++) {
        evidence seen;
        st = profile_evidence(c->q, &c->word, r->within, limit, &seen, err);
        if (st == OK && c->by_source)
            add_points_by_source(c, r, &seen);
        else if (st == OK && seen.count)
            add_points(c, r, seen.items, seen.count, 1);
        evidence_free(&seen);
    }
    free(rows);
    return st;
}

/* Rows cannot be added up to tell how many sources there are, but the sample of all time can. */
static size_t sources_within(const evidence *sample, time_range within)
{
    size_t count = 0;
    span last = {0};
    for (size_t i = 0; i < sample->count; i++) {
        const quote *from = sample->items[i].quote;
        if (from->source.size && from->time_s >= within.first_s && from->time_s <= within.last_s) {
            count += !span_equal(from->source, last);
            last = from->source;
        }
    }
    return count;
}

static void describe_chart(chart *c, json_object *result)
{
    span names = span_of(step_names), name = span_split(&names, ' ');
    for (step length = STEP_DAY; length < c->step; length++)
        name = span_split(&names, ' ');
    record_set_text(result, "period", name);
    record_set_flag(result, "by_source", c->by_source);

    size_t sources = sources_within(&c->word.sample, c->within);
    c->counted.sources = MAX(c->counted.sources, sources);
    profile_add_summary(c->q, &c->word, c->within, &c->counted, result);
    if (!c->counted.sampled && c->only_source.size && record_integer(result, "uses"))
        record_set_text(result, "note", span_of("No sampled use of this word is from that source."));

    json_object *list = record_add_list(result, "senses");
    for (size_t i = 0; i < c->word.count; i++) {
        json_object *record = record_append(list);
        profile_describe(c->q, &c->word, i, record);
        json_object *first = record_add_list(record, "first");
        for (size_t n = 0; n < c->first[i].count; n++)
            json_object_array_add(first, c->first[i].uses[n]);
    }
}

status query_history(query *q, params *p, json_object *result, error *err)
{
    span typed = params_required_text(p, "word", PARAM_WORD_BYTES_MAX);
    span period = params_text(p, "period", PARAM_WORD_BYTES_MAX);
    size_t rows_wanted = (size_t)params_integer(p, "rows", ROWS_MAX, 1, ROWS_MAX);
    chart c = {.q = q, .only_source = params_text(p, "source", DOCUMENT_LABEL_BYTES_MAX)};
    c.within.first_s = params_time(p, "since").first_s;
    c.within.last_s = params_time(p, "until").last_s;
    c.by_source = params_flag(p, "by_source") || c.only_source.size;
    TRY(session_begin(q, p, result, err));
    int length = period.size ? span_among(period, step_names) : (int)q->period;
    if (length < 0)
        return fail(err, ERR_USAGE, "\"period\" is \"%s\"; it takes one of: %s", period.data, step_names);
    if (length < (int)q->period)
        return fail(err, ERR_USAGE, "this model keeps uses by the %s, so it has no history by the %s",
                    q->period == PERIOD_WEEK ? "week" : "month", period.data);
    if (c.within.first_s > c.within.last_s)
        return fail(err, ERR_USAGE, "\"since\" is later than \"until\"");
    c.step = (step)length;
    c.points = record_add_list(result, "points");

    status st = profile_read(q, typed, result, &c.word, err);
    if (st == OK) {
        st = add_rows(&c, rows_wanted, err);
        describe_chart(&c, result);
    }
    profile_free(&c.word);
    return st;
}
