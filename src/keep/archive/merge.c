/* Segments hold stories in order, so a word's merged postings are its postings in each, one after another. */
#include "keep/archive/merge.h"

enum { MERGED_MIN = 8, MERGED_MAX = 64, GROWTH_MIN = 4 };

/* The most segments, from the newest back, whose merge is GROWTH_MIN times the oldest of them. */
static size_t count_due(const segment_list *list, uint64_t tokens_max)
{
    size_t due = 0;
    uint64_t tokens = 0;
    for (size_t count = 1; count <= MIN(list->count, MERGED_MAX); count++) {
        const segment *oldest = &list->items[list->count - count];
        tokens += oldest->tokens;
        if (tokens > tokens_max)
            break;
        if (count >= MERGED_MIN && tokens >= GROWTH_MIN * oldest->tokens)
            due = count;
    }
    return due;
}

static const segment_cursor *least_of(const segment_cursor *cursors, size_t count)
{
    const segment_cursor *least = NULL;
    for (const segment_cursor *s = cursors; s < cursors + count; s++)
        if (!s->has_ended && (!least || word_compare(word_span(&s->word), word_span(&least->word)) < 0))
            least = s;
    return least;
}

static status copy_word(segment_cursor *s, span word, segment_writer *w, error *err)
{
    while (segment_cursor_is_at(s, word)) {
        for (bool is_last = false; !is_last;) {
            is_last = s->run.left_bytes == 0;
            segment_writer_add(w, s->story, s->positions);
            TRY(segment_cursor_next(s, err));
        }
    }
    return OK;
}

static status copy_postings(segment_cursor *cursors, size_t count, segment_writer *w, error *err)
{
    for (size_t i = 0; i < count; i++)
        TRY(segment_cursor_next(&cursors[i], err));
    for (const segment_cursor *least; (least = least_of(cursors, count));) {
        word_copy word = least->word;
        segment_writer_begin_word(w, word_span(&word));
        for (size_t i = 0; i < count; i++)
            TRY(copy_word(&cursors[i], word_span(&word), w, err));
    }
    return OK;
}

static status merge(connection *c, uint64_t generation, const segment *parts, size_t count, error *err)
{
    segment whole = {.first_story = parts[0].first_story,
                     .last_story = parts[count - 1].last_story,
                     .times = parts[0].times};
    segment_cursor *cursors = NEW(segment_cursor, count);
    for (size_t i = 0; i < count; i++) {
        cursors[i] = (segment_cursor){.c = c, .segment = parts[i]};
        whole.tokens += parts[i].tokens;
        whole.times = time_range_join(whole.times, parts[i].times);
    }
    segment_writer *w = segment_writer_new(c, generation, &whole);
    status st = copy_postings(cursors, count, w, err);
    status written = segment_writer_finish(w, st == OK ? err : NULL);
    st = st == OK ? written : st;
    for (size_t i = 0; i < count; i++) {
        segment_cursor_free(&cursors[i]);
        if (st == OK)
            st = segment_remove(c, parts[i].id, err);
    }
    free(cursors);
    return st;
}

status segments_merge(connection *c, uint64_t generation, uint64_t tokens_max, error *err)
{
    segment_list list = {0};
    status st = segments_read(c, generation, &list, err);
    for (size_t due; st == OK && (due = count_due(&list, tokens_max));)
        if ((st = merge(c, generation, list.items + list.count - due, due, err)) == OK)
            st = segments_read(c, generation, &list, err);
    free(list.items);
    return st;
}
