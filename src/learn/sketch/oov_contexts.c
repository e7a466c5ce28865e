#include "learn/sketch/oov_contexts.h"

#include "base/hash.h"
#include "base/memory.h"

enum { FILTER_BITS = 1 << 18, DECAYED = 0 /* In place of a hash. */ };

/* A ring. Once it is full, the oldest use is at `next`. */
struct oov_contexts {
    uint64_t *hashes;
    uint32_t (*contexts)[2 * WINDOW];
    size_t count, capacity, next;
};

oov_contexts *oov_contexts_new(size_t memory_bytes)
{
    oov_contexts *b = NEW(oov_contexts, 1);
    b->capacity = MAX(memory_bytes / (sizeof *b->hashes + sizeof *b->contexts), 1);
    RESIZE(b->hashes, b->capacity);
    RESIZE(b->contexts, b->capacity);
    return b;
}

void oov_contexts_free(oov_contexts *b)
{
    if (!b)
        return;
    free(b->hashes);
    free(b->contexts);
    free(b);
}

/* Returns the contexts to fill in. */
static uint32_t *add_use(oov_contexts *b, uint64_t hash)
{
    size_t at = b->next++;
    b->count = MAX(b->count, b->next);
    b->next = b->next < b->capacity ? b->next : 0;
    b->hashes[at] = hash;
    return b->contexts[at];
}

void oov_contexts_add(oov_contexts *b, const round_buffer *d, const windows *w)
{
    for (const hole *h = w->holes; h < w->holes + w->hole_count; h++) {
        if (!(d->tokens[h->token] & OOV_FLAG))
            continue;
        uint32_t *contexts = add_use(b, d->oov_words.hashes[d->tokens[h->token] ^ OOV_FLAG]);
        const uint32_t *around = w->kept + h->place - WINDOW;
        for (size_t i = 0; i < 2 * WINDOW; i++)
            contexts[i] = around[i] < w->term_count ? around[i] : TERM_NONE;
    }
}

past_uses oov_contexts_recall(const oov_contexts *b, const vocabulary *terms, uint32_t first_new)
{
    /* Few uses are of a newcomer, and a bit for each newcomer's hash rules most of the others out. */
    uint8_t filter[FILTER_BITS / 8] = {0};
    for (uint32_t term = first_new; term < terms->count; term++)
        filter[terms->hashes[term] % FILTER_BITS / 8] |= 1 << terms->hashes[term] % 8;
    past_uses found = {0};
    size_t capacity = 0;
    for (size_t i = 0; i < b->count; i++) {
        uint64_t hash = b->hashes[i];
        if (!(filter[hash % FILTER_BITS / 8] >> hash % 8 & 1))
            continue;
        uint32_t term = vocabulary_find(terms, hash);
        if (term == TERM_NONE || term < first_new)
            continue;
        RESERVE(found.items, capacity, found.count + 1);
        found.items[found.count++] = (past_use){term, b->contexts[i]};
    }
    return found;
}

/* The place of the oldest use. */
static size_t first_place(const oov_contexts *b)
{
    return b->next < b->count ? b->next : 0;
}

void oov_contexts_decay(oov_contexts *b, float factor, uint64_t seed)
{
    rng r = {seed};
    for (size_t i = 0, at = first_place(b); i < b->count; i++, at = at + 1 < b->count ? at + 1 : 0)
        if (rng_unit(&r) >= factor)
            b->hashes[at] = DECAYED;
}

void oov_contexts_renumber(oov_contexts *b, const renumbering *change)
{
    for (size_t i = 0; i < b->count; i++)
        for (uint32_t *word = b->contexts[i]; word < b->contexts[i] + 2 * WINDOW; word++)
            *word = *word == TERM_NONE ? TERM_NONE : change->numbers[*word];
}

void oov_contexts_save(const oov_contexts *b, sink *s)
{
    size_t first = first_place(b);
    put_u32(s, (uint32_t)b->count);
    PUT_ARRAY(s, b->hashes + first, b->count - first);
    PUT_ARRAY(s, b->hashes, first);
    PUT_ARRAY(s, b->contexts + first, b->count - first);
    PUT_ARRAY(s, b->contexts, first);
}

void oov_contexts_load(oov_contexts *b, uint32_t term_count, source *s)
{
    size_t count = get_count(s, sizeof *b->hashes + sizeof *b->contexts);
    for (size_t i = 0; i < count; i++)
        add_use(b, get_u64(s));
    for (size_t i = 0, at = 0; i < count; i++, at = at + 1 < b->capacity ? at + 1 : 0) {
        uint32_t *contexts = b->contexts[at];
        GET_ARRAY(s, contexts, 2 * WINDOW);
        for (size_t k = 0; k < 2 * WINDOW; k++)
            source_require(s, contexts[k] < term_count || contexts[k] == TERM_NONE);
    }
}
