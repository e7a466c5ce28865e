#include "query/selection.h"

#include "base/memory.h"
#include "base/record.h"
#include "query/words.h"

token_run window_left(window reach, const citation *cited)
{
    const token *match = cited->words->tokens + cited->first_token;
    return (token_run){match - MIN(reach.left, cited->first_token), match};
}

token_run window_right(window reach, const citation *cited)
{
    uint32_t after = cited->first_token + cited->token_count;
    const token *first = cited->words->tokens + after;
    return (token_run){first, first + MIN(reach.right, cited->words->token_count - after)};
}

void selection_read(params *p, selection *out)
{
    *out = (selection){.typed = params_required_text(p, "query", PARAM_WORD_BYTES_MAX)};
    filter_read(p, &out->filter);
    out->sense_id = params_text(p, "sense", PARAM_WORD_BYTES_MAX);
    out->reach.left = (uint32_t)params_integer(p, "left", WINDOW_USUAL, 0, WINDOW_MAX);
    out->reach.right = (uint32_t)params_integer(p, "right", WINDOW_USUAL, 0, WINDOW_MAX);
}

status selection_resolve(query *q, selection *s, json_object *result, error *err)
{
    TRY(words_spell(q, s->typed, true, &s->term, err));
    record_set_text(result, "query", s->typed);
    return filter_resolve(q, &s->filter, result, err);
}

void selection_free(selection *s)
{
    filter_free(&s->filter);
    buffer_free(&s->term);
}

typedef struct {
    query *q;
    const selection *chosen;
    bool with_sentences;
    uses_fn *take;
    void *user;
} walk;

static status take_story(void *user, const story_info *story, const uint32_t *positions, size_t count,
                         error *err)
{
    const walk *w = user;
    TRY(session_proceed(w->q, err));
    if (!w->with_sentences)
        return w->take(w->user, story, positions, count, NULL, err);
    for (const uint32_t *at = positions; at < positions + count; at++) {
        citation cited;
        TRY(corpus_cite(w->q->corpus, buffer_span(&w->chosen->term), &(occurrence){*story, *at}, &cited,
                        err));
        TRY(w->take(w->user, story, at, 1, &cited, err));
    }
    return OK;
}

status selection_walk(query *q, const selection *s, bool with_sentences, uses_fn *take, void *user,
                      error *err)
{
    walk w = {q, s, with_sentences, take, user};
    return corpus_find(q->corpus, buffer_span(&s->term), &s->filter.stories, take_story, &w, err);
}
