/* Bottom-k sampling (Cohen and Kaplan, "Summarizing data using bottom-k sketches", 2007).
 *
 * A counting sort lists each term's sentences, so that the sampling itself walks memory in order. k is not
 * fixed. A round that holds much of all that was seen of a term gets that part of SAMPLE_TERM_USES, so that a
 * corpus of one or two rounds still has a full sample. */
#include "model/sampler.h"

#include "base/hash.h"
#include "base/memory.h"

/* A story, in the order of the walk. */
typedef struct {
    int32_t period;
    uint32_t story;
    uint64_t source, number;
} stop;

typedef struct {
    const round_view *round;
    stop *stops;
    uint32_t *stop_of; /* For each sentence. */
    uint64_t no_source;

    /* Of the period in hand. */
    uint32_t *terms, term_count; /* Those in use. */
    uint32_t *cursors;           /* For each term its count of uses, and later the end of its list. */
    uint32_t *lists;             /* The sentence of every use, term by term. */
} sampler;

/* The uses of lowest rank so far, with the rank in the high half and the sentence in the low. Once it is full
 * it is a heap, with the highest on top. */
typedef struct {
    uint64_t items[SAMPLE_TERM_USES];
    uint32_t count, capacity;
} selection;

uint32_t use_rank(uint64_t term_hash, const use *u)
{
    uint64_t place = u->extra ? (uint64_t)u->typed_at * 2 + u->in_title + 1 : 0;
    return (uint32_t)(hash_pair(term_hash, u->story ^ place << 36) >> 33) | (u->extra ? RANK_EXTRA : 0);
}

static void sift_down(selection *s, size_t at, uint64_t item)
{
    for (size_t child; (child = 2 * at + 1) < s->count; at = child) {
        child += child + 1 < s->count && s->items[child + 1] > s->items[child];
        if (s->items[child] < item)
            break;
        s->items[at] = s->items[child];
    }
    s->items[at] = item;
}

static void offer(selection *s, uint32_t rank, uint32_t sentence_index)
{
    uint64_t item = (uint64_t)rank << 32 | sentence_index;
    if (s->count < s->capacity) {
        s->items[s->count++] = item;
        for (size_t at = s->count == s->capacity ? s->count / 2 : 0; at-- > 0;)
            sift_down(s, at, s->items[at]);
    } else if (item < s->items[0]) {
        sift_down(s, 0, item);
    }
}

/* Words outside the vocabulary are sampled too, so that one that enters later has its first uses. They are
 * numbered after the lexicon's terms. */
static uint32_t word_at(const round_view *round, uint32_t at)
{
    uint32_t word = round->text->words[at];
    if (word != TERM_NONE || !(round->draft->tokens[at] & DRAFT_STRANGER))
        return word;
    return round->lexicon->term_count + (round->draft->tokens[at] ^ DRAFT_STRANGER);
}

static inline void note_use(sampler *s, uint32_t term, uint32_t sentence_index, bool counting)
{
    if (term == TERM_NONE)
        return;
    uint32_t place = s->cursors[term]++;
    if (counting) {
        s->terms[s->term_count] = term;
        s->term_count += place == 0;
    } else {
        s->lists[place] = sentence_index;
    }
}

static inline void walk(sampler *s, uint32_t first_stop, uint32_t end_stop, bool counting)
{
    const chunk *text = s->round->text;
    for (uint32_t i = first_stop; i < end_stop; i++) {
        const chunk_story *story = &text->stories[s->stops[i].story];
        for (uint32_t n = story->first_sentence; n < story->first_sentence + story->sentence_count; n++) {
            chunk_sentence line = text->sentences[n];
            s->stop_of[n] = i;
            for (uint32_t at = line.first_token; at < line.first_token + line.token_count; at++) {
                note_use(s, word_at(s->round, at), n, counting);
                note_use(s, text->phrases[at], n, counting);
            }
        }
    }
}

static void list_uses(sampler *s, uint32_t first_stop, uint32_t end_stop)
{
    uint32_t total = s->term_count = 0;
    walk(s, first_stop, end_stop, true);
    for (uint32_t i = 0; i < s->term_count; i++) {
        uint32_t count = s->cursors[s->terms[i]];
        s->cursors[s->terms[i]] = total;
        total += count;
    }
    RESIZE(s->lists, total);
    walk(s, first_stop, end_stop, false);
}

