#include "drift/harvest.h"

#include "base/hash.h"
#include "base/memory.h"

typedef struct {
    uint32_t met_in; /* The visit during which the term was last met, or 0. */
    trail_room room;
} gate;

typedef struct {
    uint32_t term;
    spot spot;
} pick;

typedef struct {
    dossiers *files;
    const harvest *harvest;
    const wishes *asked;
    const space *space;
    gate *gates;
    uint32_t visit;
    float rank; /* Of the story being visited. */
    pick *picks;
    size_t pick_count, pick_capacity;
} reaper;

static trail_room room_for(reaper *r, uint32_t term)
{
    dossiers *files = r->files;
    if (term == files->term_count)
        return trail_room_left(&files->stream, files->today);
    uint64_t hash = r->harvest->round->lexicon->hashes[term];
    /* The contexts of a word such as "the" are the whole stream's. */
    if (r->space->weights[term] < r->space->telling_weight / 2 && !hash_set_has(r->asked->watched, hash))
        return (trail_room){0};
    return trail_room_left(&dossiers_open(files, term)->trail, files->today);
}

static void meet(reaper *r, uint32_t term, spot at)
{
    if (term == TERM_NONE || r->gates[term].met_in == r->visit)
        return;
    gate *g = &r->gates[term];
    if (g->met_in == 0)
        g->room = room_for(r, term);
    g->met_in = r->visit;
    r->harvest->stories[term]++;
    if (g->room.uses == 0 || r->rank > g->room.rank_max)
        return;
    g->room.uses--;
    RESERVE(r->picks, r->pick_capacity, r->pick_count + 1);
    r->picks[r->pick_count++] = (pick){term, at};
}

static void visit_sentence(reaper *r, const chunk *text, spot at)
{
    const chunk_sentence *in = &text->sentences[at.sentence];
    for (at.token = in->first_token; at.token < in->first_token + in->token_count; at.token++) {
        meet(r, text->words[at.token], at);
        if (r->asked->watched.count > 0)
            meet(r, text->phrases[at.token], at);
    }
}

/* A term's first use in the text stands for the story, as that is where a name is given in full. The title
 * comes last, since its capitals say nothing. */
static void visit_story(reaper *r, const chunk *text, uint32_t place)
{
    const chunk_story *story = &text->stories[place];
    uint32_t first = story->first_sentence;
    r->visit++;
    for (int in_title = 0; in_title <= 1; in_title++)
        for (uint32_t at = first; at < first + story->sentence_count; at++)
            if ((text->sentences[at].flags & SENTENCE_TITLE) == in_title)
                visit_sentence(r, text, (spot){place, at, 0});

    rng random = {hash_mix(r->files->seed ^ story->number)};
    spot any = {place, first + rng_below(&random, story->sentence_count), 0};
    const chunk_sentence *in = &text->sentences[any.sentence];
    any.token = in->first_token + rng_below(&random, in->token_count);
    meet(r, r->files->term_count, any);
}

/* Stories are visited by rank, so the first uses that a term meets are a fair sample. */
static void visit_stories(reaper *r, const chunk *text)
{
    ranked *order = NEW(ranked, text->story_count);
    size_t count = 0;
    for (uint32_t i = 0; i < text->story_count; i++) {
        const chunk_story *story = &text->stories[i];
        if (story->time_s == TIME_NONE || story->sentence_count == 0 ||
            hash_set_has(r->asked->muted_sources, story->source))
            continue;
        outlets_count(&r->files->outlets, (uint16_t)story->source);
        order[count++] = (ranked){i, -trail_rank((uint32_t)story->number, r->files->seed)};
    }
    ranked_sort(order, count);
    for (size_t i = 0; i < count; i++) {
        r->rank = -order[i].score;
        visit_story(r, text, order[i].id);
    }
    free(order);
}

/* A counting sort. Each start serves as the cursor of the list before it, and so ends up in its place. */
static void sort_by_term(const reaper *r, size_t lists, harvest *h)
{
    h->starts = NEW(uint32_t, lists + 2);
    for (size_t i = 0; i < r->pick_count; i++)
        h->starts[r->picks[i].term + 2]++;
    for (size_t list = 2; list <= lists; list++)
        h->starts[list] += h->starts[list - 1];
    h->spots = NEW(spot, r->pick_count);
    for (size_t i = 0; i < r->pick_count; i++)
        h->spots[h->starts[r->picks[i].term + 1]++] = r->picks[i].spot;
}

harvest harvest_take(dossiers *files, const round_view *round, const space *s, const wishes *asked)
{
    size_t lists = (size_t)files->term_count + 1;
    harvest h = {round, scene_new(round->text, s), .stories = NEW(uint32_t, lists)};
    reaper r = {files, &h, asked, s, .gates = NEW(gate, lists)};
    visit_stories(&r, round->text);
    sort_by_term(&r, lists, &h);
    free(r.picks);
    free(r.gates);
    return h;
}

void harvest_free(harvest *h)
{
    scene_free(&h->scene);
    free(h->stories);
    free(h->starts);
    free(h->spots);
    *h = (harvest){0};
}

uint32_t harvest_store(const harvest *h, uint32_t term, trail *t, int32_t today,
                       sighting added[TRAIL_INTAKE_MAX])
{
    const lexicon *lex = h->round->lexicon;
    bool is_phrase = term < lex->term_count && lex->kinds[term] & TERM_PHRASE;
    enum { AHEAD = 4 };
    uint32_t count = 0, all = h->starts[lex->term_count + 1];
    for (uint32_t i = h->starts[term]; i < h->starts[term + 1]; i++) {
        scene_prefetch(&h->scene, h->spots[MIN(i + AHEAD, all - 1)]);
        added[count] = scene_sighting(&h->scene, h->spots[i], is_phrase ? 2 : 1);
        added[count].day = MIN(added[count].day, today);
        count += added[count].context[0] != TERM_NONE;
    }
    return trail_add(t, added, count, h->stories[term], today);
}
