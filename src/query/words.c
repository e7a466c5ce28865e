#include "query/words.h"

#include "base/memory.h"
#include "base/record.h"
#include "base/scan.h"
#include "senses/neighbours.h"

#include <math.h>
#include <unicode/utf8.h>

enum { SUGGESTIONS_MAX = 5, LETTERS_MAX = 48, COMPLETIONS_MAX = 100, SIMILAR_MAX = 1000 };

typedef struct {
    UChar32 letters[LETTERS_MAX];
    int count;
} spelling;

static spelling spelling_of(span text)
{
    spelling out = {.count = 0};
    for (size_t at = 0; at < text.size && out.count < LETTERS_MAX; out.count++)
        U8_NEXT((const uint8_t *)text.data, at, text.size, out.letters[out.count]);
    return out;
}

/* Letters added, dropped, changed or swapped with the next. Gives up at more than `limit`. */
static int edits_between(const spelling *a, const spelling *b, int limit)
{
    int table[LETTERS_MAX + 1][LETTERS_MAX + 1], fewest = abs(a->count - b->count);
    for (int i = 0; i <= a->count && fewest <= limit; i++) {
        fewest = table[i][0] = i;
        for (int j = 1; j <= b->count; j++) {
            int edits = table[i][j - 1] + 1;
            if (i > 0)
                edits = MIN(MIN(edits, table[i - 1][j] + 1),
                            table[i - 1][j - 1] + (a->letters[i - 1] != b->letters[j - 1]));
            if (i > 1 && j > 1 && a->letters[i - 1] == b->letters[j - 2] &&
                a->letters[i - 2] == b->letters[j - 1])
                edits = MIN(edits, table[i - 2][j - 2] + 1);
            table[i][j] = edits;
            fewest = MIN(fewest, edits);
        }
        if (i == a->count)
            return table[i][b->count];
    }
    return limit + 1;
}

static bool is_word_of(span word, span phrase)
{
    while (phrase.size)
        if (span_equal(word, span_split(&phrase, '_')))
            return true;
    return false;
}

/* The fewest edits first, and of those the most frequent. A phrase's own words come last. */
static void suggest(const lexicon *lex, const char *wanted, ranking *best)
{
    spelling typed = spelling_of(span_of(wanted));
    int limit = typed.count < 2 ? 0 : typed.count < 5 ? 1 : 2;
    for (uint32_t term = 0; term < lex->term_count; term++) {
        spelling other = spelling_of(lexicon_spelling(lex, term));
        int edits = edits_between(&typed, &other, limit);
        if (edits <= limit || is_word_of(lexicon_spelling(lex, term), span_of(wanted)))
            ranking_offer(best, term, log1pf(lex->counts[term]) - 100.0f * (float)MIN(edits, limit + 1));
    }
}

static status fail_unknown(const lexicon *lex, const char *wanted, json_object *result, error *err)
{
    ranked near[SUGGESTIONS_MAX];
    ranking best = {near, SUGGESTIONS_MAX, 0};
    suggest(lex, wanted, &best);
    json_object *list = record_add_list(result, "suggestions");
    buffer words = {0};
    for (size_t i = 0; i < best.count; i++) {
        span word = lexicon_spelling(lex, near[i].id);
        json_object_array_add(list, record_new_text(word));
        buffer_printf(&words, "%s%.*s", i == 0 ? "" : i + 1 < best.count ? ", " : " or ", SPAN_ARGS(word));
    }
    if (best.count)
        error_set(err, ERR_NOT_FOUND, "\"%s\" is not in the vocabulary; did you mean %s?", wanted,
                  words.data);
    else
        error_set(err, ERR_NOT_FOUND,
                  "\"%s\" is not in the vocabulary; a word enters once it is used often enough", wanted);
    buffer_free(&words);
    return ERR_NOT_FOUND;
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
        st = fail_unknown(q->lex, wanted.data, result, err);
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

status query_similar(query *q, params *p, json_object *result, error *err)
{
    span typed = params_required_text(p, "word", PARAM_WORD_BYTES_MAX);
    ranked found[SIMILAR_MAX];
    ranking best = {found, (size_t)params_integer(p, "limit", 15, 1, SIMILAR_MAX), 0};
    uint32_t term;
    TRY(session_begin(q, p, result, err));
    TRY(words_find(q, typed, result, &term, err));
    neighbours_of_term(q->lex, term, &best);
    json_object *list = record_add_list(result, "similar");
    for (size_t i = 0; i < best.count; i++) {
        json_object *near = record_append(list);
        record_set_text(near, "word", lexicon_spelling(q->lex, found[i].id));
        record_set_number(near, "similarity", found[i].score);
    }
    return OK;
}
