#include "drift/wording.h"

#include "base/hash.h"
#include "base/memory.h"

#include <math.h>

/* How often each word stands in one role around the new uses and the old. */
enum { CENSUS_SLOTS = 4096, SIDE_SLOTS = 512 };
_Static_assert(CENSUS_SLOTS > CLUSTER_USES_MAX * CONTEXT_SIZE && SIDE_SLOTS > (int)CLUSTER_USES_MAX,
               "a census must never fill");

typedef struct {
    uint32_t word;
    uint16_t fresh, old;
} census_row;

typedef struct {
    census_row *rows;
    size_t size;
} census;

static census_row *census_find(census c, uint32_t word)
{
    size_t slot = hash_mix(word) & (c.size - 1);
    while (c.rows[slot].word != word && c.rows[slot].fresh + c.rows[slot].old > 0)
        slot = (slot + 1) & (c.size - 1);
    c.rows[slot].word = word;
    return &c.rows[slot];
}

static float share_of(uint32_t count, const group *g)
{
    return portion_share((portion){count, g->count});
}

static void choose_cues(const space *s, const group *fresh, const group *old, cue_list *out)
{
    census_row rows[CENSUS_SLOTS] = {{0}};
    census c = {rows, CENSUS_SLOTS};
    for (uint32_t i = 0; i < fresh->count + old->count; i++) {
        const sighting *u = i < fresh->count ? group_use(fresh, i) : group_use(old, i - fresh->count);
        for (size_t w = 0; w < CONTEXT_SIZE && u->context[w] != TERM_NONE; w++) {
            census_row *row = census_find(c, u->context[w]);
            ++*(i < fresh->count ? &row->fresh : &row->old);
        }
    }
    ranking best = {out->items, CUES_MAX, 0};
    for (const census_row *row = rows; row < rows + CENSUS_SLOTS; row++) {
        float gain = share_of(row->fresh, fresh) - share_of(row->old, old);
        if (gain > 0 && s->weights[row->word] > 0)
            ranking_offer(&best, row->word, gain * s->weights[row->word]);
    }
    out->count = (uint32_t)best.count;
}

static float side_kinship(const space *s, const census_row *rows)
{
    size_t n = s->lex->dimensions;
    float a[DIMENSIONS_MAX] = {0}, b[DIMENSIONS_MAX] = {0};
    for (const census_row *row = rows; row < rows + SIDE_SLOTS; row++) {
        if (row->fresh + row->old == 0 || row->word == TERM_NONE || s->weights[row->word] == 0)
            continue;
        float k = s->scales[row->word] * s->weights[row->word];
        vector_add_half(a, k * row->fresh, lexicon_vector(s->lex, row->word), n);
        vector_add_half(b, k * row->old, lexicon_vector(s->lex, row->word), n);
    }
    vector_normalise(a, n);
    vector_normalise(b, n);
    return vector_dot(a, b, n);
}

static void compare_side(const space *s, unsigned side, const group *fresh, const group *old, finding *f)
{
    census_row rows[SIDE_SLOTS] = {{0}};
    census c = {rows, SIDE_SLOTS};
    for (uint32_t i = 0; i < fresh->count; i++)
        census_find(c, group_use(fresh, i)->neighbours[side])->fresh++;
    for (uint32_t i = 0; i < old->count; i++)
        census_find(c, group_use(old, i)->neighbours[side])->old++;
    f->side_kinship[side] = side_kinship(s, rows);
    for (const census_row *row = rows; row < rows + SIDE_SLOTS; row++) {
        float now = share_of(row->fresh, fresh), then = share_of(row->old, old);
        f->familiar += MIN(now, 3 * then) / SIDE_COUNT;
        f->old_familiar += row->old > 1 ? then / SIDE_COUNT : 0;
        if (row->word != TERM_NONE && row->fresh > 1 &&
            now - then > f->partner_share - f->old_partner_share &&
            (s->weights[row->word] > 0.3f || s->lex->kinds[row->word] & TERM_NUMBER)) {
            f->partner = row->word;
            f->partner_side = side;
            f->partner_share = now;
            f->old_partner_share = then;
        }
    }
}

static void count_case(const sighting *u, portion *capitals)
{
    if (u->flags & SIGHTING_CASED) {
        capitals->all++;
        capitals->in += (u->flags & SIGHTING_CAPITAL) != 0;
    }
}

static float capital_share(const group *g)
{
    portion capitals = {0};
    for (uint32_t i = 0; i < g->count; i++)
        count_case(group_use(g, i), &capitals);
    return portion_share(capitals);
}

/* A given name is known by its habits: a capital, and after it many different words with capitals. */
static bool is_given_name(const trail *t, uint32_t count)
{
    enum { SURNAMES_MIN = 3 };
    uint32_t surnames[SURNAMES_MIN], different = 0;
    portion full = {0};
    for (const sighting *u = t->items; u < t->items + count; u++) {
        if (!(u->flags & SIGHTING_CASED))
            continue;
        full.all++;
        if (!(u->flags & SIGHTING_CAPITAL && u->flags & SIGHTING_CAPITAL_RIGHT))
            continue;
        full.in++;
        uint32_t surname = u->neighbours[SIDE_RIGHT];
        bool is_known = different == SURNAMES_MIN;
        for (uint32_t i = 0; i < different; i++)
            is_known |= surnames[i] == surname && surname != TERM_NONE;
        if (!is_known)
            surnames[different++] = surname;
    }
    return different == SURNAMES_MIN && portion_share(full) >= 0.75f;
}

static float personal_share(const dossiers *files, const group *fresh, const group *old)
{
    bool is_given = is_given_name(old->trail, old->count);
    portion personal = {0};
    for (uint32_t i = 0; i < fresh->count; i++) {
        const sighting *u = group_use(fresh, i);
        if (u->flags & SIGHTING_TITLE)
            continue;
        personal.all++;
        if (!(u->flags & SIGHTING_CAPITAL))
            continue;
        uint32_t left = u->neighbours[SIDE_LEFT];
        const dossier *forename =
            u->flags & SIGHTING_CAPITAL_LEFT && left != TERM_NONE ? files->terms[left] : NULL;
        personal.in += (is_given && u->flags & SIGHTING_CAPITAL_RIGHT) ||
                       (forename && is_given_name(&forename->trail, forename->trail.count));
    }
    return portion_share(personal);
}

void wording_compare(const inquiry *q, const group *fresh, const group *old, finding *f)
{
    choose_cues(q->space, fresh, old, &f->cues);
    f->partner = TERM_NONE;
    for (unsigned side = 0; side < SIDE_COUNT; side++)
        compare_side(q->space, side, fresh, old, f);
    f->capitals = capital_share(fresh);
    f->old_capitals = capital_share(old);
    f->personal = personal_share(q->files, fresh, old);
}
