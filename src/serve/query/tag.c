/* The query `tag`: the sense of one use in a text, or of every ambiguous word in it. */
#include "base/memory.h"
#include "base/record.h"
#include "base/utf8.h"
#include "meaning/senses/ambiguity.h"
#include "serve/query/profile.h"

#include <unicode/utf8.h>

enum { TEXT_BYTES_MAX = 1 << 20 };
/* For a whole text: the words whose senses are found on demand, and the uses that are listed. */
enum { INDUCED_WORDS_MAX = 100, USES_MAX = 10000 };
static const float GRAMMAR_WEIGHT = 0.1f; /* A word that weighs less in a context is a function word. */

/* Turns byte offsets into code points. It is quickest for offsets that rise. */
typedef struct {
    span text;
    size_t bytes, letters;
} offset_converter;

static int64_t ruler_measure(offset_converter *r, size_t bytes)
{
    if (bytes < r->bytes)
        r->bytes = r->letters = 0;
    r->letters += utf8_length((span){r->text.data + r->bytes, bytes - r->bytes});
    r->bytes = bytes;
    return (int64_t)r->letters;
}

static void add_place(offset_converter *r, const tokenized_text *words, token_range use, json_object *record)
{
    const token *first = &words->tokens[use.first], *last = first + use.count - 1;
    record_set_integer(record, "start", ruler_measure(r, first->typed_at));
    record_set_integer(record, "end", ruler_measure(r, last->typed_at + last->typed_size));
}

static tagging add_tag(const query *q, const profile *p, const tokenized_text *words, token_range use,
                       json_object *record)
{
    use_context around = context_at(q->lex, words, use);
    tagging tag = tagger_tag(p->tagger, &around);
    record_set_text(record, "sense", profile_sense_id(p, tag.index));
    record_set_number(record, "confidence", tag.confidence);
    profile_add_label(p, tag.index, record);
    return tag;
}

static status locate_at(const tokenized_text *words, span text, span term, int64_t start, token_range *out,
                        error *err)
{
    size_t at = 0;
    for (int64_t left = start; left > 0 && at < text.size; left--)
        U8_FWD_1((const uint8_t *)text.data, at, text.size);
    for (uint32_t i = 0; i < words->token_count && words->tokens[i].typed_at <= at; i++)
        if (at < words->tokens[i].typed_at + words->tokens[i].typed_size)
            *out = context_locate_at(words, term, i);
    return out->count ? OK
                      : fail(err, ERR_USAGE,
                             "the text does not have \"%.*s\" at %lld; \"start\" counts characters from 0",
                             SPAN_ARGS(term), (long long)start);
}

static status tag_use(query *q, const profile *p, span text, int64_t start, json_object *result, error *err)
{
    const tokenized_text *words = &q->reading;
    tokenizer_read(q->tokenizer, (span){0}, text, &q->reading);
    token_range use = start < 0 ? context_locate(words, p->word, 0) : (token_range){0, 0};
    if (start >= 0)
        TRY(locate_at(words, text, p->word, start, &use, err));
    tagging tag = add_tag(q, p, words, use, result);
    json_object *chances = json_object_new_object();
    json_object_object_add(result, "chances", chances);
    for (int k = 0; k < (int)p->count; k++)
        record_set_number(chances, profile_sense_id(p, k).data, tag.chances[k]);
    record_set_flag(result, "found", use.count > 0);
    json_object_object_add(result, "start", NULL);
    json_object_object_add(result, "end", NULL);
    if (use.count)
        add_place(&(offset_converter){.text = text}, words, use, result);
    return p->rare ? words_add_rare_uses(q, p->rare, result, err) : OK;
}

typedef struct {
    query *q;
    tokenized_text words;
    uint32_t *terms;    /* For each token. */
    json_object **tags; /* For each token, its record or NULL. */
    ranked *candidates; /* The distinct terms, those that are likeliest to be ambiguous first. */
    size_t candidate_count, use_count, skipped;
} article;

