/* Exact counts of words and phrases, against the amount of text, by period and by source or group. A *facet*
 * is a source, a group, or else everything. A *cell* is one facet in one period. */
#include "base/memory.h"
#include "base/numbering.h"
#include "base/record.h"
#include "serve/query/filter.h"
#include "serve/query/pager.h"
#include "serve/query/time_step.h"
#include "serve/query/words.h"

enum { QUERIES_MAX = 16, ROWS_MAX = 10000 };

typedef enum { BY_NOTHING, BY_SOURCE, BY_GROUP } facet_kind;

/* Of a term's uses, or of all tokens. */
typedef struct {
    uint64_t tokens, stories;
} amount;

typedef struct {
    amount *in_cells, total;
    size_t capacity;
    numbering sources;
    int64_t first_s;
} column;

typedef struct {
    const source_group *group;
    source_set members;
} group_facet;

typedef struct {
    query *q;
    const char *typed[QUERIES_MAX];
    size_t query_count;
    filter filter;
    time_step step;
    facet_kind by;
    group_list stored;
    group_facet *groups;
    size_t group_count;

    numbering cells;
    column uses[QUERIES_MAX], text;
    column *counting; /* The one that a walk is adding to. */
    int32_t row;      /* The last story's, since stories come much in order of time. */
    time_range row_time;
} frequency_counts;

static uint64_t cell_key(uint32_t facet, int32_t row)
{
    return (uint64_t)facet << 32 | (uint32_t)row;
}

static void add_to_cell(frequency_counts *c, uint32_t facet, uint64_t tokens)
{
    column *to = c->counting;
    size_t cell = numbering_add(&c->cells, cell_key(facet, c->row)), known = to->capacity;
    RESERVE(to->in_cells, to->capacity, (size_t)c->cells.count);
    memset(to->in_cells + known, 0, (to->capacity - known) * sizeof *to->in_cells);
    to->in_cells[cell].tokens += tokens;
    to->in_cells[cell].stories++;
}

static status add_story(frequency_counts *c, const story_info *story, uint64_t tokens, error *err)
{
    if (story->time_s < c->row_time.first_s || story->time_s > c->row_time.last_s) {
        c->row = time_step_row(c->step, story->time_s);
        c->row_time = time_step_range(c->step, c->row);
    }
    if (c->by != BY_GROUP)
        add_to_cell(c, c->by == BY_SOURCE ? story->source : 0, tokens);
    for (uint32_t i = 0; i < c->group_count; i++)
        if (source_set_has(&c->groups[i].members, story->source))
            add_to_cell(c, i, tokens);

    column *to = c->counting;
    to->total.tokens += tokens;
    to->total.stories++;
    if (story->source)
        numbering_add(&to->sources, story->source);
    if (story->time_s != TIME_NONE && (to->first_s == TIME_NONE || story->time_s < to->first_s))
        to->first_s = story->time_s;
    return session_proceed(c->q, err);
}

static status take_text(void *user, const story_info *story, error *err)
{
    return add_story(user, story, story->tokens, err);
}

static status take_uses(void *user, const story_info *story, const uint32_t *positions, size_t count,
                        error *err)
{
    (void)positions;
    return add_story(user, story, count, err);
}

/* Counts the term's uses, or all tokens if it is empty. Free the column in either case. */
static status count_column(frequency_counts *c, span term, column *out, error *err)
{
    *out = (column){.first_s = TIME_NONE};
    c->counting = out;
    c->row_time = (time_range){TIME_MAX, TIME_NONE};
    return term.size ? corpus_find(c->q->corpus, term, &c->filter.stories, take_uses, c, err)
                     : corpus_scan(c->q->corpus, &c->filter.stories, take_text, c, err);
}

static void column_free(column *counts)
{
    free(counts->in_cells);
    numbering_free(&counts->sources);
}

static amount amount_in(const column *counts, uint32_t cell)
{
    return cell < counts->capacity ? counts->in_cells[cell] : (amount){0};
}

static status take_day(void *days, const story_info *story, error *err)
{
    (void)err;
    if (story->time_s != TIME_NONE)
        numbering_add(days, (uint64_t)period_of(PERIOD_DAY, story->time_s));
    return OK;
}

