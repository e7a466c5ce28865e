#include "drift/roster.h"

#include "base/memory.h"

#include <math.h>

enum {
    WINDOW_USES = 32,  /* A share is judged each time so many uses have gathered. */
    LEVEL_USES = 256,  /* The memory of the share that it is judged against. */
    SILENT_DAYS = 180, /* A sense that goes unused for so long is dormant. */
    MISSED_USES = 12,  /* An atom must also have missed so many uses, at its old rate. */
    RETURN_USES = 3,
    RETURN_DAYS = 45, /* The longest gap between the uses that bring a sense back. */
    ESTABLISHED_USES = 6,
};
#define ATOM_WEIGHT_MIN 0.2f
#define ATOM_THRESHOLD 0.3f
#define MERGE_COSINE (SAME_SENSE_COSINE + 0.05f)
#define TURN_EVIDENCE 10.f
#define TURN_SHARE 0.25f

/* The senses' unit vectors under today's model. */
typedef struct {
    float rows[ROSTER_MAX][SPACE_DIMENSIONS];
} bearings;

/* False for an atom that has been retired. */
static bool find_bearing(const followed_sense *sense, const space *s, float *out)
{
    const lexicon *lex = s->lex;
    if (sense->key.born) {
        space_embed_cues(s, sense->cues.items, sense->cues.count, out);
        return true;
    }
    if (sense->atom >= lex->atom_count || lex->atom_ids[sense->atom] != sense->key.number)
        return false;
    memcpy(out, s->atoms[sense->atom], sizeof *s->atoms);
    return true;
}

static void drop_sense(roster *r, uint32_t place)
{
    r->count--;
    memmove(r->items + place, r->items + place + 1, (r->count - place) * sizeof *r->items);
}

static void append_sense(roster *r, const followed_sense *sense)
{
    RESIZE(r->items, r->count + 1);
    r->items[r->count++] = *sense;
}

/* Also lets go of retired atoms. */
static void take_bearings(roster *r, const space *s, bearings *out)
{
    for (uint32_t i = 0; i < r->count;)
        if (find_bearing(&r->items[i], s, out->rows[i]))
            i++;
        else
            drop_sense(r, i);
}

/* For each use, the place of the nearest sense that is near enough, or ROSTER_MAX. */
static void find_owners(const roster *r, const bearings *b, const cloud *c, uint8_t *owners)
{
    uint32_t count = c->trail->count;
    float cosines[TRAIL_USES_MAX], best[TRAIL_USES_MAX];
    memset(best, 0, count * sizeof *best);
    memset(owners, ROSTER_MAX, count);
    for (uint32_t i = 0; i < r->count && count > 0; i++) {
        cloud_project(c, b->rows[i], cosines);
        for (uint32_t u = 0; u < count; u++)
            if (cosines[u] >= r->items[i].threshold && cosines[u] > best[u]) {
                best[u] = cosines[u];
                owners[u] = (uint8_t)i;
            }
    }
}

static void count_match(followed_sense *sense, const sighting *u)
{
    int32_t day = u->day;
    if (sense->dormant && day - sense->latest.day > RETURN_DAYS) {
        sense->matches = 0;
        sense->window = (portion){0, 1};
    }
    if (sense->matches++ == 0)
        sense->first_day = day;
    if (day >= sense->latest.day)
        sense->latest = *u;
    sense->window.in++;
}

static bool has_fallen_silent(const followed_sense *sense, int32_t today)
{
    int64_t silence = today - sense->latest.day, life = MAX(sense->latest.day - sense->first_day, 30);
    return silence >= SILENT_DAYS && (sense->key.born || sense->matches * silence >= MISSED_USES * life);
}

static bool has_moved(portion high, portion low)
{
    return portion_evidence(high, low) >= TURN_EVIDENCE &&
           portion_share(high) - portion_share(low) >= TURN_SHARE;
}

