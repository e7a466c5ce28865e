#include "drift/trend.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/quick_log.h"
#include "drift/likeness.h"

enum { N = SPACE_DIMENSIONS };
#define USUAL_POINTS 192.f /* The memory of the slow means. */
#define LATELY_POINTS 33.f /* That of the fast sums. */
#define UNREST_FIRST 0.5f
#define UNREST_RATE 0.05f
#define UNREST_MAX 3.f
#define SOUGHT_SHARE 0.3f    /* The change looked for: another word's uses take this share, ... */
#define FOREIGN_STRANGE 0.8f /* ... and this share of those is strange. */
#define ESTRANGEMENT_MAX 12.f

/* A cloud's points from `first` on, and how far the term's stories and the stream's are numbered. */
typedef struct {
    const cloud *cloud;
    uint32_t first;
    uint32_t last_use, last_story;
} stretch;

/* Its halves name two bits of the filter. */
static uint64_t neighbour_hash(const sighting *u, unsigned side)
{
    return hash_mix((uint64_t)u->neighbours[side] * SIDE_COUNT + side);
}

static void fill_filter(trend *t, const sighting *uses, uint32_t count)
{
    memset(t->neighbours, 0, sizeof t->neighbours);
    for (const sighting *u = uses; u < uses + count; u++)
        for (unsigned side = 0; side < SIDE_COUNT; side++)
            for (uint64_t hash = neighbour_hash(u, side), i = 0; i < 2; i++, hash >>= 32)
                t->neighbours[hash % TREND_FILTER_BITS / 8] |= 1 << hash % 8;
    t->filter_age = 0;
}

static bool is_known(const trend *t, const sighting *u, unsigned side)
{
    unsigned known = 1;
    for (uint64_t hash = neighbour_hash(u, side), i = 0; i < 2; i++, hash >>= 32)
        known &= t->neighbours[hash % TREND_FILTER_BITS / 8] >> hash % 8;
    return known;
}

/* From 0 to 1. It follows likeness.c, as if each known neighbour had been seen once. */
static float strangeness_of(const trend *t, const lexicon *lex, const sighting *u, float subject)
{
    float odds = 1;
    for (unsigned side = 0; side < SIDE_COUNT; side++) {
        uint32_t word = u->neighbours[side];
        if (word == TERM_NONE)
            continue;
        float rarity = (float)lex->tokens / (lex->counts[word] + 1);
        odds *= is_known(t, u, side) ? 1 + MIN(rarity / USUAL_POINTS, 30) : LIKENESS_NOVELTY;
    }
    float familiarity = LIKENESS_SUBJECT_WEIGHT * subject + LIKENESS_FORM_WEIGHT * quick_log(odds);
    return CLAMP(0.5f - 0.7f * familiarity, 0, 1);
}

static float capital_excess(const trend *t, const sighting *u)
{
    return u->flags & SIGHTING_CASED ? (float)((u->flags & SIGHTING_CAPITAL) != 0) - t->capitals : 0;
}

/* Page's cumulative sum test, on the share of strange points. */
static void weigh_points(trend *t, const space *s, stretch fresh, const float *usual)
{
    const trail *uses = fresh.cloud->trail;
    float share = CLAMP(t->strange, 0.02f, 0.6f), raised = share + SOUGHT_SHARE * (FOREIGN_STRANGE - share);
    float if_strange = logf(raised / share), if_familiar = logf((1 - raised) / (1 - share));
    float subjects[TRAIL_USES_MAX], scale = 1 / (sqrtf(space_dot(usual, usual)) + 1e-6f);
    cloud_project(fresh.cloud, usual, subjects);
    for (uint32_t i = fresh.first; i < uses->count; i++) {
        const sighting *u = &uses->items[i];
        float strange = strangeness_of(t, s->lex, u, scale * subjects[i]);
        float evidence = t->estrangement + strange * if_strange + (1 - strange) * if_familiar;
        t->estrangement = CLAMP(evidence, 0, ESTRANGEMENT_MAX);
        t->new_capitals += capital_excess(t, u);
        t->points++;
        t->strange += (strange - t->strange) / t->points;
        t->capitals += capital_excess(t, u) / t->points;
    }
}

/* Moves both vectors. Returns by how much `lately` is longer than by chance. */
static float move_vectors(trend *t, stretch fresh, float *usual, float keep)
{
    float lately[N], departure[N], count = (float)(fresh.cloud->trail->count - fresh.first);
    cloud_sum_between(fresh.cloud, fresh.first, fresh.cloud->trail->count, departure);
    float squares = count * (1 + space_dot(usual, usual)) - 2 * space_dot(departure, usual);
    t->chance = t->chance * keep * keep + MAX(squares, 1e-6f);
    vector_add(departure, -count, usual, N);
    vector_add(usual, 1 / t->points, departure, N);
    vector_to_half(t->usual, usual, N);
    vector_from_half(lately, t->lately, N);
    vector_add(departure, keep, lately, N);
    vector_to_half(t->lately, departure, N);
    return MAX(space_dot(departure, departure) / t->chance - 1, 0);
}

