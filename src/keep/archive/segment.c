/* A page is a series of runs. A run is a word, front-coded against the one before it (a byte for the length
 * that they share, a byte for the rest's, the rest), then the size of its postings as a varint, then the
 * postings. A posting is the step from the story before, or from the segment's first, then the positions. */
#include "keep/archive/segment.h"

enum {
    PAGE_BYTES = 4040, /* With its row's head, this fills a page of the database. */
    PAGE_BITS = 24,    /* A page's id is its segment's, then so many bits for its number. */
    RUN_HEAD_BYTES = 4,
};

static sql_value page_id(uint64_t segment_id, uint64_t page)
{
    return sql_count((segment_id << PAGE_BITS) + page);
}

static status add_segment_row(void *context, sqlite3_stmt *row, error *err)
{
    segment_list *list = context;
    int64_t n[6];
    RESERVE(list->items, list->capacity, list->count + 1);
    TRY(sql_take_numbers(n, row, err));
    list->items[list->count++] =
        (segment){(uint64_t)n[0], (uint64_t)n[1], (uint64_t)n[2], (uint64_t)n[3], {n[4], n[5]}};
    return OK;
}

/* Only the newest are ever merged, so ids are in order of story too. */
status segments_read(connection *c, uint64_t generation, segment_list *out, error *err)
{
    out->count = 0;
    return SELECT(c, err, add_segment_row, out,
                  "SELECT id, first_story, last_story, tokens, first_time, last_time FROM segments"
                  " WHERE generation = ? ORDER BY id",
                  sql_count(generation));
}

status segments_widen(connection *c, uint64_t generation, uint64_t story, int64_t time_s, error *err)
{
    return CHANGE(c, err,
                  "UPDATE segments SET first_time = min(first_time, ?3), last_time = max(last_time, ?3)"
                  " WHERE generation = ?1 AND ?2 BETWEEN first_story AND last_story",
                  sql_count(generation), sql_count(story), sql_number(time_s));
}

status segment_remove(connection *c, uint64_t id, error *err)
{
    TRY(CHANGE(c, err, "DELETE FROM pages WHERE id >= ? AND id < ?", page_id(id, 0), page_id(id + 1, 0)));
    TRY(CHANGE(c, err, "DELETE FROM page_keys WHERE segment = ?", sql_count(id)));
    return CHANGE(c, err, "DELETE FROM segments WHERE id = ?", sql_count(id));
}

int word_compare(span a, span b)
{
    size_t common = MIN(a.size, b.size), i = 0;
    while (i < common && a.data[i] == b.data[i])
        i++;
    return i < common ? (uint8_t)a.data[i] - (uint8_t)b.data[i] : (int)a.size - (int)b.size;
}

/* Writing */

struct segment_writer {
    connection *c;
    segment segment;
    error outcome;

    buffer page;
    uint64_t page_number, page_story;
    word_copy page_word, last_word; /* The page's first and last. */

    word_copy word;
    char *run;
    size_t run_size, run_capacity;
    uint64_t last_story;
};

segment_writer *segment_writer_new(connection *c, uint64_t generation, const segment *shape)
{
    segment_writer *w = NEW(segment_writer, 1);
    w->c = c;
    w->segment = *shape;
    w->outcome.code =
        CHANGE(c, &w->outcome, "INSERT INTO segments VALUES (NULL, ?, ?, ?, ?, ?, ?)", sql_count(generation),
               sql_count(shape->first_story), sql_count(shape->last_story), sql_count(shape->tokens),
               sql_number(shape->times.first_s), sql_number(shape->times.last_s));
    w->segment.id = (uint64_t)sqlite3_last_insert_rowid(c->db);
    return w;
}

static void close_run(segment_writer *w)
{
    if (w->run_size == 0)
        return;
    size_t shared = 0;
    while (shared < MIN(w->word.size, w->last_word.size) && w->word.text[shared] == w->last_word.text[shared])
        shared++;
    char head[2 + TOKEN_BYTES_MAX + VARINT_BYTES_MAX] = {(char)shared, (char)(w->word.size - shared)};
    memcpy(head + 2, w->word.text + shared, w->word.size - shared);
    char *end = varint_write(head + 2 + w->word.size - shared, w->run_size);
    buffer_append(&w->page, head, (size_t)(end - head));
    buffer_append(&w->page, w->run, w->run_size);
    w->last_word = w->word;
    w->run_size = 0;
}

static status store_page(const segment_writer *w, error *err)
{
    TRY(CHANGE(w->c, err, "INSERT INTO pages VALUES (?, ?)", page_id(w->segment.id, w->page_number),
               sql_blob(buffer_span(&w->page))));
    return CHANGE(w->c, err, "INSERT INTO page_keys VALUES (?, ?, ?, ?)", sql_count(w->segment.id),
                  sql_blob(word_span(&w->page_word)), sql_count(w->page_story), sql_count(w->page_number));
}