/* Returns whether the sense took a turn. */
static bool judge(followed_sense *sense, int32_t today, turn *out)
{
    portion level = sense->level, window = sense->window;
    *out = (turn){.sense = sense->key, .before = level, .after = window, .example = sense->latest};
    if (sense->dormant) {
        if (sense->matches < RETURN_USES) {
            sense->window.all = MIN(window.all, LEVEL_USES);
            return false;
        }
        out->kind = TURN_RETURNED;
        sense->dormant = false;
        sense->matches = MAX(sense->matches, ESTABLISHED_USES);
    } else if (has_fallen_silent(sense, today)) {
        out->kind = TURN_DORMANT;
        out->after = window = (portion){0, window.all};
        sense->dormant = true;
        sense->matches = 0;
    } else if (window.all < WINDOW_USES) {
        return false;
    } else if (has_moved(window, level) || has_moved(level, window)) {
        out->kind = portion_share(window) > portion_share(level) ? TURN_ROSE : TURN_FADED;
    } else {
        level = (portion){level.in + window.in, level.all + window.all};
        sense->level = level.all > LEVEL_USES ? (portion){level.in / 2, level.all / 2} : level;
        sense->window = (portion){0};
        return false;
    }
    sense->level = window;
    sense->window = (portion){0};
    return true;
}

/* Born senses are made distinct, but the model may come to see two of them as one. The older lives on. */
static bool merge_twins(roster *r, const bearings *b, turn *out)
{
    for (uint32_t late = 1; late < r->count; late++)
        for (uint32_t early = 0; early < late; early++) {
            followed_sense *kept = &r->items[early], *gone = &r->items[late];
            if (!kept->key.born || !gone->key.born || space_dot(b->rows[early], b->rows[late]) < MERGE_COSINE)
                continue;
            *out = (turn){.kind = TURN_MERGED, .sense = gone->key, .into = kept->key};
            if (gone->latest.day > kept->latest.day)
                kept->latest = gone->latest;
            out->example = kept->latest;
            drop_sense(r, late);
            return true;
        }
    return false;
}

size_t roster_follow(roster *r, const space *s, const cloud *fresh, int32_t today, turn *out)
{
    size_t turns = 0;
    bearings b;
    if (fresh->trail->count > 0) {
        take_bearings(r, s, &b);
        if (merge_twins(r, &b, out)) {
            turns++;
            take_bearings(r, s, &b);
        }
    }
    uint8_t owners[TRAIL_USES_MAX];
    find_owners(r, &b, fresh, owners);
    for (uint32_t u = 0; u < fresh->trail->count; u++) {
        for (uint32_t i = 0; i < r->count; i++)
            r->items[i].window.all++;
        if (owners[u] < r->count)
            count_match(&r->items[owners[u]], &fresh->trail->items[u]);
    }
    for (uint32_t i = 0; i < r->count; i++)
        turns += judge(&r->items[i], today, &out[turns]);
    return turns;
}

static bool is_covered(const roster *r, const bearings *b, const float *atom)
{
    for (uint32_t i = 0; i < r->count; i++)
        if (space_dot(b->rows[i], atom) >= SAME_SENSE_COSINE)
            return true;
    return false;
}

static void count_history(roster *r, uint32_t first_new, const bearings *b, const cloud *c)
{
    uint8_t owners[TRAIL_USES_MAX];
    find_owners(r, b, c, owners);
    for (uint32_t u = 0; u < c->trail->count; u++)
        if (owners[u] >= first_new && owners[u] < r->count)
            count_match(&r->items[owners[u]], &c->trail->items[u]);
    for (uint32_t i = r->count; i-- > first_new;) {
        followed_sense *sense = &r->items[i];
        sense->level = (portion){sense->matches, c->trail->count};
        sense->window = (portion){0};
        if (sense->matches < ESTABLISHED_USES)
            drop_sense(r, i);
    }
}

void roster_adopt_atoms(roster *r, const space *s, uint32_t term, const cloud *c)
{
    const lexicon *lex = s->lex;
    bearings b;
    take_bearings(r, s, &b);
    uint32_t first_new = r->count;
    for (size_t at = (size_t)term * CODE_SIZE; at < (size_t)(term + 1) * CODE_SIZE; at++) {
        uint16_t atom = lex->code_atoms[at];
        if (atom == ATOM_NONE || lex->code_weights[at] < ATOM_WEIGHT_MIN || r->count >= ROSTER_MAX / 2)
            break;
        memcpy(b.rows[r->count], s->atoms[atom], sizeof s->atoms[atom]);
        if (is_covered(r, &b, b.rows[r->count]))
            continue;
        append_sense(r, &(followed_sense){.key = {lex->atom_ids[atom], false},
                                          .atom = atom,
                                          .threshold = ATOM_THRESHOLD,
                                          .adopted_day = c->trail->items[c->trail->count - 1].day,
                                          .latest.day = DAY_FIRST});
    }
    if (r->count > first_new)
        count_history(r, first_new, &b, c);
    if (first_new == 0 && r->count == 1)
        roster_free(r);
}

