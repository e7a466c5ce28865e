#include "base/memory.h"
#include "base/record.h"
#include "base/statistics.h"
#include "serve/query/contrast.h"

#define MILLION 1e6

/* Every story of both sides, whether or not it uses the term. */
typedef struct {
    observation *items;
    uint64_t *numbers;
    size_t count, capacity, number_capacity;
    size_t at; /* Where the walk through the uses has come to. */
    uint64_t tokens;
} story_table;

static status take_story(void *user, const story_info *story, error *err)
{
    (void)err;
    story_table *table = user;
    RESERVE(table->items, table->capacity, table->count + 1);
    RESERVE(table->numbers, table->number_capacity, table->count + 1);
    table->items[table->count] = (observation){0, (float)story->tokens};
    table->numbers[table->count++] = story->number;
    table->tokens += story->tokens;
    return OK;
}

static status take_uses(void *user, const story_info *story, const uint32_t *positions, size_t count,
                        error *err)
{
    (void)positions, (void)err;
    story_table *table = user;
    while (table->at + 1 < table->count && table->numbers[table->at] < story->number)
        table->at++;
    table->items[table->at].hits = (float)count;
    return OK;
}

static void describe_interval(rate r, double scale, const char *name, json_object *record)
{
    record_set_number(record, name, scale * r.value);
    record_set_number(record, "low", scale * r.low);
    record_set_number(record, "high", scale * r.high);
}

static status add_side(query *q, span term, const side *s, story_table *table, rate *out, error *err)
{
    size_t first = table->at = table->count;
    table->tokens = 0;
    TRY(corpus_scan(q->corpus, &s->stories, take_story, table, err));
    TRY(corpus_find(q->corpus, term, &s->stories, take_uses, table, err));
    *out = rate_of(table->count ? table->items + first : NULL, table->count - first);
    record_set_integer(s->record, "tokens", (int64_t)table->tokens);
    record_set_integer(s->record, "all_stories", (int64_t)(table->count - first));
    describe_interval(*out, MILLION, "per_million", s->record);
    return session_proceed(q, err);
}

status contrast_rates(query *q, span term, const side *sides, json_object *result, error *err)
{
    story_table table = {0};
    rate before, after;
    status st = add_side(q, term, &sides[0], &table, &before, err);
    size_t count_before = table.count;
    if (st == OK)
        st = add_side(q, term, &sides[1], &table, &after, err);
    if (st == OK) {
        json_object *record = json_object_new_object();
        json_object_object_add(result, "rate", record);
        rate ratio = rate_ratio(before, after);
        double p = permutation_test(table.items, table.count, count_before, 0);
        describe_interval(ratio, 1, "ratio", record);
        record_set_number(record, "p", p);
        record_set_flag(record, "clear", p <= SIGNIFICANCE && !(ratio.low < 1 && 1 < ratio.high));
    }
    free(table.items);
    free(table.numbers);
    return st;
}
