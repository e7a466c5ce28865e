/* A term's typical neighbours, by logDice (Rychlý, 2008): 14 + log2(2 f(x,y) / (f(x) + f(y))), with every
 * frequency exact for the stories that pass the filter.
 *
 * Counting all of a common word's uses is slow, and seldom needed: once f(y) has passed some size, y cannot
 * be among the best. So a bar is lowered step by step, and each word is counted only until it falls below it.
 */
#include "base/memory.h"
#include "base/record.h"
#include "serve/query/cooccurrence.h"

#include <math.h>

enum { COLLOCATES_USUAL = 30, COLLOCATES_MOST = 1000, LOG_DICE_MAX = 14 };
typedef enum { BY_LOG_DICE, BY_COUNT } collocate_order;

typedef struct {
    span spelling;
    const cooccurrent *beside;
    uint64_t frequency; /* No more than the true one, until it is counted. */
    bool is_counted;
    double score;
} candidate;

static double dice_of(const candidate *word, uint64_t uses)
{
    return 2 * (double)word->beside->uses / (double)(uses + word->frequency);
}

static int by_score(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    return a->score != b->score ? COMPARE(b->score, a->score) : strcmp(a->spelling.data, b->spelling.data);
}

static bool may_reach(const candidate *word, uint64_t uses, double bar)
{
    return !word->is_counted && dice_of(word, uses) >= bar;
}

/* Afterwards every word whose Dice score is at least the bar has been counted. */
static status count_down_to(double bar, query *q, const story_filter *within, uint64_t uses, candidate *words,
                            size_t count, error *err)
{
    span *terms = NEW(span, count);
    uint64_t *frequencies = NEW(uint64_t, count);
    size_t asked = 0;
    for (const candidate *word = words; word < words + count; word++)
        if (may_reach(word, uses, bar)) {
            terms[asked] = word->spelling;
            frequencies[asked++] =
                bar > 0 ? (uint64_t)(2 * (double)word->beside->uses / bar) + 1 - uses : UINT64_MAX;
        }
    status st = asked ? corpus_count(q->corpus, terms, asked, within, frequencies, err) : OK;
    asked = 0;
    for (candidate *word = words; st == OK && word < words + count; word++)
        if (may_reach(word, uses, bar)) {
            word->frequency = frequencies[asked++];
            word->is_counted = dice_of(word, uses) >= bar;
        }
    free(frequencies);
    free(terms);
    return st == OK ? session_proceed(q, err) : st;
}

/* Leaves the best first. */
static status rank_by_dice(query *q, const story_filter *within, uint64_t uses, candidate *words,
                           size_t count, size_t wanted, error *err)
{
    for (double bar = 0.5; wanted && !words[wanted - 1].is_counted; bar /= 2) {
        TRY(count_down_to(bar, q, within, uses, words, count, err));
        for (candidate *word = words; word < words + count; word++)
            word->score = word->is_counted ? dice_of(word, uses) : 0;
        qsort(words, count, sizeof *words, by_score);
    }
    return OK;
}

static void describe_collocate(const candidate *word, uint64_t uses, json_object *record)
{
    record_set_text(record, "word", word->spelling);
    record_set_integer(record, "count", (int64_t)word->beside->uses);
    record_set_integer(record, "left", (int64_t)word->beside->left);
    record_set_integer(record, "right", (int64_t)word->beside->right);
    record_set_integer(record, "stories", (int64_t)word->beside->stories);
    record_set_integer(record, "frequency", (int64_t)word->frequency);
    record_set_number(record, "log_dice", LOG_DICE_MAX + log2(dice_of(word, uses)));
}

typedef struct {
    selection chosen;
    collocate_order order;
    uint64_t count_min;
    size_t limit;
} request;

static status add_collocates(query *q, const request *r, const cooccurrences *near, json_object *result,
                             error *err)
{
    const story_filter *within = &r->chosen.filter.stories;
    candidate *words = NEW(candidate, near->hashes.count);
    size_t count = 0;
    for (uint32_t i = 0; i < near->hashes.count; i++)
        if (near->words[i].uses >= r->count_min)
            words[count++] = (candidate){cooccurrent_spelling(near, i), &near->words[i],
                                         .score = (double)near->words[i].uses};
    qsort(words, count, sizeof *words, by_score);
    size_t shown = MIN(count, r->limit);
    status st = r->order == BY_COUNT ? count_down_to(0, q, within, near->uses, words, shown, err)
                                     : rank_by_dice(q, within, near->uses, words, count, shown, err);

    record_set_integer(result, "uses", (int64_t)near->uses);
    record_set_integer(result, "stories", (int64_t)near->stories);
    record_set_integer(result, "left", r->chosen.reach.left);
    record_set_integer(result, "right", r->chosen.reach.right);
    json_object *list = record_add_list(result, "collocates");
    for (size_t i = 0; st == OK && i < shown; i++)
        describe_collocate(&words[i], near->uses, record_append(list));
    free(words);
    return st;
}

status query_collocates(query *q, params *p, json_object *result, error *err)
{
    request r;
    selection_read(p, &r.chosen);
    r.order = (collocate_order)params_choice(p, "sort", "log_dice count", BY_LOG_DICE);
    r.count_min = (uint64_t)params_integer(p, "min_count", 2, 1, INT32_MAX);
    r.limit = (size_t)params_integer(p, "limit", COLLOCATES_USUAL, 1, COLLOCATES_MOST);
    TRY(session_begin_archive(q, p, result, err));
    if (!r.chosen.reach.left && !r.chosen.reach.right)
        return fail(err, ERR_USAGE, "\"left\" and \"right\" are both 0, so no word is near enough");

    cooccurrences near = {0};
    status st = selection_resolve(q, &r.chosen, result, err);
    if (st == OK)
        st = cooccurrences_count(q, &r.chosen, &near, err);
    if (st == OK)
        st = add_collocates(q, &r, &near, result, err);
    cooccurrences_free(&near);
    selection_free(&r.chosen);
    return st;
}
