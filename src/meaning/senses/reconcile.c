#include "meaning/senses/reconcile.h"

#include "base/memory.h"
#include "meaning/senses/wsi.h"

#include <math.h>

enum { DOUBTS_MAX = 2 };
static const float HEIR_PART = 0.5f;    /* Of a sense's uses, that its heir must have. */
static const float HEIR_COSINE = 0.45f; /* Further off, it is another meaning, whatever uses it took. */
static const float PINNED_HEIR_COSINE = 0.7f;
static const float SAME_COSINE = 0.8f; /* So near, two senses are one without more ado. */
static const float THEFT_MAX = 0.04f;  /* Of a pinned sense's remembered uses. */

typedef struct {
    float shared[SENSES_MAX], total; /* Its uses, by the fresh sense that has them. */
    float direction[DIMENSIONS_MAX];
    int heir;
} cluster_match;

typedef struct {
    lexeme *stored;
    const lexeme *fresh;
    size_t dimensions, stored_count;
    cluster_match *lineages; /* For each stored sense. */
    int roots[SENSES_MAX];   /* The places of those that stand. */
    size_t root_count;
    float remembered[SENSES_MAX];         /* For each of those, its remembered uses in the sample, */
    float stolen[SENSES_MAX][SENSES_MAX]; /* and how many of them each fresh sense would win. */
} matching;

/* A use counts by the cube of its cosine, so that a sense is traced by its core and not by the uses that it
 * took for want of a better. */
static void count_uses(matching *m, const tagger *old, const tagger *new, const encoded_uses *uses)
{
    for (size_t i = 0; i < uses->count; i++) {
        const use_context *use = &uses->items[i];
        tagging was = tagger_classify(old, use, encoded_vector(uses, i));
        tagging now = tagger_classify(new, use, encoded_vector(uses, i));
        if (use->borrowed || was.nearest == SENSE_NONE || now.nearest == SENSE_NONE)
            continue;
        float weight = was.index == SENSE_NONE ? 0 : powf(fmaxf(was.cosine, 0), 3);
        m->lineages[was.place].shared[now.nearest] += weight;
        m->lineages[was.place].total += weight;
        int keeper = tagger_recall(old, use);
        if (keeper != SENSE_NONE && tagger_index(old, keeper) == was.nearest) {
            m->remembered[was.nearest]++;
            m->stolen[was.nearest][now.nearest] += now.score > was.score;
        }
    }
}

static void find_heir(matching *m, const tagger *new, size_t place)
{
    const sense *s = &m->stored->senses[place];
    cluster_match *l = &m->lineages[place];
    float direction[DIMENSIONS_MAX], cosines[SENSES_MAX] = {0};
    for (size_t i = 0; i < s->prototype_count; i++) {
        prototype_direction(tagger_encoder(new), &s->prototypes[i], direction);
        vector_add(l->direction, 1 + s->prototypes[i].size, direction, m->dimensions);
    }
    vector_normalise(l->direction, m->dimensions);
    for (size_t k = 0; k < m->fresh->count; k++)
        cosines[k] = vector_dot(l->direction, tagger_direction(new, k), m->dimensions);
    size_t best = vector_argmax(l->total > 0 ? l->shared : cosines, m->fresh->count);
    float cosine_min = lexeme_pins(m->stored, (int)place) ? PINNED_HEIR_COSINE : HEIR_COSINE;
    bool inherits = l->total > 0 ? l->shared[best] >= HEIR_PART * l->total && cosines[best] >= cosine_min
                                 : cosines[best] >= SAME_COSINE;
    l->heir = inherits ? (int)best : SENSE_NONE;
}

/* Of the stored senses whose heir it is, the one that gave it most. */
static int owner_of(const matching *m, int heir)
{
    int owner = SENSE_NONE;
    for (int place = 0; place < (int)m->stored_count; place++)
        if (m->lineages[place].heir == heir &&
            (owner == SENSE_NONE || m->lineages[place].shared[heir] > m->lineages[owner].shared[heir]))
            owner = place;
    return owner;
}