static use use_of(const sampler *s, uint32_t sentence_index, bool extra)
{
    const chunk_sentence *line = &s->round->text->sentences[sentence_index];
    return (use){s->stops[s->stop_of[sentence_index]].number, line->typed_at, line->typed_size,
                 line->flags & SENTENCE_TITLE, extra};
}

/* Counts the stories and sources, and offers one use of each story. Moves the sentences of the other uses to
 * the front of the list, each once, and returns how many they are. */
static uint32_t offer_stories(const sampler *s, uint32_t *list, usage *found, selection *chosen)
{
    uint32_t extras = 0;
    uint64_t last_source = s->no_source;
    for (uint32_t first = 0, end; first < found->uses; first = end) {
        uint32_t place = s->stop_of[list[first]];
        for (end = first + 1; end < found->uses && s->stop_of[list[end]] == place;)
            end++;
        const stop *story = &s->stops[place];
        found->stories++;
        found->sources += story->source != last_source && story->source != s->no_source;
        last_source = story->source;

        uint32_t rank = use_rank(found->term_hash, &(use){.story = story->number});
        uint32_t leader = list[first + rng_below(&(rng){rank}, end - first)];
        offer(chosen, rank, leader);
        for (uint32_t i = first, last = leader; found->stories < chosen->capacity && i < end; i++)
            if (list[i] != leader && list[i] != last)
                last = list[extras++] = list[i];
    }
    return found->stories < chosen->capacity ? extras : 0;
}

static void sample_term(const sampler *s, uint32_t term, uint32_t *list, usage *found, use *sample)
{
    const lexicon *lex = s->round->lexicon;
    bool known = term < lex->term_count;
    float part = (float)found->uses / MAX(known ? lex->counts[term] : 0, (float)found->uses);
    selection chosen;
    chosen.count = 0;
    chosen.capacity = MAX(SAMPLE_PERIOD_USES, (uint32_t)(part * SAMPLE_TERM_USES));
    found->term_hash = known ? lex->hashes[term] : s->round->draft->strangers.hashes[term - lex->term_count];

    uint32_t extras = offer_stories(s, list, found, &chosen);
    for (uint32_t i = 0; i < extras; i++) {
        use extra = use_of(s, list[i], true);
        offer(&chosen, use_rank(found->term_hash, &extra), list[i]);
    }
    for (uint32_t i = 0; i < chosen.count; i++)
        sample[i] = use_of(s, (uint32_t)chosen.items[i], chosen.items[i] >> 32 & RANK_EXTRA);
    found->sample_count = chosen.count;
}

static void sample_period(sampler *s, int32_t period, usage_fn *take, void *context)
{
    use sample[SAMPLE_TERM_USES];
    for (uint32_t i = 0, first = 0; i < s->term_count; i++) {
        uint32_t term = s->terms[i];
        usage found = {.period = period, .uses = s->cursors[term] - first, .sample = sample};
        sample_term(s, term, s->lists + first, &found, sample);
        take(context, &found);
        first = s->cursors[term];
        s->cursors[term] = 0;
    }
}

static int by_period_and_source(const void *left, const void *right)
{
    const stop *a = left, *b = right;
    if (a->period != b->period)
        return a->period < b->period ? -1 : 1;
    if (a->source != b->source)
        return a->source < b->source ? -1 : 1;
    return (a->story > b->story) - (a->story < b->story);
}

void sampler_run(const round_view *round, period_kind period, usage_fn *take, void *context)
{
    const chunk *text = round->text;
    uint32_t term_count = round->lexicon->term_count + round->draft->strangers.count;
    sampler s = {.round = round,
                 .stops = NEW(stop, text->story_count),
                 .stop_of = NEW(uint32_t, text->sentence_count),
                 .no_source = hash_bytes((span){0}),
                 .terms = NEW(uint32_t, term_count + 1),
                 .cursors = NEW(uint32_t, term_count)};
    for (uint32_t i = 0; i < text->story_count; i++) {
        const chunk_story *story = &text->stories[i];
        s.stops[i] = (stop){period_of(period, story->time_s), i, story->source, story->number};
    }
    qsort(s.stops, text->story_count, sizeof *s.stops, by_period_and_source);
    for (uint32_t first = 0, end = 0; first < text->story_count; first = end) {
        while (end < text->story_count && s.stops[end].period == s.stops[first].period)
            end++;
        list_uses(&s, first, end);
        sample_period(&s, s.stops[first].period, take, context);
    }
    free(s.lists);
    free(s.cursors);
    free(s.terms);
    free(s.stop_of);
    free(s.stops);
}
