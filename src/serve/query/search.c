/* The concordance. Each walk through the uses keeps the next so many in the order asked for, so memory is
 * bounded however common the word and however far the offset. Only the lines that are shown are quoted. */
#include "base/hash.h"
#include "base/memory.h"
#include "base/record.h"
#include "keep/archive/use_sample.h"
#include "serve/query/citation.h"
#include "serve/query/pager.h"
#include "serve/query/selection.h"
#include "serve/query/words.h"

#include <endian.h>

enum { LINES_USUAL = 50, LINES_MAX = 1000, WALK_LINES_MAX = 100000, KEY_BYTES = 40 };

typedef enum { SORT_DATE, SORT_NEWEST, SORT_LEFT, SORT_RIGHT, SORT_RANDOM } sort_order;
static const char sort_names[] = "date newest left right random";

typedef struct {
    uint8_t key[KEY_BYTES]; /* Equal keys go by date. */
    occurrence hit;
} line;

typedef struct {
    selection chosen;
    sort_order order;
    uint64_t seed;
    bool only_undated, has_collocate, is_untagged;
    uint64_t collocate; /* Its hash. */

    line *lines; /* Room for twice the wanted, and cut back to them when full. */
    size_t count, capacity, wanted;
    line floor, ceiling; /* The last of the walk before, and the last that can still be wanted. */
    bool has_floor, has_ceiling;
    uint64_t uses, stories, last_story;
} concordance;

static int by_key(const void *left, const void *right)
{
    const line *a = left, *b = right;
    int order = memcmp(a->key, b->key, KEY_BYTES);
    return order ? order : occurrence_compare_dates(&a->hit, &b->hit);
}

static void put_number(uint8_t *key, uint64_t number)
{
    memcpy(key, &(uint64_t){htobe64(number)}, sizeof number);
}

/* The words of the run, from the one nearest the match, as far as they fit. */
static void put_words(uint8_t *key, const tokenized_text *words, token_run run, bool backwards)
{
    size_t at = 0;
    for (ptrdiff_t i = 0; i < run.end - run.first && at < KEY_BYTES; i++) {
        span word = token_spelling(words, backwards ? run.end - 1 - i : run.first + i);
        memcpy(key + at, word.data, MIN(word.size, KEY_BYTES - at));
        at += word.size + 1;
    }
}

static line line_of(const concordance *c, const occurrence *hit, const citation *cited)
{
    static const window widest = {WINDOW_MAX, WINDOW_MAX};
    line l = {.hit = *hit};
    if (c->order == SORT_NEWEST)
        put_number(l.key,
                   hit->story.time_s == TIME_NONE ? UINT64_MAX : (uint64_t)(TIME_MAX - hit->story.time_s));
    else if (c->order == SORT_RANDOM)
        put_number(l.key, hash_pair(hash_pair(c->seed, hit->story.id), hit->position));
    else if (c->order == SORT_LEFT)
        put_words(l.key, cited->words, window_left(widest, cited), true);
    else if (c->order == SORT_RIGHT)
        put_words(l.key, cited->words, window_right(widest, cited), false);
    return l;
}

static bool run_has(token_run run, uint64_t hash)
{
    while (run.first < run.end && run.first->hash != hash)
        run.first++;
    return run.first < run.end;
}

static bool passes(const concordance *c, const story_info *story, const citation *cited)
{
    if (c->only_undated && story->time_s != TIME_NONE)
        return false;
    return !c->has_collocate || run_has(window_left(c->chosen.reach, cited), c->collocate) ||
           run_has(window_right(c->chosen.reach, cited), c->collocate);
}

static void keep_wanted(concordance *c)
{
    if (!c->count)
        return;
    qsort(c->lines, c->count, sizeof *c->lines, by_key);
    c->count = MIN(c->count, c->wanted);
    c->ceiling = c->lines[c->count - 1];
    c->has_ceiling = true;
}

/* False if it comes too late to be wanted. */
static bool offer_line(concordance *c, line l)
{
    if (c->has_ceiling && by_key(&l, &c->ceiling) > 0)
        return false;
    if (c->has_floor && by_key(&l, &c->floor) <= 0)
        return true;
    RESERVE(c->lines, c->capacity, c->count + 1);
    c->lines[c->count++] = l;
    if (c->count == 2 * c->wanted)
        keep_wanted(c);
    return true;
}

