/* The query `history`. Shares are not stored. Each row is a fresh sample of its time, tagged with the
 * inventory's senses, so that rows can be compared, and a merge or a lesson reaches all the way back. */
#include "base/memory.h"
#include "base/record.h"
#include "serve/query/citation.h"
#include "serve/query/filter.h"
#include "serve/query/first_uses.h"
#include "serve/query/time_step.h"

#include <math.h>

enum { ROWS_MIN = 8, ROWS_MAX = 100000 };

/* The stories of one step of time, and of one source if the chart is by source. */
typedef struct {
    int32_t step;
    uint32_t source;
    uint64_t stories, first_number, last_number;
} row;

typedef struct {
    query *q;
    profile word;
    filter chosen;
    time_step step;
    bool by_source;
    row *rows;
    size_t row_count, row_capacity, rows_folded;
    first_uses first;
    json_object *points;
} chart;

static int by_key(const void *left, const void *right)
{
    const row *a = left, *b = right;
    return a->step != b->step ? COMPARE(a->step, b->step) : COMPARE(a->source, b->source);
}

/* Within a time, the sources with the most stories come first. */
static int in_shown_order(const void *left, const void *right)
{
    const row *a = left, *b = right;
    return a->step == b->step && a->stories != b->stories ? COMPARE(b->stories, a->stories) : by_key(a, b);
}

static void fold_rows(chart *c)
{
    if (!c->row_count)
        return;
    qsort(c->rows, c->row_count, sizeof *c->rows, by_key);
    row *kept = c->rows;
    for (const row *r = c->rows + 1; r < c->rows + c->row_count; r++) {
        if (by_key(kept, r) != 0) {
            *++kept = *r;
            continue;
        }
        kept->stories += r->stories;
        kept->first_number = MIN(kept->first_number, r->first_number);
        kept->last_number = MAX(kept->last_number, r->last_number);
    }
    c->rows_folded = c->row_count = (size_t)(kept - c->rows) + 1;
}

static status take_story(void *context, const story_info *story, const uint32_t *positions, size_t count,
                         error *err)
{
    (void)positions, (void)count, (void)err;
    chart *c = context;
    row r = {time_step_row(c->step, story->time_s), c->by_source ? story->source : 0, 1, story->number,
             story->number};
    if (r.step == PERIOD_NONE || c->rows_folded > ROWS_MAX)
        return OK;
    RESERVE(c->rows, c->row_capacity, c->row_count + 1);
    c->rows[c->row_count++] = r;
    if (c->row_count / 2 > ROWS_MAX)
        fold_rows(c);
    return OK;
}

/* Lengthens the step until there are no more rows than wanted, if that is not 0. */
static status plan_rows(chart *c, size_t rows_wanted, error *err)
{
    for (; c->q->corpus; c->step++) {
        c->row_count = c->rows_folded = 0;
        TRY(corpus_find(c->q->corpus, c->word.word, &c->chosen.stories, take_story, c, err));
        fold_rows(c);
        if (!rows_wanted || c->row_count <= rows_wanted || c->step == STEP_ALL)
            break;
    }
    if (c->row_count > ROWS_MAX)
        return fail(err, ERR_TOO_LARGE,
                    "the history has over %d rows; choose a longer period or a shorter time", ROWS_MAX);
    if (c->row_count)
        qsort(c->rows, c->row_count, sizeof *c->rows, in_shown_order);
    return OK;
}

static void add_point(chart *c, int64_t time_s, span outlet, const evidence *seen, int index)
{
    const tally *t = &seen->tally;
    json_object *point = record_append(c->points);
    record_set_text(point, "word", c->word.word);
    record_set_time(point, "time", time_s);
    if (c->by_source || c->chosen.sources.count == 1)
        record_set_text(point, "source", outlet);
    record_set_text(point, "sense", profile_sense_id(&c->word, index));
    profile_add_label(&c->word, index, point);
    tally_add_share(t, index, point);
    record_set_integer(point, "uses", llround(t->uses[tally_slot(index)]));
    record_set_integer(point, "stories",
                       llround(tally_estimate(t, index).share * (double)seen->totals.stories));
    record_set_integer(point, "sources", (int64_t)t->sources[tally_slot(index)]);
    record_set_integer(point, "word_uses", (int64_t)seen->totals.uses);
    record_set_integer(point, "word_stories", (int64_t)seen->totals.stories);
    record_set_integer(point, "word_sources", seen->totals.sources);
    evidence_add_state(seen, point);
}

