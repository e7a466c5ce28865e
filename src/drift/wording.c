#include "drift/wording.h"

#include "base/hash.h"
#include "base/memory.h"

enum { ECHO_REACH = 8 };
#define ALWAYS 0.9f

/* How often each word that stands in one role around the new uses does so, and around the old. */
enum { CENSUS_SLOTS = 4096, SIDE_SLOTS = 512 };
_Static_assert(CENSUS_SLOTS > TRAIL_USES_MAX * CONTEXT_SIZE && SIDE_SLOTS > (int)TRAIL_USES_MAX,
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
    while (c.rows[slot].word != word && c.rows[slot].fresh > 0)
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
    census_row rows[CENSUS_SLOTS];
    census c = {rows, SIDE_SLOTS};
    while (c.size < CENSUS_SLOTS && c.size < (size_t)4 * fresh->count * CONTEXT_SIZE)
        c.size *= 2;
    memset(rows, 0, c.size * sizeof *rows);
    for (uint32_t i = 0; i < fresh->count + old->count; i++) {
        const sighting *u = i < fresh->count ? group_use(fresh, i) : group_use(old, i - fresh->count);
        for (size_t w = 0; w < CONTEXT_SIZE && u->context[w] != TERM_NONE; w++) {
            census_row *row = census_find(c, u->context[w]);
            row->fresh += i < fresh->count;
            row->old += i >= fresh->count && row->fresh > 0;
        }
    }
    ranking best = {out->items, CUES_MAX, 0};
    for (const census_row *row = rows; row < rows + c.size; row++) {
        if (row->fresh == 0)
            continue;
        float gain = share_of(row->fresh, fresh) - share_of(row->old, old);
        if (gain > 0 && s->weights[row->word] > 0)
            ranking_offer(&best, row->word, gain * s->weights[row->word]);
    }
    out->count = (uint32_t)best.count;
}

static void count_case(const sighting *u, portion *capitals)
{
    if (u->flags & SIGHTING_CASED) {
        capitals->all++;
        capitals->in += (u->flags & SIGHTING_CAPITAL) != 0;
    }
}

static bool is_always_capital(const trail *t, uint32_t count)
{
    portion capitals = {0};
    for (uint32_t i = 0; i < count; i++)
        count_case(&t->items[i], &capitals);
    return portion_share(capitals) >= ALWAYS;
}

static void compare_side(const inquiry *q, unsigned side, const group *fresh, const group *old, finding *f)
{
    const lexicon *lex = q->space->lex;
    census_row rows[SIDE_SLOTS] = {{0}};
    census c = {rows, SIDE_SLOTS};
    for (uint32_t i = 0; i < fresh->count; i++)
        census_find(c, group_use(fresh, i)->neighbours[side])->fresh++;
    for (uint32_t i = 0; i < old->count; i++) {
        census_row *row = census_find(c, group_use(old, i)->neighbours[side]);
        row->old += row->fresh > 0;
    }
    for (const census_row *row = rows; row < rows + SIDE_SLOTS; row++) {
        if (row->fresh == 0 || row->word == TERM_NONE)
            continue;
        float now = share_of(row->fresh, fresh), then = share_of(row->old, old);
        bool is_number = lex->kinds[row->word] & TERM_NUMBER;
        if (row->fresh == 1 || now - then <= f->partner_share - f->old_partner_share ||
            (!is_number && q->space->weights[row->word] < q->space->telling_weight))
            continue;
        const dossier *file = q->files->terms[row->word];
        f->partner = row->word;
        f->partner_side = side;
        f->partner_share = now;
        f->old_partner_share = then;
        f->partner_is_common = is_number || (file && !is_always_capital(&file->trail, file->trail.count));
    }
}

static bool rewords(const sighting *a, const sighting *b)
{
    unsigned shared = 0;
    for (size_t i = 0; i < CONTEXT_SIZE && a->context[i] != TERM_NONE; i++)
        for (size_t j = 0; j < CONTEXT_SIZE; j++)
            shared += a->context[i] == b->context[j];
    return shared >= CONTEXT_SIZE / 2;
}

/* A running story carries the same background from day to day, lightly reworded. */
static float echo_share(const group *g)
{
    uint32_t echoes = 0;
    for (uint32_t i = 1; i < g->count; i++) {
        bool is_echo = false;
        for (uint32_t j = i - MIN(i, ECHO_REACH); j < i; j++)
            is_echo |= rewords(group_use(g, i), group_use(g, j));
        echoes += is_echo;
    }
    return share_of(echoes, g);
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
    for (uint32_t place = 0; place < count; place++) {
        const sighting *u = &t->items[place];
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
    return different == SURNAMES_MIN && portion_share(full) >= 0.6f && is_always_capital(t, count);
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
        compare_side(q, side, fresh, old, f);
    f->echo = echo_share(fresh);
    f->capitals = capital_share(fresh);
    f->old_capitals = capital_share(old);
    f->personal = personal_share(q->files, fresh, old);
}