static size_t rows_by(time_step step, const numbering *days)
{
    numbering rows = {0};
    for (uint32_t i = 0; i < days->count; i++)
        numbering_add(&rows, (uint64_t)time_step_row(step, period_start(PERIOD_DAY, (int32_t)days->keys[i])));
    size_t count = rows.count;
    numbering_free(&rows);
    return count;
}

static status lengthen_step(frequency_counts *c, size_t rows_max, error *err)
{
    numbering days = {0};
    status st = corpus_scan(c->q->corpus, &c->filter.stories, take_day, &days, err);
    if (!days.count)
        c->step = STEP_ALL;
    while (rows_by(c->step, &days) > rows_max)
        c->step++;
    numbering_free(&days);
    return st;
}

/* The groups that the filter names, or else all. */
static status find_groups(frequency_counts *c, error *err)
{
    TRY(groups_read(c->q->dir, &c->stored, err));
    if (!c->stored.count)
        return fail(err, ERR_NOT_FOUND,
                    "there is no group yet; make one with `sensewire group NAME SOURCE...`");
    c->groups = NEW(group_facet, c->stored.count);
    for (const source_group *group = c->stored.items; group < c->stored.items + c->stored.count; group++) {
        if (c->filter.group_count && !filter_names_group(&c->filter, group))
            continue;
        group_facet *added = &c->groups[c->group_count++];
        added->group = group;
        TRY(source_set_add_group(&added->members, c->q->corpus, group, err));
    }
    return OK;
}

static uint32_t facet_of(uint64_t key)
{
    return (uint32_t)(key >> 32);
}

typedef struct {
    uint32_t cell, facet;
    int32_t row;
    uint64_t facet_uses;
} place;

/* The source with the most uses first, then by time, with the undated last. */
static int by_facet_and_time(const void *left, const void *right)
{
    const place *a = left, *b = right;
    if (a->facet != b->facet)
        return a->facet_uses != b->facet_uses ? COMPARE(b->facet_uses, a->facet_uses)
                                              : COMPARE(a->facet, b->facet);
    return COMPARE(a->row == PERIOD_NONE ? INT32_MAX : a->row, b->row == PERIOD_NONE ? INT32_MAX : b->row);
}

/* The caller frees the result, which has each cell once. Groups keep the order in which they were made. */
static place *order_cells(const frequency_counts *c)
{
    place *places = NEW(place, c->cells.count);
    uint64_t *sums = NEW(uint64_t, c->cells.count);
    numbering facets = {0};
    for (uint32_t cell = 0; c->by == BY_SOURCE && cell < c->cells.count; cell++)
        for (size_t i = 0; i < c->query_count; i++)
            sums[numbering_add(&facets, facet_of(c->cells.keys[cell]))] +=
                amount_in(&c->uses[i], cell).tokens;
    for (uint32_t cell = 0; cell < c->cells.count; cell++) {
        uint64_t key = c->cells.keys[cell];
        places[cell] =
            (place){cell, facet_of(key), (int32_t)(uint32_t)key, sums[numbering_add(&facets, facet_of(key))]};
    }
    qsort(places, c->cells.count, sizeof *places, by_facet_and_time);
    numbering_free(&facets);
    free(sums);
    return places;
}

static void describe_rate(amount uses, amount text, json_object *record)
{
    record_set_integer(record, "uses", (int64_t)uses.tokens);
    record_set_integer(record, "stories", (int64_t)uses.stories);
    record_set_integer(record, "tokens", (int64_t)text.tokens);
    record_set_integer(record, "all_stories", (int64_t)text.stories);
    record_set_number(record, "per_million", 1e6 * (double)uses.tokens / (double)text.tokens);
}

static status add_row(frequency_counts *c, span typed, const column *uses, const place *at, pager *page,
                      error *err)
{
    buffer name = {0};
    status st = c->by == BY_SOURCE ? corpus_source_name(c->q->corpus, at->facet, &name, err) : OK;
    if (st == OK) {
        json_object *row = json_object_new_object();
        time_range whole = time_step_range(c->step, at->row), asked = c->filter.stories.within;
        record_set_text(row, "query", typed);
        record_set_time(row, "time", whole.first_s);
        filter_describe_time((time_range){MAX(whole.first_s, asked.first_s), MIN(whole.last_s, asked.last_s)},
                             row);
        record_set_flag(row, "undated", at->row == PERIOD_NONE);
        if (c->by == BY_SOURCE)
            record_set_text(row, "source", buffer_span(&name));
        if (c->by == BY_GROUP)
            record_set_text(row, "group", span_of(c->groups[at->facet].group->name));
        describe_rate(amount_in(uses, at->cell), amount_in(&c->text, at->cell), row);
        st = pager_add(page, row, err);
    }
    buffer_free(&name);
    return st;
}

