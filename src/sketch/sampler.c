/* Bottom-k sampling (Cohen and Kaplan, "Summarizing data using bottom-k sketches", 2007).
 *
 * The stories of each period are walked twice: once to count, which sizes each term's heap, and once to fill
 * the heaps. k is not fixed. A round that holds much of all that was seen of a term gets that part of
 * SAMPLE_TERM_USES, so that a corpus of one or two rounds still has a full sample. */
#include "sketch/sampler.h"

#include "base/hash.h"
#include "base/memory.h"
#include "text/reading.h"

#define RANK_EXTRA (UINT32_C(1) << 31)
#define NO_SENTENCE UINT32_MAX

typedef struct {
    uint64_t hash;
    uint32_t term, uses, stories, sources;
    uint32_t last_story, last_source; /* Places in the walk, from 1. */
    uint32_t leader, leader_rank;     /* The sentence that stands for the story in hand, so far. */
    uint32_t last_sentence;
    uint32_t heap_at;
    uint16_t heap_count, heap_capacity;
} tally;

typedef struct {
    int32_t period;
    uint32_t story;
    uint64_t source;
} stop;

typedef struct {
    const chunk *text;
    const lexicon *lex;
    const draft *draft;
    uint32_t *tally_of; /* For each term, strangers last, its place in `tallies` plus 1, or 0. */
    uint32_t *story_of; /* For each sentence. */
    tally *tallies;
    size_t tally_count, tally_capacity;
    uint64_t *heaps; /* Rank in the high half, sentence in the low. The highest is on top. */
} sampler;

static uint32_t story_rank(uint64_t term_hash, uint64_t story)
{
    return (uint32_t)(hash_pair(term_hash, story) >> 33);
}

static uint32_t extra_rank(uint64_t term_hash, uint64_t story, uint32_t typed_at, bool in_title)
{
    return RANK_EXTRA | story_rank(term_hash, story ^ (uint64_t)(typed_at * 2 + in_title + 1) << 36);
}

uint32_t use_rank(uint64_t term_hash, const use *u)
{
    return u->extra ? extra_rank(term_hash, u->story, u->typed_at, u->in_title)
                    : story_rank(term_hash, u->story);
}

static void offer(sampler *s, tally *t, uint32_t rank, uint32_t sentence_index)
{
    uint64_t *heap = s->heaps + t->heap_at, item = (uint64_t)rank << 32 | sentence_index;
    size_t at = 0;
    if (t->heap_count < t->heap_capacity) {
        for (at = t->heap_count++; at > 0 && heap[(at - 1) / 2] < item; at = (at - 1) / 2)
            heap[at] = heap[(at - 1) / 2];
    } else if (item < heap[0]) {
        for (size_t child = 1; child < t->heap_count; at = child, child = 2 * at + 1) {
            child += child + 1 < t->heap_count && heap[child + 1] > heap[child];
            if (heap[child] < item)
                break;
            heap[at] = heap[child];
        }
    } else {
        return;
    }
    heap[at] = item;
}

/* Words outside the vocabulary are sampled too, so that one that enters later has its first uses. They are
 * numbered after the lexicon's terms. */
static uint32_t word_at(const sampler *s, uint32_t at)
{
    uint32_t word = s->text->words[at];
    if (word != TERM_NONE || !(s->draft->tokens[at] & DRAFT_STRANGER))
        return word;
    return s->lex->term_count + (s->draft->tokens[at] ^ DRAFT_STRANGER);
}

/* source_place is 0 for a story that has none. */
static void count_use(sampler *s, uint32_t term, uint32_t story, uint32_t source_place)
{
    if (term == TERM_NONE)
        return;
    if (!s->tally_of[term]) {
        RESERVE(s->tallies, s->tally_capacity, s->tally_count + 1);
        uint32_t known = s->lex->term_count;
        uint64_t hash = term < known ? s->lex->hashes[term] : s->draft->strangers.hashes[term - known];
        s->tallies[s->tally_count++] =
            (tally){hash, term, .leader = NO_SENTENCE, .last_sentence = NO_SENTENCE};
        s->tally_of[term] = (uint32_t)s->tally_count;
    }
    tally *t = &s->tallies[s->tally_of[term] - 1];
    t->uses++;
    t->stories += t->last_story != story;
    t->sources += source_place && t->last_source != source_place;
    t->last_story = story;
    t->last_source = source_place;
}