/* A word that the inventory has costs little, and so scores over 1 and is always tagged. */
static status list_candidates(article *a, error *err)
{
    const lexicon *lex = a->q->lex;
    bool *seen = NEW(bool, lex->term_count);
    status st = OK;
    for (uint32_t i = 0; st == OK && i < a->words.token_count; i++) {
        uint32_t term = a->terms[i] = lexicon_find_hash(lex, a->words.tokens[i].hash);
        if (term == TERM_NONE || seen[term])
            continue;
        seen[term] = true;
        lexeme_status state;
        st = inventory_get(a->q->inventory, lexicon_spelling(lex, term), &state, NULL, err);
        float ambiguity = MIN(ambiguity_of(lexeme_cache_background(a->q->lexemes), term), 1);
        if (state.revision || (!lex->kinds[term] && context_weight(lex, term) >= GRAMMAR_WEIGHT))
            a->candidates[a->candidate_count++] = (ranked){term, state.revision ? 2 : ambiguity};
    }
    free(seen);
    ranked_sort(a->candidates, a->candidate_count);
    return st;
}

static status tag_word(article *a, uint32_t term, error *err)
{
    profile p;
    json_object *unused = json_object_new_object();
    status st = profile_read(a->q, lexicon_spelling(a->q->lex, term), unused, &p, err);
    bool is_ambiguous = st == OK && (p.count > 1 || p.state.is_pinned);
    for (uint32_t i = 0; is_ambiguous && i < a->words.token_count; i++) {
        if (a->terms[i] != term)
            continue;
        a->tags[i] = json_object_new_object();
        record_set_text(a->tags[i], "word", p.word);
        add_tag(a->q, &p, &a->words, (token_range){i, 1}, a->tags[i]);
        a->use_count++;
    }
    json_object_put(unused);
    profile_free(&p);
    return st;
}

static status tag_words(article *a, error *err)
{
    TRY(list_candidates(a, err));
    for (size_t i = 0, induced = 0; i < a->candidate_count; i++) {
        induced += a->candidates[i].score <= 1;
        TRY(session_proceed(a->q, err));
        if (induced > INDUCED_WORDS_MAX)
            a->skipped++;
        else
            TRY(tag_word(a, a->candidates[i].id, err));
        if (a->use_count > USES_MAX)
            return fail(err, ERR_TOO_LARGE, "the text has over %d uses of ambiguous words; tag it in parts",
                        USES_MAX);
    }
    return OK;
}

static void add_uses(const article *a, span text, json_object *result)
{
    json_object *uses = record_add_list(result, "uses"), *tokens = record_add_list(result, "tokens");
    offset_converter places = {.text = text};
    for (uint32_t i = 0; i < a->words.token_count; i++) {
        const token *t = &a->words.tokens[i];
        json_object *pair = json_object_new_array();
        json_object_array_add(tokens, pair);
        for (size_t side = 0; side < 2; side++) {
            int64_t place = ruler_measure(&places, t->typed_at + side * t->typed_size);
            json_object_array_add(pair, json_object_new_int64(place));
            if (a->tags[i])
                record_set_integer(a->tags[i], side ? "end" : "start", place);
        }
        if (a->tags[i])
            json_object_array_add(uses, a->tags[i]);
    }
}

static status tag_article(query *q, span text, json_object *result, error *err)
{
    TRY(session_open_inventory(q, err));
    article a = {.q = q};
    tokenizer_read(q->tokenizer, (span){0}, text, &a.words);
    uint32_t count = a.words.token_count;
    a.terms = NEW(uint32_t, count);
    a.tags = NEW(json_object *, count);
    a.candidates = NEW(ranked, count);
    status st = tag_words(&a, err);

    add_uses(&a, text, result);
    char *note =
        a.skipped ? memory_printf("The %zu words least likely to be ambiguous were not looked at. Name one "
                                  "as \"word\" to tag it.",
                                  a.skipped)
                  : NULL;
    record_set_text(result, "note", span_of(note));
    free(note);
    free(a.candidates);
    free(a.tags);
    free(a.terms);
    tokenized_text_free(&a.words);
    return st;
}

status query_tag(query *q, params *p, json_object *result, error *err)
{
    span typed = params_text(p, "word", PARAM_WORD_BYTES_MAX);
    span text = params_required_text(p, "text", TEXT_BYTES_MAX);
    int64_t start = params_integer(p, "start", -1, 0, TEXT_BYTES_MAX);
    TRY(session_begin(q, p, result, err));
    if (!typed.size && start >= 0)
        return fail(err, ERR_USAGE, "\"start\" chooses among the uses of a \"word\", which is missing");
    if (!typed.size)
        return tag_article(q, text, result, err);
    profile word;
    status st = profile_read(q, typed, result, &word, err);
    if (st == OK)
        st = tag_use(q, &word, text, start, result, err);
    profile_free(&word);
    return st;
}