static status count_all(frequency_counts *c, error *err)
{
    if (c->step == STEP_ALL && c->by == BY_NOTHING)
        numbering_add(&c->cells, cell_key(0, 0)); /* A total is given even if there is no text. */
    status st = OK;
    buffer term = {0};
    for (size_t i = 0; st == OK && i < c->query_count; i++)
        if ((st = words_spell(c->q, span_of(c->typed[i]), true, &term, err)) == OK)
            st = count_column(c, buffer_span(&term), &c->uses[i], err);
    buffer_free(&term);
    return st == OK ? count_column(c, (span){0}, &c->text, err) : st;
}

static status add_rows(frequency_counts *c, pager *page, json_object *result, error *err)
{
    place *places = order_cells(c);
    uint64_t total = c->query_count * c->cells.count;
    status st = OK;
    pager_start(page, result, "rows");
    for (uint64_t i = page->offset; st == OK && i < total && !pager_is_full(page); i++) {
        size_t nth = i / c->cells.count;
        st = add_row(c, span_of(c->typed[nth]), &c->uses[nth], &places[i % c->cells.count], page, err);
    }
    pager_finish(page, result, total);
    free(places);
    return st;
}

static void add_totals(const frequency_counts *c, json_object *result)
{
    record_set_text(result, "period", time_step_name(c->step));
    json_object *list = record_add_list(result, "totals");
    for (size_t i = 0; i < c->query_count; i++) {
        json_object *total = record_append(list);
        record_set_text(total, "query", span_of(c->typed[i]));
        describe_rate(c->uses[i].total, c->text.total, total);
        record_set_integer(total, "sources", c->uses[i].sources.count);
        record_set_time(total, "first", c->uses[i].first_s);
    }
    record_set_text(result, "note",
                    span_of(c->text.total.stories ? "" : "No story is of those dates and sources."));
}

static void census_free(frequency_counts *c)
{
    for (size_t i = 0; i < c->group_count; i++)
        free(c->groups[i].members.numbers);
    free(c->groups);
    group_list_free(&c->stored);
    numbering_free(&c->cells);
    for (size_t i = 0; i < c->query_count; i++)
        column_free(&c->uses[i]);
    column_free(&c->text);
    filter_free(&c->filter);
}

status query_frequency(query *q, params *p, json_object *result, error *err)
{
    bool by_source = params_flag(p, "by_source"), by_group = params_flag(p, "by_group");
    size_t rows_max = (size_t)params_integer(p, "rows", 0, 1, INT32_MAX);
    frequency_counts c = {.q = q, .by = by_source ? BY_SOURCE : by_group ? BY_GROUP : BY_NOTHING};
    c.query_count = params_texts(p, "query", PARAM_WORD_BYTES_MAX, c.typed, QUERIES_MAX);
    c.step = time_step_read(p, rows_max ? STEP_DAY : c.by == BY_NOTHING ? STEP_MONTH : STEP_ALL);
    filter_read(p, &c.filter);
    pager page = pager_read(q, p, ROWS_MAX, ROWS_MAX);
    TRY(params_end(p, err));
    if (!c.query_count)
        return fail(err, ERR_USAGE, "\"query\" is missing or empty");
    if (by_source && by_group)
        return fail(err, ERR_USAGE, "count by source or by group, not both");
    TRY(session_begin_archive(q, p, result, err));

    status st = filter_resolve(q, &c.filter, result, err);
    if (st == OK && by_group)
        st = find_groups(&c, err);
    if (st == OK && rows_max)
        st = lengthen_step(&c, rows_max, err);
    if (st == OK)
        st = count_all(&c, err);
    if (st == OK) {
        add_totals(&c, result);
        st = add_rows(&c, &page, result, err);
    }
    census_free(&c);
    return st;
}