static void count_uses(sampler *s, const stop *stops, uint32_t count)
{
    const chunk *text = s->text;
    uint64_t no_source = hash_bytes((span){0});
    for (uint32_t i = 0, source_place = 0; i < count; i++) {
        const chunk_story *story = &text->stories[stops[i].story];
        source_place += i == 0 || stops[i].source != stops[i - 1].source;
        uint32_t from = story->source == no_source ? 0 : source_place;
        for (uint32_t n = story->first_sentence; n < story->first_sentence + story->sentence_count; n++) {
            const chunk_sentence *line = &text->sentences[n];
            s->story_of[n] = stops[i].story;
            for (uint32_t at = line->first_token; at < line->first_token + line->token_count; at++) {
                count_use(s, word_at(s, at), i + 1, from);
                count_use(s, text->phrases[at], i + 1, from);
            }
        }
    }
}

static void size_heaps(sampler *s)
{
    uint32_t total = 0;
    for (tally *t = s->tallies; t < s->tallies + s->tally_count; t++) {
        float seen = t->term < s->lex->term_count ? s->lex->counts[t->term] : 0;
        float part = (float)t->uses / MAX(seen, (float)t->uses);
        uint32_t wanted = MAX(SAMPLE_PERIOD_USES, (uint32_t)(part * SAMPLE_TERM_USES));
        t->heap_at = total;
        t->heap_capacity = (uint16_t)MIN(wanted, t->uses);
        total += t->heap_capacity;
    }
    RESIZE(s->heaps, total);
}

static void offer_leader(sampler *s, tally *t)
{
    uint64_t story = s->text->stories[s->story_of[t->leader]].number;
    offer(s, t, story_rank(t->hash, story), t->leader);
}

/* Of a story's sentences with the term, the one that would rank first among the extras stands for it. */
static void sample_use(sampler *s, uint32_t term, const chunk_story *story, uint32_t n)
{
    if (term == TERM_NONE)
        return;
    tally *t = &s->tallies[s->tally_of[term] - 1];
    if (t->last_sentence == n)
        return;
    t->last_sentence = n;
    const chunk_sentence *line = &s->text->sentences[n];
    uint32_t rank = extra_rank(t->hash, story->number, line->typed_at, line->flags & SENTENCE_TITLE);
    if (t->leader - story->first_sentence >= story->sentence_count) {
        if (t->leader != NO_SENTENCE)
            offer_leader(s, t);
    } else if (rank < t->leader_rank) {
        offer(s, t, t->leader_rank, t->leader);
    } else {
        offer(s, t, rank, n);
        return;
    }
    t->leader = n;
    t->leader_rank = rank;
}

static void sample_story(sampler *s, const chunk_story *story)
{
    for (uint32_t n = story->first_sentence; n < story->first_sentence + story->sentence_count; n++) {
        const chunk_sentence *line = &s->text->sentences[n];
        for (uint32_t at = line->first_token; at < line->first_token + line->token_count; at++) {
            sample_use(s, word_at(s, at), story, n);
            sample_use(s, s->text->phrases[at], story, n);
        }
    }
}

static void hand_over(sampler *s, int32_t period, usage_fn *take, void *context)
{
    use sample[SAMPLE_TERM_USES];
    for (tally *t = s->tallies; t < s->tallies + s->tally_count; t++) {
        offer_leader(s, t);
        for (uint32_t i = 0; i < t->heap_count; i++) {
            uint64_t item = s->heaps[t->heap_at + i];
            const chunk_sentence *line = &s->text->sentences[(uint32_t)item];
            sample[i] = (use){s->text->stories[s->story_of[(uint32_t)item]].number, line->typed_at,
                              line->typed_size, line->flags & SENTENCE_TITLE, item >> 32 & RANK_EXTRA};
        }
        take(context, &(usage){t->hash, period, t->uses, t->stories, t->sources, sample, t->heap_count});
        s->tally_of[t->term] = 0;
    }
    s->tally_count = 0;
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
    stop *stops = NEW(stop, text->story_count);
    for (uint32_t i = 0; i < text->story_count; i++)
        stops[i] = (stop){period_of(period, text->stories[i].time_s), i, text->stories[i].source};
    qsort(stops, text->story_count, sizeof *stops, by_period_and_source);

    sampler s = {.text = text,
                 .lex = round->lexicon,
                 .draft = round->draft,
                 .tally_of = NEW(uint32_t, round->lexicon->term_count + round->draft->strangers.count),
                 .story_of = NEW(uint32_t, text->sentence_count)};
    for (uint32_t first = 0, end = 0; first < text->story_count; first = end) {
        while (end < text->story_count && stops[end].period == stops[first].period)
            end++;
        count_uses(&s, stops + first, end - first);
        size_heaps(&s);
        for (uint32_t i = first; i < end; i++)
            sample_story(&s, &text->stories[stops[i].story]);
        hand_over(&s, stops[first].period, take, context);
    }
    free(s.heaps);
    free(s.tallies);
    free(s.story_of);
    free(s.tally_of);
    free(stops);
}
