/* A whole story by its id, with the places where it uses a word or phrase. */
#include "base/memory.h"
#include "base/record.h"
#include "base/scan.h"
#include "base/utf8.h"
#include "serve/query/citation.h"
#include "serve/query/words.h"

enum { PAGE_CHARACTERS = 500000, MATCHES_MAX = 10000, ID_BYTES_MAX = 64 };

typedef struct {
    query *q;
    uint64_t id;
    span term;
    size_t from, to;      /* The page, in bytes of the text. */
    size_t at, character; /* The last match in the text, in bytes, and in code points of the page. */
    json_object *matches;
} marker;

static void add_match(marker *m, const document *story, const citation *cited)
{
    bool in_title = cited->flags & SENTENCE_TITLE;
    span whole = in_title ? story->title : story->text;
    span typed = {cited->text.data + cited->typed_at, cited->typed_size};
    size_t at = (size_t)cited->text_at + cited->typed_at;
    if (!in_title && (at < m->at || at + typed.size > m->to))
        return;
    if (!in_title) {
        m->character += utf8_length(span_after(span_before(whole, at), m->at));
        m->at = at;
    }
    size_t start = in_title ? utf8_length(span_before(whole, at)) : m->character;
    json_object *match = record_append(m->matches);
    record_set_text(match, "in", span_of(in_title ? "title" : "text"));
    record_set_integer(match, "start", (int64_t)start);
    record_set_integer(match, "end", (int64_t)(start + utf8_length(typed)));
}

static status take_story(void *user, const story_info *story, const uint32_t *positions, size_t count,
                         error *err)
{
    marker *m = user;
    for (size_t i = 0; story->id == m->id && i < count && json_object_array_length(m->matches) < MATCHES_MAX;
         i++) {
        citation cited;
        TRY(corpus_cite(m->q->corpus, m->term, &(occurrence){*story, positions[i]}, &cited, err));
        document whole;
        TRY(corpus_read(m->q->corpus, story->id, &whole, err));
        add_match(m, &whole, &cited);
    }
    return OK;
}

static status add_matches(marker *m, span typed, int64_t time_s, error *err)
{
    story_filter then = ALL_STORIES;
    then.with_repeats = true;
    if (time_s != TIME_NONE)
        then.within = (time_range){time_s, time_s};
    buffer term = {0};
    status st = words_spell(m->q, typed, true, &term, err);
    m->term = buffer_span(&term);
    m->at = m->from;
    if (st == OK)
        st = corpus_find(m->q->corpus, m->term, &then, take_story, m, err);
    buffer_free(&term);
    return st;
}

status query_story(query *q, params *p, json_object *result, error *err)
{
    span id = params_required_text(p, "id", ID_BYTES_MAX),
         typed = params_text(p, "query", PARAM_WORD_BYTES_MAX);
    int64_t offset = params_integer(p, "offset", 0, 0, DOCUMENT_TEXT_BYTES_MAX);
    TRY(session_begin_archive(q, p, result, err));
    marker m = {.q = q};
    document story;
    if (!story_id_parse(id, &m.id))
        return fail(err, ERR_USAGE,
                    "\"%s\" is no story's id; `search` gives one as `story`, in 16 hexadecimal digits",
                    id.data);
    TRY(corpus_read(q->corpus, m.id, &story, err));

    m.from = utf8_offset(story.text, (size_t)offset);
    m.to = m.from + utf8_offset(span_after(story.text, m.from), PAGE_CHARACTERS);
    story_id_set(result, "story", m.id);
    record_set_text(result, "id", story.id);
    record_set_time(result, "time", story.time_s);
    record_set_text(result, "source", story.source);
    record_set_text(result, "url", story.url);
    record_set_text(result, "title", story.title);
    record_set_text(result, "text", span_after(span_before(story.text, m.to), m.from));
    json_object_object_add(result, "next",
                           m.to < story.text.size ? json_object_new_int64(offset + PAGE_CHARACTERS) : NULL);
    m.matches = record_add_list(result, "matches");
    return typed.size ? add_matches(&m, typed, story.time_s, err) : OK;
}