/* Most words move with the news all the time, and names most of all. What marks a new sense is a move that is
 * large for this word and comes on top of its usual uses. It brings strange contexts or capitals, or else it
 * is very large. */
static float urge_of(const trend *t, float excess)
{
    float pace = (t->seen + 2) / (t->expected + 2), move = 1 + excess;
    float news = powf(1 + t->estrangement, 3) * powf(MAX(t->new_capitals, 1), 2) + move * move / 8;
    return news * move * powf(pace / (1 + t->unrest), 3) * expf(-2 * t->capitals - 4);
}

static float add_stretch(trend *t, const space *s, stretch fresh)
{
    float usual[N], keep = expf(-(float)(fresh.cloud->trail->count - fresh.first) / LATELY_POINTS);
    float uses = numbers_between(t->last_use, fresh.last_use),
          stories = numbers_between(t->last_story, fresh.last_story);
    t->new_capitals *= keep;
    t->seen = t->seen * keep + uses;
    t->expected = t->expected * keep + stories * t->uses / t->stories;
    vector_from_half(usual, t->usual, N);
    weigh_points(t, s, fresh, usual);
    float excess = move_vectors(t, fresh, usual, keep), urge = urge_of(t, excess);

    float kept = MIN(USUAL_POINTS / t->points, 1);
    t->points *= kept;
    t->uses = (t->uses + uses) * kept;
    t->stories = (t->stories + stories) * kept;
    t->unrest += UNREST_RATE * (MIN(excess, UNREST_MAX) - t->unrest);
    t->last_use = fresh.last_use;
    t->last_story = fresh.last_story;
    return urge;
}

/* The trail's last quarter is news. The quarter before it shows how strange a point is as a rule. */
float trend_begin(trend *t, const space *s, const cloud *all, uint32_t last_story)
{
    const sighting *items = all->trail->items;
    uint32_t middle = all->trail->count / 2, split = all->trail->count - middle / 2;
    *t = (trend){.points = (float)split,
                 .uses = numbers_between(items[0].ordinal, items[split].ordinal) + 1,
                 .stories = numbers_between(items[0].story, items[split].story) + 1,
                 .unrest = UNREST_FIRST,
                 .last_use = items[split].ordinal,
                 .last_story = items[split].story};
    float usual[N], subjects[TRAIL_USES_MAX];
    cloud_sum_between(all, 0, middle, usual);
    vector_normalise(usual, N);
    cloud_project(all, usual, subjects);
    fill_filter(t, items, middle);
    for (uint32_t i = middle; i < split; i++)
        t->strange += strangeness_of(t, s->lex, &items[i], subjects[i]) / (float)(split - middle);
    for (uint32_t i = 0; i < split; i++)
        t->capitals += capital_excess(t, &items[i]) / (float)(i + 1);
    cloud_sum_between(all, 0, split, usual);
    vector_scale(usual, 1 / t->points, N);
    vector_to_half(t->usual, usual, N);
    fill_filter(t, items, split);
    return add_stretch(t, s, (stretch){all, split, all->trail->stories, last_story});
}

float trend_add(trend *t, const space *s, const cloud *fresh, const trail *all, uint32_t last_story)
{
    t->filter_age += (float)fresh->trail->count;
    if (t->filter_age > (float)all->count / 4)
        fill_filter(t, all->items, all->count - MAX(all->count / 5, fresh->trail->count));
    return add_stretch(t, s, (stretch){fresh, 0, all->stories, last_story});
}

void trend_calm(trend *t)
{
    t->estrangement *= 0.7f;
}

void trend_forget_numbers(trend *t)
{
    t->filter_age = TRAIL_USES_MAX;
}

#define EACH_NUMBER(DO)                                                                                   \
    DO(filter_age), DO(points), DO(uses), DO(stories), DO(strange), DO(capitals), DO(unrest), DO(chance), \
        DO(seen), DO(expected), DO(new_capitals), DO(estrangement)

void trend_put(sink *s, const trend *t)
{
    PUT_ARRAY(s, t->usual, N);
    PUT_ARRAY(s, t->lately, N);
    PUT_ARRAY(s, t->neighbours, TREND_FILTER_BITS / 8);
#define PUT(number) put_f32(s, t->number)
    EACH_NUMBER(PUT);
    put_u32(s, t->last_use);
    put_u32(s, t->last_story);
}

trend trend_get(source *s)
{
    trend t;
    GET_ARRAY(s, t.usual, N);
    GET_ARRAY(s, t.lately, N);
    GET_ARRAY(s, t.neighbours, TREND_FILTER_BITS / 8);
#define GET(number) source_require(s, isfinite(t.number = get_f32(s)))
    EACH_NUMBER(GET);
    t.last_use = get_u32(s);
    t.last_story = get_u32(s);
    source_require(s, t.points > 0 && t.uses > 0 && t.stories > 0);
    return t;
}