static bool would_steal(const matching *m, int heir, int owner)
{
    int own_root = owner == SENSE_NONE ? SENSE_NONE : lexeme_root(m->stored, owner);
    for (size_t k = 0; k < m->root_count; k++)
        if (m->roots[k] != own_root && lexeme_pins(m->stored, m->roots[k]) &&
            m->stolen[k][heir] > fmaxf(THEFT_MAX * m->remembered[k], 1))
            return true;
    return false;
}

/* Whether the heir also stands for a sense that a user keeps apart from its owner. */
static bool would_blur(const matching *m, int heir, int owner)
{
    for (int place = 0; owner != SENSE_NONE && place < (int)m->stored_count; place++)
        if (m->lineages[place].heir == heir &&
            lexeme_root(m->stored, place) != lexeme_root(m->stored, owner) &&
            (lexeme_pins(m->stored, place) || lexeme_pins(m->stored, owner)))
            return true;
    return false;
}

static char *copy_text(const char *text)
{
    return text ? memory_printf("%s", text) : NULL;
}

static void inherit(sense *s, const sense *heir, bool is_pinned)
{
    for (size_t i = s->prototype_count; i-- > 0;)
        if (s->prototypes[i].kind == PROTOTYPE_CURRENT || !is_pinned)
            sense_remove_prototype(s, i);
    for (size_t i = 0; i < heir->prototype_count; i++)
        sense_add_prototype(s, prototype_copy(&heir->prototypes[i]));
    s->doubts = 0;
    s->weight = heir->weight;
    if (is_pinned)
        return;
    free(s->words);
    free(s->phrases);
    s->words = copy_text(heir->words);
    s->phrases = copy_text(heir->phrases);
    if (s->born_s == TIME_NONE)
        s->onset_s = heir->onset_s;
}

/* One review may lump two senses by chance, so it takes two in a row, unless they are plainly alike. */
static void doubt(const matching *m, int place, int owner)
{
    sense *s = &m->stored->senses[place];
    float cosine = vector_dot(m->lineages[place].direction, m->lineages[owner].direction, m->dimensions);
    if (lexeme_pins(m->stored, place) || (++s->doubts < DOUBTS_MAX && cosine < SAME_COSINE))
        return;
    while (s->prototype_count)
        sense_remove_prototype(s, 0);
    s->successor = owner;
    s->merge_is_untold = true;
}

static void take_up(const matching *m, int heir)
{
    int owner = owner_of(m, heir);
    if (would_steal(m, heir, owner) || would_blur(m, heir, owner))
        return;
    if (owner != SENSE_NONE)
        inherit(&m->stored->senses[owner], &m->fresh->senses[heir], lexeme_pins(m->stored, owner));
    else if (lexeme_standing(m->stored) < INDUCED_SENSES_MAX)
        inherit(lexeme_add(m->stored), &m->fresh->senses[heir], false);
    for (int place = 0; place < (int)m->stored_count; place++)
        if (place != owner && m->lineages[place].heir == heir)
            doubt(m, place, owner);
}

static void replace_bag(bag *old, const bag *new)
{
    bag_free(old);
    *old = bag_copy(new);
}

void reconcile(lexeme *x, const lexeme *fresh, const background *text, const encoded_uses *uses)
{
    if (!fresh->count)
        return;
    matching m = {x, fresh, text->lex->dimensions, x->count, .lineages = NEW(cluster_match, x->count)};
    tagger *old = tagger_new(text, x), *new = tagger_new(text, fresh);
    for (; m.root_count < tagger_count(old); m.root_count++)
        m.roots[m.root_count] = tagger_place(old, m.root_count);
    count_uses(&m, old, new, uses);
    for (size_t place = 0; place < x->count; place++)
        find_heir(&m, new, place);
    tagger_free(old);
    tagger_free(new);

    for (int heir = 0; heir < (int)fresh->count; heir++)
        take_up(&m, heir);
    replace_bag(&x->nearest, &fresh->nearest);
    for (int side = 0; side < FLANKS; side++)
        replace_bag(&x->beside[side], &fresh->beside[side]);
    x->sampled = fresh->sampled;
    x->fit_min = fresh->fit_min;
    x->fit_typical = fresh->fit_typical;
    free(m.lineages);
}
