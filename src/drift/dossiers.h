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
    trend *trend; /* NULL while the trail is so short that the full test is cheap. */
    roster senses;
    int32_t changed_day; /* When the change of its latest alert began, */
    int32_t alerted_day; /* and when that was raised. */
    int32_t tested_day;
    float suspicion; /* The score of that test. */
    bool has_gap;    /* It was used before its trail began, so its old rate is unknown. */
    bool introduced; /* It has been reported as a new word. */
} dossier;

typedef struct {
    dossier **terms; /* By the lexicon's numbers; NULL where nothing is kept. */
    uint32_t term_count;
    uint32_t first_newcomer; /* Terms from here on entered the vocabulary in the latest round. */
    trail stream;            /* One use of any word from each story: what the news at large was about. */
    outlets outlets;
    uint32_t depth;                   /* What trails are thinned to. It falls when memory is short. */
    uint32_t first_story, last_story; /* Of the dated ones. */
    uint64_t seed, uses_dropped;
    int64_t now_s; /* Stream time, brought up to the dates of the latest stories. */
    int32_t first_day, today;
    bool started;
} dossiers;

dossiers *dossiers_new(uint64_t seed);
void dossiers_free(dossiers *d);

/* Follows the lexicon's terms as they come and go. Call it for every round. */
void dossiers_renumber(dossiers *d, const round_view *round);
/* Moves the clock on to a round, which has stories and a date. */
void dossiers_advance(dossiers *d, const round_view *round);
/* The term's dossier, made if need be. */
dossier *dossiers_open(dossiers *d, uint32_t term);
/* The evidence, as a log likelihood ratio, that a term's rate of use rose at this place in its trail. It is 0
 * unless the trail holds all of its uses. */
float dossiers_burst(const dossiers *d, const dossier *file, uint32_t place);
/* The log of how much more of the stream has used a term since a sighting, of any term, than the year before.
 */
float dossiers_growth(const dossiers *d, const dossier *file, const sighting *first);
/* Drops every term's trend. */
void dossiers_drop_trends(dossiers *d);
/* Thins the trails, and if that is not enough forgets the rarest terms that are not watched. */
void dossiers_fit(dossiers *d, size_t memory_bytes, const lexicon *lex, const wishes *asked, pool *threads);
size_t dossiers_bytes(const dossiers *d);

void dossiers_put(sink *s, const dossiers *d);
/* Never NULL: the caller looks whether the source failed. */
dossiers *dossiers_get(source *s, uint32_t term_count_max, uint64_t seed);
