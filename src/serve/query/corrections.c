/* What users make of senses: the queries `name`, `names`, `follow`, `merge` and `teach`. */
#include "base/memory.h"
#include "base/record.h"
#include "base/scan.h"
#include "base/utf8.h"
#include "meaning/senses/sense_id.h"
#include "meaning/senses/taught_sense.h"
#include "serve/query/sense_edit.h"

enum { NAME_LETTERS_MAX = 200, SENTENCES_MAX = 100, SENTENCE_BYTES_MAX = 8 << 10, PROTOTYPES_MAX = 128 };

static status check_name(span name, error *err)
{
    if (utf8_length(name) > NAME_LETTERS_MAX)
        return fail(err, ERR_TOO_LARGE, "the name has %zu characters; the limit is %d", utf8_length(name),
                    NAME_LETTERS_MAX);
    return span_find_byte(name, '\0') < name.size ? fail(err, ERR_INVALID, "the name has a NUL character")
                                                  : OK;
}

/* Begins an edit of the sense with this id. End it in either case. */
static status begin_with_sense(query *q, span id, json_object *result, sense_edit *e, int *place, error *err)
{
    *e = (sense_edit){.q = q};
    if (!sense_id_parse(span_trim(id), &(sense_id){0}))
        return fail(err, ERR_USAGE,
                    "\"%s\" is not a sense's id, such as bank#n812; `sensewire senses WORD` shows them",
                    id.data);
    TRY(sense_edit_begin(q, id, result, e, err));
    return sense_edit_find(e, id, result, place, err);
}

/* The senses that were merged into it keep their names, for when that is undone, unless the name is removed.
 */
static void set_name(lexeme *x, int root, span name)
{
    for (int k = 0; k < (int)x->count; k++) {
        if (k != root && (name.size || lexeme_root(x, k) != root))
            continue;
        free(x->senses[k].name);
        x->senses[k].name = name.size ? memory_printf("%.*s", SPAN_ARGS(name)) : NULL;
    }
    for (size_t i = 0; i < x->senses[root].prototype_count; i++)
        x->senses[root].prototypes[i].gave_name = false;
}

static status check_unchanged(const lexeme *x, int place, span was, span wanted, error *err)
{
    span now = span_of(lexeme_name(x, place));
    if (span_equal(now, was) || span_equal(now, wanted))
        return OK;
    return now.size ? fail(err, ERR_CONFLICT, "the sense was named \"%.*s\" meanwhile", SPAN_ARGS(now))
                    : fail(err, ERR_CONFLICT, "the sense's name was removed meanwhile");
}

status query_name(query *q, params *p, json_object *result, error *err)
{
    span id = params_required_text(p, "sense", PARAM_WORD_BYTES_MAX);
    span name = span_trim(params_text(p, "name", SENTENCE_BYTES_MAX));
    span was = span_trim(params_text(p, "was", SENTENCE_BYTES_MAX));
    bool remove = params_flag(p, "remove"), has_was = json_object_object_get(p->given, "was") != NULL;
    TRY(session_begin(q, p, result, err));
    if (remove == (name.size > 0))
        return fail(err, ERR_USAGE, "give the sense either a name or \"remove\"");
    TRY(check_name(name, err));
    sense_edit e;
    int place = 0;
    status st = begin_with_sense(q, id, result, &e, &place, err);
    if (st == OK && has_was)
        st = check_unchanged(e.lexeme, place, was, name, err);
    if (st == OK)
        set_name(e.lexeme, place, name);
    return sense_edit_end(&e, st, place, result, err);
}

static status note_pinned(void *words, span word, const lexeme_status *state, error *err)
{
    (void)err;
    if (state->is_pinned)
        buffer_printf(words, "%.*s ", SPAN_ARGS(word));
    return OK;
}

static status add_names(query *q, span word, bool all, json_object *list, error *err)
{
    profile p;
    json_object *unused = json_object_new_object();
    status st = profile_read(q, word, unused, &p, err);
    for (int index = 0; st == OK && index < (int)p.count; index++) {
        int place = tagger_place(p.tagger, (size_t)index);
        if (all ? !lexeme_pins(p.lexeme, place) : !lexeme_name(p.lexeme, place))
            continue;
        json_object *line = record_append(list);
        record_set_text(line, "word", word);
        profile_describe(&p, index, line);
    }
    json_object_put(unused);
    profile_free(&p);
    return st;
}