static status add_row(chart *c, const row *r, error *err)
{
    story_filter stories = c->chosen.stories;
    time_range whole = time_step_range(c->step, r->step);
    stories.within =
        (time_range){MAX(whole.first_s, stories.within.first_s), MIN(whole.last_s, stories.within.last_s)};
    stories.after = r->first_number - 1;
    stories.through = r->last_number;
    if (c->by_source) {
        stories.sources = &r->source;
        stories.source_count = 1;
    }
    evidence seen;
    buffer name = {0};
    status st = profile_evidence(c->q, &c->word, &stories, &seen, err);
    if (st == OK && stories.source_count == 1)
        st = corpus_source_name(c->q->corpus, *stories.sources, &name, err);
    int64_t time_s = c->step == STEP_ALL ? stories.within.first_s : whole.first_s;
    for (int index = 0; st == OK && index < (int)MAX(c->word.count, 1); index++)
        add_point(c, time_s, buffer_span(&name), &seen, c->word.count ? index : SENSE_NONE);
    first_uses_offer(&c->first, &seen, stories.within);
    buffer_free(&name);
    evidence_free(&seen);
    return st;
}

static status describe_chart(chart *c, const evidence *overall, json_object *result, error *err)
{
    record_set_text(result, "period", time_step_name(c->step));
    record_set_flag(result, "by_source", c->by_source);
    profile_add_standing(&c->word, result);
    TRY(profile_add_summary(c->q, &c->word, &c->chosen.stories, overall, result, err));
    if (overall->count && !c->row_count && !c->word.rare)
        record_set_text(result, "note", span_of("The stories with this word have no dates."));
    json_object *first = overall->count ? json_object_new_object() : NULL;
    json_object_object_add(result, "first", first);
    if (first)
        TRY(citation_add(c->q->corpus, c->word.word, &overall->totals.first, first, err));

    TRY(first_uses_verify(&c->first, c->q, &c->word, &c->chosen.stories, err));
    json_object *list = record_add_list(result, "senses");
    for (int index = 0; index < (int)c->word.count; index++) {
        json_object *record = record_append(list);
        profile_describe(&c->word, index, record);
        TRY(first_uses_describe(&c->first, c->q, &c->word, index, record, err));
    }
    return OK;
}

static status draw_chart(chart *c, size_t rows_wanted, json_object *result, error *err)
{
    evidence overall;
    status st = profile_evidence(c->q, &c->word, &c->chosen.stories, &overall, err);
    /* A chart is also made coarser rather than have most of its rows thin. */
    rows_wanted = MIN(rows_wanted, MAX(overall.totals.stories / STORIES_ENOUGH, ROWS_MIN));
    if (st == OK)
        st = plan_rows(c, rows_wanted, err);
    for (size_t i = 0; st == OK && i < c->row_count; i++)
        st = add_row(c, &c->rows[i], err);
    if (st == OK)
        st = describe_chart(c, &overall, result, err);
    evidence_free(&overall);
    return st;
}

status query_history(query *q, params *p, json_object *result, error *err)
{
    span typed = params_required_text(p, "word", PARAM_WORD_BYTES_MAX);
    size_t rows_wanted = (size_t)params_integer(p, "rows", 0, 1, ROWS_MAX);
    chart c = {.q = q, .step = time_step_read(p, STEP_ALL)};
    bool has_step = record_text(p->given, "period").size > 0;
    filter_read(p, &c.chosen);
    c.by_source = params_flag(p, "by_source");
    TRY(session_begin(q, p, result, err));
    c.step = has_step ? c.step : (time_step)q->period;
    c.points = record_add_list(result, "points");

    status st = profile_read(q, typed, result, &c.word, err);
    if (st == OK)
        st = filter_resolve(q, &c.chosen, result, err);
    if (st == OK)
        st = draw_chart(&c, rows_wanted, result, err);
    free(c.rows);
    filter_free(&c.chosen);
    profile_free(&c.word);
    return st;
}