/* The born sense takes the place of any atom that has already caught up with it. */
bool roster_add_born(roster *r, const space *s, const followed_sense *sense)
{
    bearings b;
    float direction[SPACE_DIMENSIONS];
    take_bearings(r, s, &b);
    find_bearing(sense, s, direction);
    for (uint32_t i = r->count; i-- > 0;)
        if (!r->items[i].key.born && space_dot(b.rows[i], direction) >= SAME_SENSE_COSINE)
            drop_sense(r, i);
    if (r->count == ROSTER_MAX)
        return false;
    append_sense(r, sense);
    return true;
}

const followed_sense *roster_nearest(const roster *r, const space *s, const float *direction, int32_t day,
                                     float *cosine)
{
    const followed_sense *nearest = NULL;
    *cosine = 0;
    for (uint32_t i = 0; i < r->count; i++) {
        const followed_sense *sense = &r->items[i];
        float bearing[SPACE_DIMENSIONS];
        if ((!sense->key.born && sense->adopted_day >= day) || !find_bearing(sense, s, bearing))
            continue;
        float product = space_dot(bearing, direction);
        if (product > *cosine) {
            *cosine = product;
            nearest = sense;
        }
    }
    return nearest;
}

bool roster_has_born(const roster *r)
{
    for (uint32_t i = 0; i < r->count; i++)
        if (r->items[i].key.born)
            return true;
    return false;
}

void roster_renumber(roster *r, const uint32_t *renumbered)
{
    for (uint32_t i = 0; i < r->count; i++) {
        cue_list *cues = &r->items[i].cues, kept = {0};
        for (uint32_t c = 0; c < cues->count; c++)
            if (renumbered[cues->items[c].id] != TERM_NONE)
                kept.items[kept.count++] = (ranked){renumbered[cues->items[c].id], cues->items[c].score};
        *cues = kept;
        sighting_renumber(&r->items[i].latest, renumbered);
    }
}

size_t roster_bytes(const roster *r)
{
    return r->count * sizeof *r->items;
}

void roster_free(roster *r)
{
    free(r->items);
    *r = (roster){0};
}

static void put_portion(sink *s, portion t)
{
    put_u32(s, t.in);
    put_u32(s, t.all);
}

static portion get_portion(source *s)
{
    portion t;
    t.in = get_u32(s);
    t.all = get_u32(s);
    source_require(s, t.in <= t.all);
    return t;
}

void roster_put(sink *s, const roster *r)
{
    put_u32(s, r->count);
    for (uint32_t i = 0; i < r->count; i++) {
        const followed_sense *sense = &r->items[i];
        put_u64(s, sense->key.number);
        put_u32(s, sense->key.born | sense->dormant << 1 | (uint32_t)sense->atom << 16);
        put_f32(s, sense->threshold);
        put_portion(s, sense->level);
        put_portion(s, sense->window);
        put_u32(s, sense->matches);
        put_day(s, sense->adopted_day);
        put_day(s, sense->first_day);
        sightings_put(s, &sense->latest, 1);
        put_u32(s, sense->cues.count);
        for (uint32_t c = 0; c < sense->cues.count; c++) {
            put_u32(s, sense->cues.items[c].id);
            put_f32(s, sense->cues.items[c].score);
        }
    }
}

static followed_sense get_sense(source *s, uint32_t term_count)
{
    followed_sense sense = {.key.number = get_u64(s)};
    uint32_t flags = get_u32(s);
    sense.key.born = flags & 1;
    sense.dormant = flags & 2;
    sense.atom = flags >> 16;
    sense.threshold = get_f32(s);
    sense.level = get_portion(s);
    sense.window = get_portion(s);
    sense.matches = get_u32(s);
    sense.adopted_day = get_day(s);
    sense.first_day = get_day(s);
    sense.latest = sighting_get(s, term_count);
    uint32_t cues = get_u32(s);
    while (sense.cues.count < cues && source_require(s, cues <= CUES_MAX)) {
        ranked *cue = &sense.cues.items[sense.cues.count++];
        cue->id = get_u32(s);
        cue->score = get_f32(s);
        source_require(s, cue->id < term_count && isfinite(cue->score));
    }
    return sense;
}

roster roster_get(source *s, uint32_t term_count)
{
    roster r = {0};
    uint32_t count = get_u32(s);
    while (r.count < count && source_require(s, count <= ROSTER_MAX)) {
        followed_sense sense = get_sense(s, term_count);
        append_sense(&r, &sense);
    }
    return r;
}
