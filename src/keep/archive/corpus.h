/* Reads the archive: where a word or phrase is used, and the sentences and stories behind those uses. It
 * works while an engine writes, and every count is exact. One thread at a time for each handle.
 *
 * Stories have two numbers. An *id* names a document for ever. A *number* is its turn in the order of
 * learning, from 1, and holds for one *generation*: a replay starts the next. */
#pragma once

#include "base/document.h"
#include "input/text/tokenized_text.h"

enum { QUERY_WORDS_MAX = 8 };

typedef struct corpus corpus;

/* ERR_NOT_FOUND if no text was learned in the folder. On failure *out is NULL. */
status corpus_open(const char *dir, corpus **out, error *err);
/* A handle for another thread, which shows what `c` shows now. Close it before the indexer next flushes. */
status corpus_clone(const corpus *c, corpus **out, error *err);
void corpus_close(corpus *c); /* NULL is fine. */

/* Calls between these two see one state of the archive, that of the last finished generation. Keep them
 * short: the log of changes cannot shrink meanwhile. The learner's own handle needs neither. */
status corpus_begin(corpus *c, error *err);
void corpus_end(corpus *c);
uint64_t corpus_generation(const corpus *c);

typedef struct {
    uint64_t number, id;
    int64_t time_s;  /* Or TIME_NONE. */
    uint32_t source; /* See corpus_sources. 0 is no source. */
    uint32_t tokens; /* All of them, furniture included. */
    bool is_repeat;  /* It is a copy of an earlier story, so it was not learned from. */
} story_info;

/* Start from ALL_STORIES. */
typedef struct {
    time_range within;       /* Undated stories pass only if it starts at TIME_NONE and ends at TIME_MAX. */
    const uint32_t *sources; /* Rising. NULL lets every source pass. */
    size_t source_count;
    uint64_t after, through; /* after < number <= through. Narrowing these is what makes a search cheap. */
    bool with_repeats;
} story_filter;

#define ALL_STORIES ((story_filter){.within = {TIME_NONE, TIME_MAX}, .through = UINT64_MAX})

/* By its time, its source and whether it is a repeat. One whose id is 0 never does. */
bool story_passes(const story_filter *filter, const story_info *story);
/* The documents of these dates and sources, also those that are thinned or not yet learned. */
status corpus_count_documents(corpus *c, const story_filter *filter, uint64_t *count, error *err);

/* In each callback, a failure ends the walk and is passed on. A callback may call corpus_cite, corpus_read
 * and corpus_outlets, but may not start another walk. */
typedef status story_fn(void *context, const story_info *story, error *err);
/* The stories that pass the filter, by number. */
status corpus_scan(corpus *c, const story_filter *filter, story_fn *take, void *context, error *err);

/* `positions` rise, and say where each match starts. They mean something only to corpus_cite. */
typedef status matches_fn(void *context, const story_info *story, const uint32_t *positions, size_t count,
                          error *err);
/* The stories that pass the filter and use the term, by number. `term` is a spelling as tokenizer_normalise
 * gives it. Its words must follow each other within a sentence; '_' and '-' both part them, and a final '*'
 * makes the last a prefix. More than QUERY_WORDS_MAX words is ERR_TOO_LARGE. */
status corpus_find(corpus *c, span term, const story_filter *filter, matches_fn *take, void *context,
                   error *err);

/* Each term's uses in the stories that pass the filter. For many words it is much quicker than corpus_find.
 * On entry, `uses` has for each a limit, past which its count may stop short. */
status corpus_count(corpus *c, const span *terms, size_t count, const story_filter *filter, uint64_t *uses,
                    error *err);

/* One use of a term. */
typedef struct {
    story_info story;
    uint32_t position;
} occurrence;

/* A sentence, and the match in it. All is borrowed until the handle next cites, or reads
 * another story. */
typedef struct {
    int64_t time_s;                    /* The story's. */
    span text;                         /* The sentence as typed, */
    uint32_t text_at;                  /* and where it starts in the story's title or text. */
    uint8_t flags;                     /* SENTENCE_ flags. */
    const tokenized_text *words;       /* Of `text` alone, with offsets into it. */
    uint32_t first_token, token_count; /* The match. */
    uint32_t typed_at, typed_size;     /* The match, in bytes of `text`. */
} citation;

/* Reads a use that corpus_find gave for the term. It is quickest in order of story number. */
status corpus_cite(corpus *c, span term, const occurrence *use, citation *out, error *err);
/* The whole document, borrowed as a citation is. ERR_NOT_FOUND if the archive does not have it. */
status corpus_read(corpus *c, uint64_t id, document *out, error *err);
/* The other sources that carried the story: writes up to `capacity`, rising, and counts them all. */
status corpus_outlets(corpus *c, const story_info *story, uint32_t *sources, size_t capacity, size_t *count,
                      error *err);

typedef status source_fn(void *context, uint32_t number, span name, error *err);
/* Every source that has a name. Names that differ only in case are one source, spelled as it first came. */
status corpus_sources(corpus *c, source_fn *take, void *context, error *err);
/* Without regard to case. ERR_NOT_FOUND if there is none. */
status corpus_find_source(corpus *c, span name, uint32_t *number, error *err);
/* Replaces the buffer's contents. Source 0 has an empty name. */
status corpus_source_name(corpus *c, uint32_t number, buffer *name, error *err);
