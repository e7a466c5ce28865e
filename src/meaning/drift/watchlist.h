/* What the user asks of the detector: words to watch, mutes, and a budget of alerts. */
#pragma once

#include "learn/sketch/vocabulary.h"

typedef struct {
    vocabulary watched, muted_words; /* By ngram_key, so a word stands for its plural too. */
    vocabulary muted_sources;
    uint32_t alerts_per_month;
} watchlist;

watchlist watchlist_new(uint32_t alerts_per_month);
void watchlist_free(watchlist *w);

/* `set` is `watched` or `muted_words`, and a term is a spelling, its words joined by '_'. */
void term_set_add(vocabulary *set, span term);
bool term_set_has(const vocabulary *set, span term);
/* Whether it has the term, or any run of the term's words. */
bool term_set_has_part(const vocabulary *set, span term);

/* A source is known as in a chunk. */
void watchlist_mute_source(watchlist *w, uint64_t source_hash);
bool watchlist_mutes_source(const watchlist *w, uint64_t source_hash);

void watchlist_put(sink *s, const watchlist *w);
/* Fills a new one. */
void watchlist_get(source *s, watchlist *w);
