#include "serve/query/words.h"

#include "base/memory.h"
#include "base/record.h"
#include "base/scan.h"
#include "meaning/senses/neighbours.h"
#include "serve/query/citation.h"
#include "serve/query/suggester.h"

#include <math.h>

enum { RARE_USES_MAX = 50, COMPLETIONS_MAX = 100, SIMILAR_MAX = 1000 };

static status fail_unknown(const lexicon *lex, const char *wanted, const char *fault, json_object *result,
                           error *err)
{
    suggester near = suggester_for(span_of(wanted), SUGGEST_NEAR);
    for (uint32_t term = 0; lex && term < lex->term_count; term++)
        suggester_offer(&near, lexicon_spelling(lex, term), lex->counts[term]);
    return suggester_fail(&near, result, err, "\"%s\" %s", wanted, fault);
}

status words_spell(query *q, span typed, bool may_be_prefix, buffer *term, error *err)
{
    typed = span_trim(typed);
    size_t star = span_find_byte(typed, '*');
    if (star < typed.size && !may_be_prefix)
        return fail(err, ERR_USAGE, "\"%.*s\" has a *, which only search, frequency and collocates take",
                    SPAN_ARGS(typed));
    if (star + 1 < typed.size || (star > 0 && star < typed.size && is_blank(typed.data[star - 1])))
        return fail(err, ERR_USAGE,
                    "a * can only end the last word, as in vaccin*, and \"%.*s\" has one elsewhere",
                    SPAN_ARGS(typed));
    uint32_t count = tokenizer_normalise(q->tokenizer, span_before(typed, star), term);
    if (!count)
        return fail(err, ERR_NOT_FOUND, "there is no word in \"%.*s\"", SPAN_ARGS(typed));
    if (count > QUERY_WORDS_MAX)
        return fail(err, ERR_TOO_LARGE, "the phrase has %u words; the limit is %d", count, QUERY_WORDS_MAX);
    buffer_append(term, "*", star < typed.size);
    return OK;
}

status words_resolve(query *q, span typed, json_object *result, asked_term *out, error *err)
{
    *out = (asked_term){.number = lexicon_find(q->lex, typed)};
    if (out->number != TERM_NONE)
        buffer_append(&out->spelling, typed.data, typed.size);
    else
        TRY(words_spell(q, typed, false, &out->spelling, err));
    span term = buffer_span(&out->spelling);
    out->number = lexicon_find(q->lex, term);
    record_set_text(result, "word", term);
    if (out->number != TERM_NONE) {
        lexicon_unit_vector(q->lex, out->number, out->vector);
        return OK;
    }

    TRY(session_open_archive(q, err));
    if (q->corpus)
        TRY(use_sample_draw(q->corpus, term, &ALL_STORIES, INDUCTION_USES, 0, &out->sample, err));
    if (!out->sample.count)
        return fail_unknown(q->lex, term.data, q->corpus ? "is in no story" : "is not in the vocabulary",
                            result, err);
    out->too_rare = out->sample.totals.stories < INDUCTION_STORIES_MIN;
    if (out->too_rare)
        return OK;
    if (!q->induction)
        q->induction = alacarte_new(q->lex);
    return induce_vector(q->corpus, term, &out->sample, q->lex, q->induction, out->vector, err);
}

status words_add_rare_uses(query *q, const asked_term *t, json_object *result, error *err)
{
    uint64_t stories = t->sample.totals.stories;
    char *note = memory_printf("Only %llu %s this, not counting repeats. It takes %d to tell what it means.",
                               (unsigned long long)stories, stories == 1 ? "story uses" : "stories use",
                               INDUCTION_STORIES_MIN);
    record_set_text(result, "note", span_of(note));
    free(note);
    json_object *list = record_add_list(result, "examples");
    for (size_t i = 0; i < MIN(t->sample.count, RARE_USES_MAX); i++)
        TRY(citation_add(q->corpus, buffer_span(&t->spelling), &t->sample.items[i].use, record_append(list),
                         err));
    return OK;
}

void asked_term_free(asked_term *t)
{
    buffer_free(&t->spelling);
    use_sample_free(&t->sample);
}

status words_find(query *q, span typed, json_object *result, uint32_t *term, error *err)
{
    buffer wanted = {0};
    status st = OK;
    /* What an answer printed can always be asked for, even where the tokenizer would cut it differently. */
    *term = lexicon_find(q->lex, typed);
    if (*term == TERM_NONE && !tokenizer_normalise(q->tokenizer, typed, &wanted))
        st = fail(err, ERR_NOT_FOUND, "there is no word in \"%.*s\"", SPAN_ARGS(typed));
    else if (*term == TERM_NONE && (*term = lexicon_find(q->lex, buffer_span(&wanted))) == TERM_NONE)
        st = fail_unknown(q->lex, wanted.data, "is not in the vocabulary", result, err);
    else
        record_set_text(result, "word", lexicon_spelling(q->lex, *term));
    buffer_free(&wanted);
    return st;
}

status query_complete(query *q, params *p, json_object *result, error *err)
{
    span typed = params_text(p, "prefix", PARAM_WORD_BYTES_MAX);
    ranked found[COMPLETIONS_MAX];
    ranking best = {found, (size_t)params_integer(p, "limit", 10, 1, COMPLETIONS_MAX), 0};
    TRY(session_begin(q, p, result, err));

    buffer prefix = {0};
    if (tokenizer_normalise(q->tokenizer, typed, &prefix) && strchr(" _-", typed.data[typed.size - 1]))
        buffer_append(&prefix, "_", 1);
    for (uint32_t term = 0; term < q->lex->term_count; term++) {
        span word = lexicon_spelling(q->lex, term);
        if (word.size >= prefix.size && memcmp(word.data, prefix.data, prefix.size) == 0)
            ranking_offer(&best, term, word.size == prefix.size ? INFINITY : q->lex->counts[term]);
    }
    buffer_free(&prefix);
    session_add_ranked_words(q, result, found, best.count);
    return OK;
}

static void add_similar(const query *q, const asked_term *asked, size_t limit, json_object *list)
{
    ranked found[SIMILAR_MAX];
    ranking best = {found, limit, 0};
    neighbours_of_vector(q->lex, asked->vector, asked->number, &best);
    for (size_t i = 0; i < best.count; i++) {
        json_object *near = record_append(list);
        record_set_text(near, "word", lexicon_spelling(q->lex, found[i].id));
        record_set_number(near, "similarity", found[i].score);
    }
}

status query_similar(query *q, params *p, json_object *result, error *err)
{
    span typed = params_required_text(p, "word", PARAM_WORD_BYTES_MAX);
    size_t limit = (size_t)params_integer(p, "limit", 15, 1, SIMILAR_MAX);
    TRY(session_begin(q, p, result, err));
    asked_term asked;
    status st = words_resolve(q, typed, result, &asked, err);
    if (st == OK) {
        json_object *list = record_add_list(result, "similar");
        record_set_flag(result, "induced", asked.number == TERM_NONE);
        if (asked.too_rare)
            st = words_add_rare_uses(q, &asked, result, err);
        else
            add_similar(q, &asked, limit, list);
    }
    asked_term_free(&asked);
    return st;
}
