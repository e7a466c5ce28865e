#include "store/quotes.h"

#include "base/memory.h"
#include "store/usage_block.h"
#include "store/uses.h"

enum { TITLE_BYTES_MAX = 4096 }; /* A longer one is left out, as it would be copied for every quote. */

struct quotes {
    sqlite3 *db;
    sqlite3_stmt *get_blocks, *get_story;
};

status quotes_open(const char *dir, quotes **out, error *err)
{
    quotes *q = NEW(quotes, 1);
    status st = database_open(dir, &uses_schema, DATABASE_READ, &q->db, err);
    if (st == OK)
        st = database_prepare(q->db,
                              "SELECT first_story, usages FROM rounds CROSS JOIN blocks"
                              " ON key = number * 256 + ?",
                              &q->get_blocks, err);
    if (st == OK)
        st = database_prepare(
            q->db,
            "SELECT time, title, source, url, (SELECT group_concat(replace(source, char(10), ' ')"
            " || char(10), '') FROM copies WHERE story = ?1) FROM stories WHERE number = ?1",
            &q->get_story, err);
    if (st != OK)
        quotes_close(q);
    *out = st == OK ? q : NULL;
    return st;
}

void quotes_close(quotes *q)
{
    if (q)
        database_close(q->db);
    free(q);
}

typedef struct {
    term_uses *found;
    size_t period_capacity, sample_capacity;
} gatherer;

static void gather(void *context, const usage *u)
{
    gatherer *g = context;
    term_uses *t = g->found;
    RESERVE(t->periods, g->period_capacity, t->period_count + 1);
    t->periods[t->period_count++] =
        (period_uses){u->period, u->uses, u->stories, u->sources, NULL, u->sample_count};
    RESERVE(t->sample, g->sample_capacity, t->sample_count + u->sample_count + 1);
    for (const use *where = u->sample; where < u->sample + u->sample_count; where++)
        t->sample[t->sample_count++] = (sampled_use){*where, use_rank(u->term_hash, where), u->period, 1};
}

