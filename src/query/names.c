/* A name is stored under the sense's id, with the words that the sense had then. A lexicon knows only each
 * atom's latest parent, so it is those words that carry a name over several successions. */
#include "query/names.h"

#include "base/memory.h"
#include "base/record.h"
#include "base/scan.h"
#include "query/profile.h"
#include "senses/sense_id.h"
#include "store/notes.h"

enum { NAME_BYTES_MAX = 200 };
#define SAME_SENSE_COSINE 0.75f

static heir_kind claim_by_id(const lexicon *lex, const sense *s, span id)
{
    heir_kind kind = sense_id_names(id, s->born, true) ? HEIR_BY_ID : HEIR_NONE;
    for (uint32_t i = 0; i < s->atom_count; i++) {
        if (sense_id_names(id, s->atoms[i], false))
            return HEIR_BY_ID;
        for (uint32_t atom = 0; kind == HEIR_NONE && atom < lex->atom_count; atom++)
            if (lex->atom_ids[atom] == s->atoms[i] && sense_id_names(id, lex->atom_parents[atom], false))
                kind = HEIR_BY_SUCCESSION;
    }
    return kind;
}

static void add_direction(const lexicon *lex, uint32_t term, float *sum)
{
    float direction[DIMENSIONS_MAX];
    if (term == TERM_NONE)
        return;
    lexicon_direction(lex, term, direction);
    vector_add(sum, 1, direction, lex->dimensions);
}

static float likeness(const lexicon *lex, const sense *s, json_object *named)
{
    float then[DIMENSIONS_MAX] = {0}, now[DIMENSIONS_MAX] = {0};
    for (size_t i = 0; i < record_count(named, "words"); i++)
        add_direction(lex, lexicon_find(lex, record_value_text(record_item(named, "words", i))), then);
    for (uint32_t i = 0; i < s->word_count; i++)
        add_direction(lex, s->words[i], now);
    vector_normalise(then, lex->dimensions);
    vector_normalise(now, lex->dimensions);
    return vector_dot(then, now, lex->dimensions);
}

heir names_heir(const lexicon *lex, const senses *s, span id, json_object *named)
{
    heir best = {HEIR_NONE, 0};
    float best_cosine = SAME_SENSE_COSINE;
    for (size_t i = 0; i < senses_count(s); i++) {
        heir_kind kind = claim_by_id(lex, senses_get(s, i), id);
        if (kind > best.kind)
            best = (heir){kind, i};
        float cosine = best.kind <= HEIR_BY_WORDS ? likeness(lex, senses_get(s, i), named) : 0;
        if (cosine > best_cosine) {
            best = (heir){HEIR_BY_WORDS, i};
            best_cosine = cosine;
        }
    }
    return best;
}

/* The caller releases *named, the note's record. */
static heir heir_of_note(const query *q, uint32_t term, const senses *s, const note *n, json_object **named)
{
    bool ours = span_equal(sense_id_word(span_of(n->key)), lexicon_spelling(q->lex, term));
    *named = ours ? json_tokener_parse(n->value) : NULL;
    return ours ? names_heir(q->lex, s, span_of(n->key), *named) : (heir){HEIR_NONE, 0};
}

/* Of two names for one sense, the closer claim wins, and then the newer. */
status names_read(const query *q, uint32_t term, const senses *s, sense_names *out, error *err)
{
    *out = (sense_names){0};
    heir_kind claims[SENSES_MAX] = {HEIR_NONE};
    note_list notes;
    status st = notes_read(q->dir, NOTE_NAME, &notes, err);
    for (size_t i = 0; i < notes.count; i++) {
        json_object *named;
        heir found = heir_of_note(q, term, s, &notes.items[i], &named);
        if (found.kind != HEIR_NONE && found.kind >= claims[found.index]) {
            claims[found.index] = found.kind;
            free(out->of[found.index]);
            out->of[found.index] = memory_printf("%s", record_text(named, "name").data);
        }
        json_object_put(named);
    }
    note_list_free(&notes);
    return st;
}

void names_free(sense_names *names)
{
    for (size_t i = 0; i < SENSES_MAX; i++)
        free(names->of[i]);
}

/* Removes the names that the sense holds, other than the one stored under `kept`. */
static status forget_names(const query *q, const profile *p, size_t index, const char *kept, error *err)
{
    note_list notes;
    status st = notes_read(q->dir, NOTE_NAME, &notes, err);
    for (size_t i = 0; st == OK && i < notes.count; i++) {
        json_object *named;
        heir found = heir_of_note(q, p->term, p->senses, &notes.items[i], &named);
        if (found.kind != HEIR_NONE && found.index == index && strcmp(notes.items[i].key, kept) != 0)
            st = notes_remove(q->dir, NOTE_NAME, span_of(notes.items[i].key), err);
        json_object_put(named);
    }
    note_list_free(&notes);
    return st;
}

static status rename_sense(const query *q, const profile *p, span id, span name, json_object *result,
                           error *err)
{
    heir found = names_heir(q->lex, p->senses, id, NULL);
    if (found.kind == HEIR_NONE)
        return fail(err, ERR_NOT_FOUND, "there is no sense \"%s\"; `sensewire senses %.*s` shows the ids",
                    id.data, SPAN_ARGS(lexicon_spelling(q->lex, p->term)));
    const sense *s = senses_get(p->senses, found.index);
    profile_describe(q, p, found.index, result);
    record_set_text(result, "name", name);
    if (!name.size)
        return forget_names(q, p, found.index, "", err);
    json_object *named = json_object_new_object();
    record_set_text(named, "name", name);
    session_add_words(q, named, s->words, s->word_count);
    status st = notes_set(q->dir, NOTE_NAME, span_of(s->id), record_value_text(named), err);
    json_object_put(named);
    return st == OK ? forget_names(q, p, found.index, s->id, err) : st;
}

status query_name(query *q, params *p, json_object *result, error *err)
{
    span id = params_required_text(p, "sense", PARAM_WORD_BYTES_MAX);
    span name = span_trim(params_text(p, "name", NAME_BYTES_MAX));
    bool remove = params_flag(p, "remove");
    TRY(session_begin(q, p, result, err));
    if (remove == (name.size > 0))
        return fail(err, ERR_USAGE, "give the sense either a name or \"remove\"");
    if (!sense_id_word(id).size)
        return fail(err, ERR_USAGE,
                    "\"%s\" is not a sense's id, such as bank#812; `sensewire senses WORD` shows them",
                    id.data);
    profile word;
    status st = profile_read(q, sense_id_word(id), result, &word, err);
    if (st == OK)
        st = rename_sense(q, &word, id, name, result, err);
    profile_free(&word);
    /* A name can outlast its sense, and its word. */
    if (st == ERR_NOT_FOUND && remove && notes_remove(q->dir, NOTE_NAME, id, NULL) == OK) {
        record_set_text(result, "id", id);
        return OK;
    }
    return st;
}

status query_names(query *q, params *p, json_object *result, error *err)
{
    TRY(session_begin(q, p, result, err));
    note_list notes;
    status st = notes_read(q->dir, NOTE_NAME, &notes, err);
    json_object *list = record_add_list(result, "names");
    for (size_t i = 0; i < notes.count; i++) {
        json_object *named = json_tokener_parse(notes.items[i].value), *line = record_append(list);
        record_set_text(line, "id", span_of(notes.items[i].key));
        record_set_text(line, "name", record_text(named, "name"));
        json_object_object_add(line, "words", json_object_get(json_object_object_get(named, "words")));
        json_object_put(named);
    }
    note_list_free(&notes);
    return st;
}
