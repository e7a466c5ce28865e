#include "serve/query/sense_edit.h"

#include "base/memory.h"

enum { REMEMBERED_MAX = 2000 };

status sense_edit_begin(query *q, span typed, json_object *result, sense_edit *out, error *err)
{
    *out = (sense_edit){.q = q};
    TRY(inventory_open(q->dir, DATABASE_WRITE, &out->writer, err));
    TRY(inventory_begin(out->writer, err));
    TRY(profile_read(q, typed, result, &out->word, err));
    if (!out->word.count)
        return fail(err, ERR_NOT_FOUND, "\"%.*s\" has no senses yet; it takes %d stories to give it one",
                    SPAN_ARGS(out->word.word), STORIES_ENOUGH);
    out->lexeme = lexeme_copy(out->word.lexeme);
    return OK;
}

/* Until the lexeme is stored nobody can have come to rely on the id that the sense has today, which will in
 * any case go on answering. So the sense takes the one that the user knows it by. */
status sense_edit_find(sense_edit *e, span id, json_object *result, int *place, error *err)
{
    int index;
    TRY(profile_find_sense(e->q, &e->word, id, result, &index, err));
    *place = tagger_place(e->word.tagger, (size_t)index);
    char *spelled = profile_spell_id(e->q, &e->word, id);
    if (lexeme_find(e->lexeme, span_of(spelled)) != SENSE_NONE) {
        free(spelled);
    } else if (!e->word.state.revision) {
        free(e->lexeme->senses[*place].id);
        e->lexeme->senses[*place].id = spelled;
    } else {
        sense *alias = lexeme_add(e->lexeme);
        alias->id = spelled;
        alias->successor = *place;
    }
    return OK;
}

/* Freezes the prototypes of senses that have just been pinned, and frees those of senses that no longer are.
 */
static void settle_pins(lexeme *x)
{
    for (int place = 0; place < (int)x->count; place++) {
        sense *s = &x->senses[place];
        bool is_pinned = lexeme_pins(x, place), was_pinned = sense_has_prototype(s, PROTOTYPE_PINNED);
        for (size_t i = 0; i < s->prototype_count && is_pinned != was_pinned; i++) {
            prototype *p = &s->prototypes[i];
            if (p->kind != PROTOTYPE_TAUGHT)
                p->kind = is_pinned ? PROTOTYPE_PINNED : PROTOTYPE_CURRENT;
            if (!is_pinned)
                bag_free(&p->remembered);
        }
    }
}

static void remember_uses(prototype *p, int place, size_t index, const evidence *seen, const tagger *t)
{
    prototype more = {0};
    for (const tagged_use *x = seen->items; x < seen->items + seen->count; x++)
        if (x->tag.index != SENSE_NONE && x->tag.place == place && x->tag.prototype == index &&
            p->remembered.count + more.remembered.count < REMEMBERED_MAX &&
            tagger_recall(t, &x->context) == SENSE_NONE)
            bag_add(&more.remembered, x->context.fingerprint, 1);
    prototype_settle_memory(&more, TURN_SEEN);
    for (size_t i = 0; i < more.remembered.count; i++)
        bag_add(&p->remembered, more.remembered.items[i].word, TURN_SEEN);
    bag_close(&p->remembered, SIZE_MAX);
    prototype_free(&more);
}

static status store(const sense_edit *e, error *err)
{
    lexeme *x = e->lexeme;
    settle_pins(x);
    story_filter all = ALL_STORIES;
    all.with_repeats = true;
    evidence seen;
    tagger *t = tagger_new(lexeme_cache_background(e->q->lexemes), x);
    status st = evidence_read(e->q->corpus, NULL, t, &all, REMEMBERED_MAX, &seen, err);
    for (int place = 0; place < (int)x->count; place++)
        for (size_t i = 0; i < x->senses[place].prototype_count; i++)
            if (x->senses[place].prototypes[i].kind != PROTOTYPE_CURRENT)
                remember_uses(&x->senses[place].prototypes[i], place, i, &seen, t);
    evidence_free(&seen);
    tagger_free(t);
    return st == OK ? inventory_put(e->writer, x, &e->word.state, err) : st;
}

status sense_edit_end(sense_edit *e, status outcome, int place, json_object *result, error *err)
{
    if (outcome == OK)
        outcome = store(e, err);
    if (e->writer)
        outcome = inventory_end(e->writer, outcome, err);
    if (outcome == OK) {
        tagger *t = tagger_new(lexeme_cache_background(e->q->lexemes), e->lexeme);
        profile_describe(&(profile){.lexeme = e->lexeme, .tagger = t}, tagger_index(t, place), result);
        tagger_free(t);
    }
    inventory_close(e->writer);
    profile_free(&e->word);
    lexeme_free(e->lexeme);
    return outcome;
}
