/* A segment of the inverted index: for a range of stories, every word in order of spelling, and for each word
 * its postings in order of story. It is written once, in pages, with a key for each page to seek by. A story
 * that was indexed in parts may have several postings for a word, and may go on in the next segment. */
#pragma once

#include "base/calendar.h"
#include "input/text/tokenized_text.h"
#include "keep/archive/positions.h"
#include "keep/archive/schema.h"

typedef struct {
    uint64_t id, first_story, last_story, tokens;
    time_range times; /* Holds the dates of all its stories. TIME_NONE is the earliest. */
} segment;

static inline time_range time_range_join(time_range a, time_range b)
{
    return (time_range){MIN(a.first_s, b.first_s), MAX(a.last_s, b.last_s)};
}

/* Start from {0}. */
typedef struct {
    segment *items;
    size_t count, capacity;
} segment_list;

/* Refills the list, in order of story. */
status segments_read(connection *c, uint64_t generation, segment_list *out, error *err);
/* For a story whose date has been mended. */
status segments_widen(connection *c, uint64_t generation, uint64_t story, int64_t time_s, error *err);
status segment_remove(connection *c, uint64_t id, error *err);

typedef struct {
    char text[TOKEN_BYTES_MAX];
    size_t size;
} word_copy;

static inline span word_span(const word_copy *word)
{
    return (span){word->text, word->size};
}

/* The order of a segment's words, as memcmp gives it. */
int word_compare(span a, span b);

typedef struct segment_writer segment_writer;

/* `shape` gives all but the id. Adding cannot fail: the writer keeps its first failure for the end. */
segment_writer *segment_writer_new(connection *c, uint64_t generation, const segment *shape);
void segment_writer_begin_word(segment_writer *w, span word);
void segment_writer_add(segment_writer *w, uint64_t story, span positions);
/* Frees the writer. */
status segment_writer_finish(segment_writer *w, error *err);

/* Goes forward through a segment's postings. Start it as (segment_cursor){.c = c, .segment = s}, and seek. */
typedef struct {
    connection *c;
    segment segment;

    /* The posting at which it stands, unless it has ended. */
    bool has_ended;
    word_copy word;
    uint64_t story;
    span positions;

    buffer bytes;
    uint64_t next_page;
    source page, run;
} segment_cursor;

void segment_cursor_free(segment_cursor *s);
/* Goes to the first posting at or after this word and story. */
status segment_cursor_seek(segment_cursor *s, span word, uint64_t story, error *err);
status segment_cursor_next(segment_cursor *s, error *err);

static inline bool segment_cursor_is_at(const segment_cursor *s, span word)
{
    return !s->has_ended && span_equal(word_span(&s->word), word);
}