status query_names(query *q, params *p, json_object *result, error *err)
{
    bool all = params_flag(p, "all");
    TRY(session_begin(q, p, result, err));
    TRY(session_open_inventory(q, err));
    json_object *list = record_add_list(result, "names");
    buffer words = {0};
    status st = inventory_list(q->inventory, note_pinned, &words, err);
    for (span rest = buffer_span(&words); st == OK && rest.size;)
        st = add_names(q, span_split(&rest, ' '), all, list, err);
    buffer_free(&words);
    return st;
}

/* Every subscription asks, so a sense that is already followed under this id is answered without a write. */
static bool describe_if_followed(query *q, span id, json_object *result)
{
    profile word;
    int place = profile_read(q, id, result, &word, NULL) == OK ? lexeme_find(word.lexeme, id) : SENSE_NONE;
    bool is_followed =
        place != SENSE_NONE && word.lexeme->senses[lexeme_root(word.lexeme, place)].is_followed;
    if (is_followed)
        profile_describe(&word, word.asked, result);
    profile_free(&word);
    return is_followed;
}

status query_follow(query *q, params *p, json_object *result, error *err)
{
    span id = params_required_text(p, "sense", PARAM_WORD_BYTES_MAX);
    bool remove = params_flag(p, "remove");
    TRY(session_begin(q, p, result, err));
    if (!remove && describe_if_followed(q, id, result))
        return OK;
    sense_edit e;
    int place = 0;
    status st = begin_with_sense(q, id, result, &e, &place, err);
    for (int k = 0; st == OK && k < (int)e.lexeme->count; k++)
        if (k == place || (remove && lexeme_root(e.lexeme, k) == place))
            e.lexeme->senses[k].is_followed = !remove;
    return sense_edit_end(&e, st, place, result, err);
}

static status merge(sense_edit *e, int place, span into_id, json_object *result, error *err)
{
    int into;
    if (!into_id.size)
        return fail(err, ERR_USAGE, "merge needs a second sense, \"into\"");
    TRY(sense_edit_find(e, into_id, result, &into, err));
    if (into == place)
        return fail(err, ERR_USAGE, "the two are already one sense, %s", e->lexeme->senses[into].id);
    e->lexeme->senses[place].successor = into;
    e->lexeme->senses[place].merge_is_untold = true;
    return OK;
}

/* The id is that of the sense that was merged away, or of one that holds no other than that. */
static status undo_merge(sense_edit *e, span id, int *place, error *err)
{
    lexeme *x = e->lexeme;
    char *spelled = profile_spell_id(e->q, &e->word, id);
    int part = lexeme_find(x, span_of(spelled)), parts = 1;
    free(spelled);
    while (!x->senses[part].prototype_count && part != *place)
        part = x->senses[part].successor;
    if (part == *place) {
        parts = 0;
        for (int k = 0; k < (int)x->count; k++)
            if (x->senses[k].successor == *place && x->senses[k].prototype_count && !parts++)
                part = k;
    }
    if (parts != 1)
        return fail(err, ERR_USAGE,
                    parts ? "several senses were merged into %s; give the id of the one to bring back"
                          : "%s was not merged by a user, so there is nothing to undo",
                    id.data);
    if (lexeme_standing(x) == SENSES_MAX)
        return fail(err, ERR_TOO_LARGE, "\"%s\" already has its limit of %d senses", x->word, SENSES_MAX);
    x->senses[part].successor = SENSE_NONE;
    x->senses[part].merge_is_untold = false;
    *place = part;
    return OK;
}

status query_merge(query *q, params *p, json_object *result, error *err)
{
    span id = params_required_text(p, "sense", PARAM_WORD_BYTES_MAX);
    span into = params_text(p, "into", PARAM_WORD_BYTES_MAX);
    bool undo = params_flag(p, "undo");
    TRY(session_begin(q, p, result, err));
    sense_edit e;
    int place = 0;
    status st = begin_with_sense(q, id, result, &e, &place, err);
    if (st == OK)
        st = undo ? undo_merge(&e, id, &place, err) : merge(&e, place, into, result, err);
    return sense_edit_end(&e, st, place, result, err);
}