static void close_page(segment_writer *w)
{
    close_run(w);
    if (w->page.size == 0)
        return;
    if (w->outcome.code == OK)
        w->outcome.code = store_page(w, &w->outcome);
    w->page_number++;
    w->last_word.size = 0;
    buffer_truncate(&w->page, 0);
}

void segment_writer_begin_word(segment_writer *w, span word)
{
    close_run(w);
    w->word.size = word.size;
    memcpy(w->word.text, word.data, word.size);
}

void segment_writer_add(segment_writer *w, uint64_t story, span positions)
{
    size_t size = VARINT_BYTES_MAX + positions.size;
    if (w->page.size + RUN_HEAD_BYTES + w->word.size + w->run_size + size > PAGE_BYTES)
        close_page(w);
    if (w->run_size == 0) {
        w->last_story = w->segment.first_story;
        if (w->page.size == 0) {
            w->page_word = w->word;
            w->page_story = story;
        }
    }
    RESERVE(w->run, w->run_capacity, w->run_size + size);
    char *at = varint_write(w->run + w->run_size, story - w->last_story);
    memcpy(at, positions.data, positions.size);
    w->run_size = (size_t)(at - w->run) + positions.size;
    w->last_story = story;
}

status segment_writer_finish(segment_writer *w, error *err)
{
    close_page(w);
    status st = error_pass_on(&w->outcome, err);
    buffer_free(&w->page);
    free(w->run);
    free(w);
    return st;
}

/* Reading */

void segment_cursor_free(segment_cursor *s)
{
    buffer_free(&s->bytes);
}

static status turn_page(segment_cursor *s, error *err)
{
    buffer_truncate(&s->bytes, 0);
    TRY(SELECT(s->c, err, sql_take_bytes, &s->bytes, "SELECT data FROM pages WHERE id = ?",
               page_id(s->segment.id, s->next_page)));
    s->next_page++;
    s->page = source_of(buffer_span(&s->bytes));
    s->word.size = 0;
    s->has_ended = s->bytes.size == 0;
    return OK;
}

static void open_run(segment_cursor *s)
{
    uint64_t shared = get_varint(&s->page);
    span rest = get_view(&s->page, get_varint(&s->page));
    s->run = source_of(get_view(&s->page, get_varint(&s->page)));
    s->story = s->segment.first_story;
    if (!source_require(&s->page, shared <= s->word.size && rest.size > 0 &&
                                      shared + rest.size <= TOKEN_BYTES_MAX && s->run.left_bytes > 0))
        return;
    memcpy(s->word.text + shared, rest.data, rest.size);
    s->word.size = shared + rest.size;
}

static void take_posting(segment_cursor *s)
{
    s->story += get_varint(&s->run);
    s->positions = positions_take(&s->run);
}

static status check_cursor(const segment_cursor *s, error *err)
{
    bool is_sound = !s->page.failed && !s->run.failed && s->story <= s->segment.last_story;
    return is_sound ? OK : connection_damaged(s->c, "a page of the index", err);
}

status segment_cursor_next(segment_cursor *s, error *err)
{
    if (s->run.left_bytes == 0) {
        if (s->page.left_bytes == 0)
            TRY(turn_page(s, err));
        if (s->has_ended)
            return OK;
        open_run(s);
    }
    take_posting(s);
    return check_cursor(s, err);
}

/* Passes over the pages that lie wholly before the posting. */
static status skip_pages(segment_cursor *s, span word, uint64_t story, error *err)
{
    int64_t page = 0;
    TRY(SELECT(s->c, err, sql_take_numbers, &page,
               "SELECT page FROM page_keys WHERE segment = ? AND (word, story) < (?, ?)"
               " ORDER BY word DESC, story DESC, page DESC LIMIT 1",
               sql_count(s->segment.id), sql_blob(word), sql_count(story)));
    s->next_page = MAX(s->next_page, (uint64_t)page);
    return OK;
}

status segment_cursor_seek(segment_cursor *s, span word, uint64_t story, error *err)
{
    while (!s->has_ended) {
        int order = s->next_page == 0 ? -1 : word_compare(word_span(&s->word), word);
        while (order == 0 && s->story < story && s->run.left_bytes > 0 && !s->run.failed)
            take_posting(s);
        TRY(check_cursor(s, err));
        if (order > 0 || (order == 0 && s->story >= story))
            break;
        s->run.left_bytes = 0;
        if (s->page.left_bytes == 0)
            TRY(skip_pages(s, word, story, err));
        TRY(segment_cursor_next(s, err));
    }
    return OK;
}