static int compare_numbers(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int by_period(const void *a, const void *b)
{
    return compare_numbers(((const period_uses *)a)->period, ((const period_uses *)b)->period);
}

static int by_period_and_rank(const void *left, const void *right)
{
    const sampled_use *a = left, *b = right;
    return a->period != b->period ? compare_numbers(a->period, b->period) : compare_numbers(a->rank, b->rank);
}

/* Joins what several rounds saw of one period. */
static void merge_rounds(term_uses *t)
{
    if (!t->period_count)
        return;
    qsort(t->periods, t->period_count, sizeof *t->periods, by_period);
    qsort(t->sample, t->sample_count, sizeof *t->sample, by_period_and_rank);
    period_uses *last = t->periods;
    last->sample = t->sample;
    for (const period_uses *p = t->periods + 1; p < t->periods + t->period_count; p++) {
        if (p->period != last->period) {
            last[1] = *p;
            last[1].sample = last->sample + last->sample_count;
            last++;
            continue;
        }
        last->uses += p->uses;
        last->stories += p->stories;
        last->sources = MAX(last->sources, p->sources);
        last->sample_count += p->sample_count;
    }
    t->period_count = (size_t)(last - t->periods) + 1;
}

status quotes_find(quotes *q, uint64_t term_hash, term_uses *out, error *err)
{
    *out = (term_uses){0};
    gatherer g = {.found = out};
    status st = OK;
    sqlite3_bind_int(q->get_blocks, 1, (int)usage_bucket(term_hash));
    for (int code; st == OK && (code = sqlite3_step(q->get_blocks)) != SQLITE_DONE;) {
        if (code != SQLITE_ROW)
            st = database_fail(q->db, err);
        else if (!usage_block_read(database_column(q->get_blocks, 1),
                                   (uint64_t)sqlite3_column_int64(q->get_blocks, 0), &term_hash, gather, &g))
            st = fail(err, ERR_CORRUPT, "%s: a block of samples is damaged",
                      sqlite3_db_filename(q->db, "main"));
    }
    sqlite3_reset(q->get_blocks);
    merge_rounds(out);
    return st;
}

void term_uses_free(term_uses *t)
{
    free(t->periods);
    free(t->sample);
    *t = (term_uses){0};
}

static int by_rank(const void *a, const void *b)
{
    return compare_numbers(((const sampled_use *)a)->rank, ((const sampled_use *)b)->rank);
}

/* Ranks are uniform, so the rank at which a sample is cut tells how many stories the period is due. */
static float weight_in(const period_uses *in, uint32_t cut)
{
    size_t kept = 0, chosen = 0;
    for (; kept < in->sample_count && !in->sample[kept].where.extra; kept++)
        chosen += in->sample[kept].rank < cut;
    double due = (double)in->stories * MIN(cut, RANK_EXTRA) / RANK_EXTRA;
    return chosen && (double)kept < due ? (float)(due / (double)chosen) : 1;
}

size_t term_uses_choose(const term_uses *t, int32_t first, int32_t last, sampled_use *out, size_t limit)
{
    size_t from = 0, to = 0, count = 0;
    while (from < t->period_count && t->periods[from].period < first)
        from++;
    for (to = from; to < t->period_count && t->periods[to].period <= last; to++)
        count += t->periods[to].sample_count;
    uint32_t cut = UINT32_MAX;
    if (count > limit) {
        sampled_use *all = COPY(t->periods[from].sample, count);
        qsort(all, count, sizeof *all, by_rank);
        cut = all[limit].rank;
        free(all);
    }
    count = 0;
    for (size_t i = from; i < to; i++) {
        const period_uses *in = &t->periods[i];
        float weight = weight_in(in, cut);
        for (size_t n = 0; n < in->sample_count && in->sample[n].rank < cut; n++) {
            out[count] = in->sample[n];
            out[count++].weight = weight;
        }
    }
    return count;
}

/* Only the sentence is read, not the whole text, which may be megabytes. */
static bool read_sentence(quotes *q, const use *where, buffer *out)
{
    sqlite3_blob *text;
    bool found = sqlite3_blob_open(q->db, "main", "stories", where->in_title ? "title" : "text",
                                   (int64_t)where->story, 0, &text) == SQLITE_OK &&
                 (int64_t)where->typed_at + where->typed_size <= sqlite3_blob_bytes(text) &&
                 sqlite3_blob_read(text, buffer_extend(out, where->typed_size), (int)where->typed_size,
                                   (int)where->typed_at) == SQLITE_OK;
    sqlite3_blob_close(text);
    return found;
}

/* From the row at which get_story stands. */
static status make_quote(quotes *q, const sampled_use *wanted, quote *out, error *err)
{
    buffer storage = {0};
    if (!read_sentence(q, &wanted->where, &storage)) {
        buffer_free(&storage);
        return fail(err, ERR_CORRUPT, "%s: a sampled sentence is not in its story",
                    sqlite3_db_filename(q->db, "main"));
    }
    bool dated = sqlite3_column_type(q->get_story, 0) != SQLITE_NULL;
    *out = (quote){.from = *wanted, .time_s = dated ? sqlite3_column_int64(q->get_story, 0) : TIME_NONE};
    span *fields[] = {&out->text, &out->title, &out->source, &out->url, &out->outlets};
    out->text.size = storage.size;
    for (int i = 1; i < (int)COUNT_OF(fields); i++) {
        span value = database_column(q->get_story, i);
        fields[i]->size = fields[i] == &out->title && value.size > TITLE_BYTES_MAX ? 0 : value.size;
        buffer_append(&storage, value.data, fields[i]->size);
    }
    out->storage = storage.data;
    for (size_t i = 0, at = 0; i < COUNT_OF(fields); at += fields[i++]->size)
        fields[i]->data = storage.data + at;
    return OK;
}

status quotes_read(quotes *q, const sampled_use *wanted, size_t count, quote_list *out, error *err)
{
    *out = (quote_list){NEW(quote, count), 0};
    TRY(database_run(q->db, "BEGIN", err));
    status st = OK;
    for (size_t i = 0; st == OK && i < count; i++) {
        sqlite3_bind_int64(q->get_story, 1, (int64_t)wanted[i].where.story);
        int code = sqlite3_step(q->get_story);
        if (code == SQLITE_ROW)
            st = make_quote(q, &wanted[i], &out->items[out->count], err);
        else if (code != SQLITE_DONE)
            st = database_fail(q->db, err);
        out->count += st == OK && code == SQLITE_ROW;
        sqlite3_reset(q->get_story);
    }
    database_run(q->db, "ROLLBACK", NULL);
    return st;
}

void quote_list_free(quote_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].storage);
    free(list->items);
    *list = (quote_list){0};
}
