/* All that the detector remembers of each term, within a budget of memory. */
#pragma once

#include "drift/outlets.h"
#include "drift/roster.h"
#include "drift/trail.h"
#include "drift/trend.h"
#include "drift/wishes.h"
#include "model/round.h"

typedef struct {
    trail trail;
    trend trend;
    roster senses;
    int32_t settled_day; /* Changes up to this day have been dealt with. */
    int32_t alerted_day;
    bool introduced; /* It is too late to call the term new. */
} dossier;

typedef struct {
    dossier **terms; /* By the lexicon's numbers; NULL where nothing is kept. */
    uint32_t term_count;
    trail stream; /* One use of any word from each story: what the news at large was about. */
    outlets outlets;
    uint32_t depth;                   /* What trails are thinned to. It falls when memory is short. */
    uint32_t first_story, last_story; /* Of the dated ones. */
    uint64_t seed, uses_dropped;
    int64_t now_s; /* Stream time, brought up to the dates of the latest stories. */
    int32_t today;
    bool started;
} dossiers;

dossiers *dossiers_new(uint64_t seed);
void dossiers_free(dossiers *d);

/* Follows the lexicon's terms as they come and go. Call it for every round. */
void dossiers_renumber(dossiers *d, const round_view *round);
/* Adds a dated round's uses of every word and of the watched phrases, leaving out muted sources. */
void dossiers_gather(dossiers *d, const round_view *round, const float *weights, const wishes *asked);
/* Thins the trails, and if that is not enough forgets the rarest terms that are not watched. */
void dossiers_fit(dossiers *d, size_t memory_bytes, const lexicon *lex, const wishes *asked);
size_t dossiers_bytes(const dossiers *d);

void dossiers_put(sink *s, const dossiers *d);
/* Never NULL: the caller looks whether the source failed. */
dossiers *dossiers_get(source *s, uint64_t seed);
