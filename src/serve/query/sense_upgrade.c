#include "serve/query/sense_upgrade.h"

#include "base/memory.h"
#include "base/record.h"
#include "base/scan.h"
#include "keep/store/events.h"
#include "keep/store/notes.h"
#include "meaning/senses/atom_browser.h"
#include "meaning/senses/sense_id.h"
#include "serve/query/sense_edit.h"

enum { ATOM_WORDS = 12, NAMED_SIZE = 4 };
static const float SAME_SENSE_COSINE = 0.6f;

typedef struct {
    const lexicon *old;
    inventory *store;
} importer;

static void append_words(buffer *out, json_object *record, const char *name)
{
    for (size_t i = 0; i < record_count(record, name); i++)
        buffer_printf(out, "%s%.*s", out->size ? " " : "",
                      SPAN_ARGS(record_value_text(record_item(record, name, i))));
}

/* Those of the atom, or of its successor. */
static void append_atom_words(buffer *out, const lexicon *lex, uint64_t id)
{
    for (uint32_t atom = 0; lex && !out->size && atom < lex->atom_count; atom++) {
        if (lex->atom_ids[atom] != id && lex->atom_parents[atom] != id)
            continue;
        atom_page page;
        atom_browser_describe(lex, &atom, 1, &page);
        for (uint32_t i = 0; i < MIN(page.word_count, ATOM_WORDS); i++)
            buffer_printf(out, "%s%.*s", i ? " " : "", SPAN_ARGS(lexicon_spelling(lex, page.words[i].id)));
    }
}

/* An id that nothing describes gets no words, and so leads to the word's commonest sense. */
static status import_id(const importer *m, span text, json_object *event, error *err)
{
    sense_id id;
    buffer words = {0};
    status st = sense_id_parse(text, &id) ? inventory_get_legacy(m->store, text, &words, err) : OK;
    if (st == ERR_NOT_FOUND) {
        if (id.kind == SENSE_ID_ATOM)
            append_atom_words(&words, m->old, id.number);
        if (!words.size)
            append_words(&words, event, "cues");
        st = inventory_put_legacy(m->store, text, buffer_span(&words), err);
    }
    buffer_free(&words);
    return st;
}

static status import_event(void *context, uint64_t seq, span json, error *err)
{
    (void)seq;
    json_object *event = record_parse(json);
    status st = OK;
    for (size_t i = 0; st == OK && i < record_count(event, "senses"); i++)
        st = import_id(context, record_value_text(record_item(event, "senses", i)), event, err);
    json_object_put(event);
    return st;
}

static status import_ids(const char *dir, importer *m, const note_list *names, error *err)
{
    status st = OK;
    for (size_t i = 0; st == OK && i < names->count; i++) {
        buffer words = {0};
        json_object *named = record_parse(span_of(names->items[i].value));
        append_words(&words, named, "words");
        st = inventory_put_legacy(m->store, span_of(names->items[i].key), buffer_span(&words), err);
        json_object_put(named);
        buffer_free(&words);
    }
    TRY(st);
    events *log;
    st = events_open(dir, DATABASE_READ, &log, err);
    if (st != OK)
        return st == ERR_NOT_FOUND ? OK : st;
    st = events_read(log, &(event_filter){0}, import_event, m, err);
    events_close(log);
    return st;
}

status sense_upgrade_ids(const char *dir, error *err)
{
    snapshot *old = NULL;
    snapshot_open(dir, &old, NULL); /* Without one, atoms go undescribed, and all else is as it would be. */
    importer m = {.old = old ? snapshot_lexicon(old) : NULL};
    note_list names;
    status st = notes_read(dir, NOTE_NAME, &names, err);
    if (st == OK)
        st = inventory_open(dir, DATABASE_WRITE, &m.store, err);
    if (st == OK)
        st = inventory_begin(m.store, err);
    if (st == OK)
        st = inventory_end(m.store, import_ids(dir, &m, &names, err), err);
    inventory_close(m.store);
    note_list_free(&names);
    snapshot_close(old);
    return st;
}

/* A sense that is known only by its words. */
static int add_described(lexeme *x, span id, span words)
{
    sense *s = lexeme_add(x);
    s->id = memory_printf("%.*s", SPAN_ARGS(id));
    s->words = memory_printf("%.*s", SPAN_ARGS(words));
    sense_add_prototype(s,
                        (prototype){.signature = bag_of_words(words), .size = NAMED_SIZE, .capitals = 0.5f});
    return (int)x->count - 1;
}

static status place_name(sense_edit *e, span id, json_object *named, json_object *result, int *place,
                         error *err)
{
    buffer words = {0};
    append_words(&words, named, "words");
    float cosine = 0;
    int index = tagger_match_words(e->word.tagger, buffer_span(&words), &cosine);
    const char *name =
        index == SENSE_NONE ? NULL : lexeme_name(e->lexeme, tagger_place(e->word.tagger, (size_t)index));
    bool is_known = lexeme_find(e->lexeme, id) != SENSE_NONE,
         is_full = lexeme_standing(e->lexeme) == SENSES_MAX;
    status st = OK;
    if (is_known || is_full || (cosine >= SAME_SENSE_COSINE && !name))
        st = sense_edit_find(e, id, result, place, err);
    else
        *place = add_described(e->lexeme, id, buffer_span(&words));
    if (st == OK && !e->lexeme->senses[*place].name)
        e->lexeme->senses[*place].name = memory_printf("%.*s", SPAN_ARGS(record_text(named, "name")));
    buffer_free(&words);
    return st;
}

static status import_name(query *q, const note *n, error *err)
{
    sense_id id;
    if (!sense_id_parse(span_of(n->key), &id))
        return OK;
    json_object *named = record_parse(span_of(n->value)), *result = json_object_new_object();
    sense_edit e;
    int place = 0;
    status st = sense_edit_begin(q, id.word, result, &e, err);
    /* A name can outlast its word. */
    if (st == ERR_NOT_FOUND) {
        e.lexeme = lexeme_new(id.word);
        e.word.tagger =
            lexeme_cache_add(q->lexemes, lexeme_new(id.word), &(lexeme_status){.revision = UINT64_MAX})
                ->tagger;
        st = OK;
    }
    if (st == OK)
        st = place_name(&e, span_of(n->key), named, result, &place, err);
    st = sense_edit_end(&e, st, place, result, err);
    json_object_put(result);
    json_object_put(named);
    return st == OK ? notes_remove(q->dir, NOTE_NAME, span_of(n->key), err) : st;
}

status sense_upgrade_names(const char *dir, error *err)
{
    note_list names;
    query *q = query_open(dir);
    status st = notes_read(dir, NOTE_NAME, &names, err);
    if (st == OK && names.count)
        st = query_check(q, err);
    for (size_t i = 0; st == OK && i < names.count; i++)
        st = import_name(q, &names.items[i], err);
    query_close(q);
    note_list_free(&names);
    return st;
}
