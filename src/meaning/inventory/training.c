#include "meaning/inventory/training.h"

#include "base/memory.h"
#include "meaning/inventory/evidence.h"
#include "meaning/senses/forms.h"
#include "meaning/senses/sense_id.h"

enum { ALL_TIME_USES = 400, RECENT_USES = 120, RECENT_DAYS = 75, OWN_USES_PER_BORROWED = 2 };
static const float SPECIMEN_CONFIDENCE = 0.9f;

static bool has_use(const training_set *t, size_t count, const occurrence *use)
{
    for (const drawn_use *d = t->drawn; d < t->drawn + count; d++)
        if (d->use.story.number == use->story.number && d->use.position == use->position)
            return true;
    return false;
}

static void make_room(training_set *t, size_t more)
{
    RESIZE(t->contexts, t->count + more);
    RESIZE(t->drawn, t->count + more);
}

static status add_sample(training_set *t, corpus *c, span term, const story_filter *filter, size_t limit,
                         use_totals *totals, error *err)
{
    use_sample sample;
    status st = use_sample_draw(c, term, filter, limit, 0, &sample, err);
    size_t earlier = t->count;
    make_room(t, sample.count);
    for (const drawn_use *d = sample.items; st == OK && d < sample.items + sample.count; d++) {
        citation cited;
        if (has_use(t, earlier, &d->use))
            continue;
        st = corpus_cite(c, term, &d->use, &cited, err);
        if (st != OK || cited.flags & SENTENCE_FURNITURE)
            continue;
        t->drawn[t->count] = *d;
        t->contexts[t->count] = context_of_citation(t->encoder.lex, &cited);
        t->contexts[t->count++].borrowed = !span_equal(term, t->encoder.spelling);
    }
    *totals = sample.totals;
    use_sample_free(&sample);
    return st;
}

static status add_samples(training_set *t, corpus *c, error *err)
{
    const encoder *e = &t->encoder;
    use_totals unused;
    TRY(add_sample(t, c, e->spelling, &ALL_STORIES, ALL_TIME_USES, &t->totals, err));
    size_t borrowed = t->count / OWN_USES_PER_BORROWED;
    if (e->lex->time_s != TIME_NONE && t->totals.stories > ALL_TIME_USES) {
        story_filter recent = ALL_STORIES;
        recent.within.first_s = e->lex->time_s - RECENT_DAYS * DAY_S;
        TRY(add_sample(t, c, e->spelling, &recent, RECENT_USES, &unused, err));
    }
    uint32_t plural = e->term == TERM_NONE ? TERM_NONE : forms_plural(e->lex, e->term);
    if (plural == TERM_NONE || !borrowed)
        return OK;
    return add_sample(t, c, lexicon_spelling(e->lex, plural), &ALL_STORIES, borrowed, &unused, err);
}

status training_read(corpus *c, const background *text, span word, const bag *nearest, training_set *out,
                     error *err)
{
    *out = (training_set){.nearest = nearest};
    encoder_focus(&out->encoder, text, word, nearest);
    if (c)
        TRY(add_samples(out, c, err));
    out->uses = encoder_embed_all(&out->encoder, out->contexts, out->count);
    return OK;
}

void training_append(training_set *t, const use_context *more, size_t count)
{
    make_room(t, count);
    memcpy(t->contexts + t->count, more, count * sizeof *more);
    encoded_uses_free(&t->uses);
    t->uses = encoder_embed_all(&t->encoder, t->contexts, t->count + count);
}

void training_free(training_set *t)
{
    encoded_uses_free(&t->uses);
    free(t->contexts);
    free(t->drawn);
    *t = (training_set){0};
}

typedef struct {
    const drawn_use *drawn;
    int index;
    int grade; /* The higher, the better it would serve. */
} specimen;

/* Early uses stay the earliest as the archive grows, so a sense that is found again mostly gets the same id.
 */
static int best_specimen_first(const void *left, const void *right)
{
    const specimen *a = left, *b = right;
    return a->grade != b->grade ? COMPARE(b->grade, a->grade)
                                : occurrence_compare_dates(&a->drawn->use, &b->drawn->use);
}

static size_t list_specimens(const training_set *t, const lexeme *x, const tagger *senses, specimen *out)
{
    size_t count = 0;
    for (size_t i = 0; i < t->count; i++) {
        tagging tag = tagger_classify(senses, &t->contexts[i], encoded_vector(&t->uses, i));
        bool is_sure = tag.index != SENSE_NONE && tag.chances[tag.index] >= SPECIMEN_CONFIDENCE;
        bool is_typical = is_sure && tag.fit >= x->fit_typical;
        if (!t->contexts[i].borrowed)
            out[count++] = (specimen){&t->drawn[i], tag.nearest,
                                      2 * (is_sure + is_typical) + (t->drawn[i].story_uses == 1)};
    }
    qsort(out, count, sizeof *out, best_specimen_first);
    return count;
}

typedef struct {
    lexeme *lexeme;
    id_taken_fn *is_taken;
    void *context;
} registry;

static void offer_id(const registry *r, sense *s, sense_id id)
{
    char *text = sense_id_spell(id);
    if (lexeme_find(r->lexeme, span_of(text)) == SENSE_NONE && !r->is_taken(r->context, text))
        s->id = text;
    else
        free(text);
}

void training_give_ids(const training_set *t, lexeme *x, id_taken_fn *is_taken, void *context)
{
    registry r = {x, is_taken, context};
    span word = t->encoder.spelling;
    tagger *senses = tagger_new(t->encoder.text, x);
    specimen *specimens = NEW(specimen, t->count);
    size_t count = list_specimens(t, x, senses, specimens);
    for (size_t k = 0; k < tagger_count(senses); k++) {
        sense *s = &x->senses[tagger_place(senses, k)];
        for (const specimen *one = specimens; !s->id && !s->is_taught_whole && one < specimens + count; one++)
            if (one->index == (int)k)
                offer_id(&r, s,
                         (sense_id){word, SENSE_ID_SPECIMEN, one->drawn->use.story.id,
                                    one->drawn->story_uses > 1, one->drawn->use.position});
        uint64_t atoms[SENSE_ATOMS_MAX];
        if (!s->id && !s->is_taught_whole && tagger_atoms(senses, k, atoms))
            offer_id(&r, s, (sense_id){word, SENSE_ID_ATOM, .number = atoms[0]});
        for (uint64_t number = 1; !s->id; number++)
            offer_id(&r, s, (sense_id){word, SENSE_ID_TAUGHT, .number = number});
    }
    free(specimens);
    tagger_free(senses);
}
