#include "serve/query/selection.h"

#include "base/memory.h"
#include "base/record.h"
#include "base/scan.h"
#include "meaning/senses/sense_id.h"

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

static bool is_prefix(const selection *s)
{
    return span_ends(buffer_span(&s->term), "*");
}

static status resolve_sense(query *q, selection *s, json_object *result, error *err)
{
    if (is_prefix(s))
        return fail(err, ERR_USAGE, "a sense is of one word or phrase, so it does not go with a *");
    TRY(query_check(q, err));
    TRY(profile_read(q, buffer_span(&s->term), result, &s->senses, err));
    s->sense = SENSE_NONE;
    if (!span_is(s->sense_id, "none"))
        TRY(profile_find_sense(q, &s->senses, s->sense_id, result, &s->sense, err));
    record_set_text(result, "sense",
                    s->sense == SENSE_NONE ? span_of("none") : profile_sense_id(&s->senses, s->sense));
    return OK;
}

status selection_resolve(query *q, selection *s, json_object *result, error *err)
{
    sense_id id;
    bool is_id = !s->sense_id.size && !span_count(s->typed, ' ') && sense_id_parse(s->typed, &id);
    if (is_id) {
        s->sense_id = s->typed;
        s->typed = id.word;
    }
    TRY(words_spell(q, s->typed, true, &s->term, err));
    record_set_text(result, "query", s->typed);
    TRY(filter_resolve(q, &s->filter, result, err));
    return s->sense_id.size ? resolve_sense(q, s, result, err) : OK;
}

status selection_find_senses(query *q, selection *s, error *err)
{
    if (s->senses.tagger || is_prefix(s))
        return OK;
    json_object *unused = json_object_new_object();
    status st = query_check(q, err);
    if (st == OK)
        st = profile_read(q, buffer_span(&s->term), unused, &s->senses, err);
    json_object_put(unused);
    return st == ERR_NOT_FOUND ? OK : st;
}

void selection_add_sense(const selection *s, const citation *cited, json_object *record)
{
    int index = s->senses.tagger ? profile_tag(&s->senses, cited) : SENSE_NONE;
    record_set_text(record, "sense", profile_sense_id(&s->senses, index));
    profile_add_label(&s->senses, index, record);
}

void selection_free(selection *s)
{
    profile_free(&s->senses);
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
        if (!w->chosen->sense_id.size || profile_tag(&w->chosen->senses, &cited) == w->chosen->sense)
            TRY(w->take(w->user, story, at, 1, &cited, err));
    }
    return OK;
}

status selection_walk(query *q, const selection *s, bool with_sentences, uses_fn *take, void *user,
                      error *err)
{
    walk w = {q, s, with_sentences || s->sense_id.size, take, user};
    return corpus_find(q->corpus, buffer_span(&s->term), &s->filter.stories, take_story, &w, err);
}
