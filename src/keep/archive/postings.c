/* Walks a term's postings through every segment, for corpus_find and corpus_count. */
#include "keep/archive/phrase.h"
#include "keep/archive/view.h"

/* A story is held back until the next is met, since its matches may go on in the next segment. */
typedef struct {
    corpus *corpus;
    const story_filter *filter;
    matches_fn *take;
    void *context;
    story_info held;
    position_list positions;
} match_walk;

static status hand_over(match_walk *w, error *err)
{
    size_t count = w->positions.count;
    w->positions.count = 0;
    return count ? w->take(w->context, &w->held, w->positions.items, count, err) : OK;
}

static status walk_segment(match_walk *w, phrase_search *search, uint64_t last, error *err)
{
    for (uint64_t number = w->filter->after + 1;; number++) {
        TRY(phrase_search_seek(search, &number, err));
        if (number > last)
            return OK;
        if (number != w->held.number) {
            TRY(hand_over(w, err));
            TRY(catalog_get(&w->corpus->catalog, &w->corpus->c, number, &w->held, err));
        }
        if (story_passes(w->filter, &w->held))
            TRY(phrase_search_match(search, number, &w->positions, err));
    }
}

status corpus_find(corpus *c, span term, const story_filter *filter, matches_fn *take, void *context,
                   error *err)
{
    phrase wanted;
    status st = phrase_parse(term, &wanted, err);
    match_walk w = {c, filter, take, context, .held = {0}};
    uint64_t last = MIN(filter->through, c->last_story);
    for (size_t i = 0; st == OK && wanted.count > 0 && i < c->segments.count; i++) {
        const segment *s = &c->segments.items[i];
        if (s->last_story <= filter->after || s->first_story > last ||
            s->times.last_s < filter->within.first_s || s->times.first_s > filter->within.last_s)
            continue;
        phrase_search *search = phrase_search_new(&c->c, s, &wanted);
        st = walk_segment(&w, search, last, err);
        phrase_search_free(search);
    }
    if (st == OK)
        st = hand_over(&w, err);
    free(w.positions.items);
    return st;
}

/* A bit for each story, set if it passes the filter. */
typedef struct {
    uint8_t *bits;
    uint64_t first, last; /* Of those that pass. */
} story_set;

static status add_to_set(void *context, const story_info *story, error *err)
{
    (void)err;
    story_set *set = context;
    set->bits[story->number / 8] |= (uint8_t)(1 << story->number % 8);
    set->first = MIN(set->first, story->number);
    set->last = story->number;
    return OK;
}

static status count_in_segment(segment_cursor *cursor, span word, const story_set *set, uint64_t limit,
                               uint64_t *uses, error *err)
{
    TRY(segment_cursor_seek(cursor, word, set->first, err));
    for (bool opens_run = true; cursor->story <= set->last && *uses <= limit;) {
        if (opens_run && !segment_cursor_is_at(cursor, word))
            break;
        if (set->bits[cursor->story / 8] >> cursor->story % 8 & 1)
            *uses += positions_count(cursor->positions);
        opens_run = cursor->run.left_bytes == 0;
        TRY(segment_cursor_next(cursor, err));
    }
    return OK;
}

static status count_word(corpus *c, span word, const story_set *set, uint64_t limit, uint64_t *uses,
                         error *err)
{
    status st = OK;
    for (const segment *s = c->segments.items; st == OK && s < c->segments.items + c->segments.count; s++) {
        if (s->last_story < set->first || s->first_story > set->last || *uses > limit)
            continue;
        segment_cursor cursor = {.c = &c->c, .segment = *s};
        st = count_in_segment(&cursor, word, set, limit, uses, err);
        segment_cursor_free(&cursor);
    }
    return st;
}

static status add_matches(void *context, const story_info *story, const uint32_t *positions, size_t count,
                          error *err)
{
    (void)story, (void)positions, (void)err;
    *(uint64_t *)context += count;
    return OK;
}

status corpus_count(corpus *c, const span *terms, size_t count, const story_filter *filter, uint64_t *uses,
                    error *err)
{
    story_set set = {NEW(uint8_t, c->last_story / 8 + 1), UINT64_MAX, 0};
    status st = corpus_scan(c, filter, add_to_set, &set, err);
    for (size_t i = 0; st == OK && i < count; i++) {
        phrase wanted;
        uint64_t limit = uses[i];
        uses[i] = 0;
        if ((st = phrase_parse(terms[i], &wanted, err)) != OK)
            break;
        st = wanted.count == 1 && !wanted.ends_in_prefix
                 ? count_word(c, wanted.words[0], &set, limit, &uses[i], err)
                 : corpus_find(c, terms[i], filter, add_matches, &uses[i], err);
    }
    free(set.bits);
    return st;
}