/* The standing sense that has this name or id, or SENSE_NONE for a new name. */
static status find_pupil(sense_edit *e, span name, json_object *result, int *place, error *err)
{
    *place = SENSE_NONE;
    for (int k = 0; k < (int)e->lexeme->count; k++)
        if (span_equal(span_of(e->lexeme->senses[k].name), name))
            *place = lexeme_root(e->lexeme, k);
    return *place == SENSE_NONE && sense_id_parse(name, &(sense_id){0})
               ? sense_edit_find(e, name, result, place, err)
               : OK;
}

static status read_sentences(query *q, span word, const char *const *texts, size_t count, use_context *out,
                             error *err)
{
    for (size_t i = 0; i < count; i++) {
        tokenizer_read(q->tokenizer, (span){0}, span_of(texts[i]), &q->reading);
        token_range use = context_locate(&q->reading, word, 0);
        if (!use.count)
            return fail(err, ERR_INVALID, "sentence %zu does not use \"%.*s\"", i + 1, SPAN_ARGS(word));
        out[i] = context_at(q->lex, &q->reading, use);
    }
    for (size_t i = 0; i < count; i++)
        if (out[i].word_count)
            return OK;
    return fail(err, ERR_USAGE,
                "give one or more sentences that use \"%.*s\" beside words that the model knows",
                SPAN_ARGS(word));
}

static status teach(sense_edit *e, span name, const use_context *sentences, size_t count, int *place,
                    error *err)
{
    lexeme *x = e->lexeme;
    bool is_new = *place == SENSE_NONE;
    if (!is_new && x->senses[*place].prototype_count >= PROTOTYPES_MAX)
        return fail(err, ERR_TOO_LARGE,
                    "the sense has had too many lessons; undo one, or teach more sentences at once");
    training_set t;
    status st = training_read(e->q->corpus, lexeme_cache_background(e->q->lexemes), e->word.word,
                              &e->word.lexeme->nearest, &t, err);
    if (st == OK) {
        training_append(&t, sentences, count);
        *place = taught_sense_teach(x, &t.encoder, &t.uses, count, *place);
        if (*place == SENSE_NONE)
            st = fail(err, ERR_TOO_LARGE, "\"%s\" already has its limit of %d senses", x->word, SENSES_MAX);
    }
    if (st == OK && is_new)
        x->senses[*place].name = memory_printf("%.*s", SPAN_ARGS(name));
    if (st == OK)
        inventory_give_ids(e->q->inventory, &t, x);
    training_free(&t);
    return st;
}

static status undo_lesson(const sense_edit *e, span name, int place, json_object *result, error *err)
{
    if (place == SENSE_NONE || !taught_sense_undo(e->lexeme, lexeme_cache_background(e->q->lexemes), place))
        return fail(err, ERR_NOT_FOUND, "no sense \"%.*s\" of \"%s\" was taught, so there is nothing to undo",
                    SPAN_ARGS(name), e->lexeme->word);
    record_set_flag(result, "undone", true);
    return OK;
}

status query_teach(query *q, params *p, json_object *result, error *err)
{
    span typed = params_required_text(p, "word", PARAM_WORD_BYTES_MAX);
    span name = span_trim(params_required_text(p, "name", SENTENCE_BYTES_MAX));
    const char *texts[SENTENCES_MAX];
    size_t count = params_texts(p, "sentences", SENTENCE_BYTES_MAX, texts, SENTENCES_MAX);
    bool undo = params_flag(p, "undo");
    TRY(session_begin(q, p, result, err));
    TRY(check_name(name, err));
    if (!name.size || (undo && count))
        return fail(err, ERR_USAGE, "teach needs a name, and either sentences or \"undo\"");
    sense_edit e;
    int place = SENSE_NONE;
    use_context *sentences = NEW(use_context, count);
    status st = sense_edit_begin(q, typed, result, &e, err);
    if (st == OK)
        st = find_pupil(&e, name, result, &place, err);
    if (st == OK && !undo)
        st = read_sentences(q, e.word.word, texts, count, sentences, err);
    if (st == OK)
        st =
            undo ? undo_lesson(&e, name, place, result, err) : teach(&e, name, sentences, count, &place, err);
    free(sentences);
    return sense_edit_end(&e, st, place, result, err);
}
