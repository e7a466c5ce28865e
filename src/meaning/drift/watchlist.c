#include "meaning/drift/watchlist.h"

#include "base/memory.h"
#include "base/scan.h"
#include "meaning/drift/ngram.h"

watchlist watchlist_new(uint32_t alerts_per_month)
{
    return (watchlist){vocabulary_new(), vocabulary_new(), vocabulary_new(), alerts_per_month};
}

void watchlist_free(watchlist *w)
{
    vocabulary_free(&w->watched);
    vocabulary_free(&w->muted_words);
    vocabulary_free(&w->muted_sources);
}

static void add_once(vocabulary *set, span spelling, uint64_t key)
{
    if (vocabulary_find(set, key) == TERM_NONE)
        vocabulary_add(set, spelling, key, 0);
}

void term_set_add(vocabulary *set, span term)
{
    add_once(set, term, ngram_key_of_spelling(term));
}

bool term_set_has(const vocabulary *set, span term)
{
    return set->count > 0 && vocabulary_find(set, ngram_key_of_spelling(term)) != TERM_NONE;
}

bool term_set_has_part(const vocabulary *set, span term)
{
    for (; term.size; span_split(&term, '_'))
        for (size_t end = 1; end <= term.size; end++)
            if ((end == term.size || term.data[end] == '_') && term_set_has(set, span_before(term, end)))
                return true;
    return false;
}

void watchlist_mute_source(watchlist *w, uint64_t source_hash)
{
    add_once(&w->muted_sources, (span){0}, hash_mix(source_hash));
}

bool watchlist_mutes_source(const watchlist *w, uint64_t source_hash)
{
    return vocabulary_find(&w->muted_sources, hash_mix(source_hash)) != TERM_NONE;
}

static void put_set(sink *s, const vocabulary *set)
{
    put_u32(s, set->count);
    for (uint32_t i = 0; i < set->count; i++) {
        put_u64(s, set->hashes[i]);
        put_span(s, vocabulary_spelling(set, i));
    }
}

static void get_set(source *s, vocabulary *set)
{
    for (uint32_t left = get_count(s, sizeof(uint64_t) + sizeof(uint32_t)); left > 0; left--) {
        uint64_t key = get_u64(s);
        add_once(set, get_span(s), key);
    }
}

void watchlist_put(sink *s, const watchlist *w)
{
    put_u32(s, w->alerts_per_month);
    put_set(s, &w->watched);
    put_set(s, &w->muted_words);
    put_set(s, &w->muted_sources);
}

void watchlist_get(source *s, watchlist *w)
{
    w->alerts_per_month = get_u32(s);
    get_set(s, &w->watched);
    get_set(s, &w->muted_words);
    get_set(s, &w->muted_sources);
}
