/* The latest stories' fingerprints lie in a ring, and an index gives the last story that had each key. A cell
 * of the index counts only if that story does have the key, so the index need never be cleaned or saved. */
#include "input/text/repeats.h"

#include "base/memory.h"
#include "input/text/fingerprint.h"
#include "input/text/furniture.h"

enum { CELLS_PER_STORY = 16, STORIES_MIN = 64, STORIES_MAX = 1 << 24 };

struct repeats {
    furniture *furniture;
    fingerprint *ring;
    uint32_t capacity, count, next;
    uint32_t *index; /* Places in the ring. */
    repeats_counts counts;
    suspect latest;
};

repeats *repeats_new(size_t memory_bytes)
{
    size_t story_bytes = sizeof(fingerprint) + CELLS_PER_STORY * sizeof(uint32_t);
    size_t stories = (MAX(memory_bytes, FURNITURE_BYTES) - FURNITURE_BYTES) / story_bytes;
    repeats *r = NEW(repeats, 1);
    r->furniture = furniture_new();
    r->capacity = (uint32_t)CLAMP(stories, STORIES_MIN, STORIES_MAX);
    r->ring = NEW(fingerprint, r->capacity);
    r->index = NEW(uint32_t, (size_t)r->capacity * CELLS_PER_STORY);
    return r;
}

void repeats_free(repeats *r)
{
    if (!r)
        return;
    furniture_free(r->furniture);
    suspect_free(&r->latest);
    free(r->ring);
    free(r->index);
    free(r);
}

/* Keys are small numbers, having been chosen for that, so they are scrambled first. */
static uint32_t *cell_of(const repeats *r, uint32_t key)
{
    return &r->index[(uint64_t)(key * 0x9e3779b1u) * r->capacity * CELLS_PER_STORY >> 32];
}

static bool has_key(const fingerprint *print, uint32_t key)
{
    bool found = false;
    for (int i = 0; i < FINGERPRINT_KEYS; i++)
        found |= print->keys[i] == key;
    return found && key != 0;
}

static fingerprint *find_original(const repeats *r, const suspect *s)
{
    fingerprint *candidates[PROBES], *refused = NULL;
    for (int i = 0; i < PROBES; i++) {
        candidates[i] = &r->ring[*cell_of(r, s->probes[i])];
        __builtin_prefetch(candidates[i]->keys);
    }
    for (int i = 0; i < PROBES; i++) {
        if (candidates[i] == refused || !has_key(candidates[i], s->probes[i]))
            continue;
        if (suspect_copies(s, candidates[i]))
            return candidates[i];
        refused = candidates[i];
    }
    return NULL;
}

static void remember(repeats *r, const fingerprint *print)
{
    r->counts.forgotten += r->count == r->capacity;
    r->count = MIN(r->count + 1, r->capacity);
    r->ring[r->next] = *print;
    for (int i = 0; i < FINGERPRINT_KEYS; i++)
        *cell_of(r, print->keys[i]) = r->next;
    r->next = (r->next + 1) % r->capacity;
}

static void count_furniture(repeats_counts *counts, const tokenized_text *words)
{
    bool has_text = false, has_content = false;
    for (uint32_t i = 0; i < words->sentence_count; i++) {
        const sentence *s = &words->sentences[i];
        has_text |= !(s->flags & SENTENCE_TITLE);
        has_content |= !(s->flags & (SENTENCE_TITLE | SENTENCE_FURNITURE));
        if (s->flags & SENTENCE_FURNITURE) {
            counts->furniture_sentences++;
            counts->furniture_tokens += s->token_count;
        }
    }
    counts->templates += has_text && !has_content;
}

repeat_verdict repeats_admit(repeats *r, const document *doc, tokenized_text *words, uint64_t number)
{
    furniture_mark(r->furniture, doc, words);
    suspect_fill(&r->latest, doc, words);
    fingerprint *original = find_original(r, &r->latest);
    if (original) {
        if (suspect_may_be_blurb(&r->latest, original))
            furniture_learn(r->furniture);
        original->time_s = MAX(original->time_s, doc->time_s);
        r->counts.copies++;
        return (repeat_verdict){REPEAT_COPY, original->story};
    }
    r->latest.print.story = number;
    remember(r, &r->latest.print);
    furniture_learn(r->furniture);
    count_furniture(&r->counts, words);
    return (repeat_verdict){REPEAT_NONE, number};
}

repeats_counts repeats_count(const repeats *r)
{
    return r->counts;
}

void repeats_save(const repeats *r, sink *s)
{
    const repeats_counts *c = &r->counts;
    uint64_t counts[] = {c->copies, c->templates, c->furniture_sentences, c->furniture_tokens, c->forgotten};
    PUT_ARRAY(s, counts, COUNT_OF(counts));
    furniture_save(r->furniture, s);
    put_u32(s, r->count);
    for (uint32_t age = r->count; age > 0; age--)
        fingerprint_put(s, &r->ring[(r->next + r->capacity - age) % r->capacity]);
}

void repeats_load(repeats *r, source *s)
{
    uint64_t counts[5];
    GET_ARRAY(s, counts, COUNT_OF(counts));
    r->counts = (repeats_counts){counts[0], counts[1], counts[2], counts[3], counts[4]};
    furniture_load(r->furniture, s);
    for (uint32_t count = get_count(s, FINGERPRINT_STORED_BYTES); count > 0; count--) {
        fingerprint print = fingerprint_get(s);
        remember(r, &print);
    }
}