static status take_uses(void *user, const story_info *story, const uint32_t *positions, size_t count,
                        const citation *cited, error *err)
{
    (void)err;
    concordance *c = user;
    if (!passes(c, story, cited))
        return OK;
    c->uses += count;
    c->stories += story->number != c->last_story;
    c->last_story = story->number;
    for (size_t i = 0; i < count; i++)
        if (!offer_line(c, line_of(c, &(occurrence){*story, positions[i]}, cited)) && c->order != SORT_RANDOM)
            break; /* By date, the story's other uses come later still. */
    return OK;
}

/* Leaves in c->lines those that come after the last walk's. */
static status find_next_lines(query *q, concordance *c, size_t wanted, error *err)
{
    c->has_floor = c->has_ceiling;
    c->floor = c->ceiling;
    c->has_ceiling = false;
    c->count = c->uses = c->stories = c->last_story = 0;
    c->wanted = wanted;
    bool with_sentences = c->has_collocate || c->order == SORT_LEFT || c->order == SORT_RIGHT;
    TRY(selection_walk(q, &c->chosen, with_sentences, take_uses, c, err));
    keep_wanted(c);
    return OK;
}

static status add_line(query *q, const concordance *c, const occurrence *hit, pager *page, error *err)
{
    citation cited;
    TRY(session_proceed(q, err));
    TRY(corpus_cite(q->corpus, buffer_span(&c->chosen.term), hit, &cited, err));
    json_object *row = json_object_new_object();
    status st = citation_describe(q->corpus, hit, &cited, row, err);
    selection_add_sense(&c->chosen, &cited, row);
    if (st == OK)
        return pager_add(page, row, err);
    json_object_put(row);
    return st;
}

static status add_lines(query *q, concordance *c, pager *page, error *err)
{
    uint64_t passed = 0;
    do {
        TRY(find_next_lines(q, c, MIN(page->offset + page->limit - passed, WALK_LINES_MAX), err));
        if (c->count && !c->is_untagged)
            TRY(selection_find_senses(q, &c->chosen, err));
        for (size_t i = 0; i < c->count && !pager_is_full(page); i++)
            if (passed++ >= page->offset)
                TRY(add_line(q, c, &c->lines[i].hit, page, err));
    } while (!pager_is_full(page) && MAX(passed, page->offset) < c->uses);
    return OK;
}

/* What `collocates` printed is taken as it is, since the tokenizer may cut a word differently on its own. */
static status find_collocate(query *q, span typed, concordance *c, error *err)
{
    buffer word = {0};
    uint32_t count = tokenizer_normalise(q->tokenizer, typed, &word);
    bool is_one_word = count == 1 || (count > 1 && !strpbrk(typed.data, " -_"));
    c->collocate = hash_bytes(count == 1 ? buffer_span(&word) : typed);
    buffer_free(&word);
    return is_one_word ? OK : fail(err, ERR_USAGE, "\"collocate\" is \"%s\"; it takes one word", typed.data);
}

status query_search(query *q, params *p, json_object *result, error *err)
{
    concordance c = {.order = (sort_order)params_choice(p, "sort", sort_names, SORT_DATE)};
    selection_read(p, &c.chosen);
    c.seed = (uint64_t)params_integer(p, "seed", 0, 0, INT64_MAX);
    c.only_undated = params_flag(p, "undated");
    c.is_untagged = params_flag(p, "untagged");
    span collocate = params_text(p, "collocate", PARAM_WORD_BYTES_MAX);
    pager page = pager_read(q, p, LINES_USUAL, LINES_MAX);
    TRY(session_begin_archive(q, p, result, err));
    c.has_collocate = collocate.size > 0;
    if (c.has_collocate)
        TRY(find_collocate(q, collocate, &c, err));

    status st = selection_resolve(q, &c.chosen, result, err);
    if (st == OK) {
        pager_start(&page, result, "uses");
        st = add_lines(q, &c, &page, err);
        record_set_integer(result, "total", (int64_t)c.uses);
        record_set_integer(result, "stories", (int64_t)c.stories);
        pager_finish(&page, result, c.uses);
    }
    free(c.lines);
    selection_free(&c.chosen);
    return st;
}
