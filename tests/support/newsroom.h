/* Weekly rounds of made-up stories under a lexicon that is known exactly, for testing drift without a model.
 */
#pragma once

#include "model/round.h"

enum {
    NEWS_TOPICS = 16,
    NEWS_TOPIC_WORDS = 40,
    NEWS_GUEST = NEWS_TOPICS * NEWS_TOPIC_WORDS, /* The first term of no topic. */
    NEWS_GUESTS = 64,
    NEWS_TERMS = NEWS_GUEST + NEWS_GUESTS,
};

typedef struct newsroom newsroom;

/* A story is one sentence of a topic's words, with any guests side by side in its middle. */
typedef struct {
    unsigned topic;
    uint32_t guests[2]; /* Terms, or 0. */
    bool capitals;      /* For the guests. */
    uint64_t source;
} news;

/* Topic t lies along atom t, whose id is t + 1. The first week begins on Monday 6 January 2020. */
newsroom *newsroom_new(uint64_t seed);
void newsroom_free(newsroom *n);

/* Adds so many stories to this week, on random days. */
void newsroom_tell(newsroom *n, news story, unsigned count);
/* Adds a story of every topic and ends the week. The view lasts until the next story is told. */
round_view newsroom_close(newsroom *n);

/* Gives a term a code of two topics' atoms. */
void newsroom_code(newsroom *n, uint32_t term, unsigned topic, unsigned other_topic);
/* Gives a topic's words the vectors of another's. */
void newsroom_confuse(newsroom *n, unsigned topic, unsigned with);
/* Gives them new vectors, halfway to another topic. */
void newsroom_lean(newsroom *n, unsigned topic, unsigned toward);
unsigned newsroom_topic_of(const newsroom *n, uint32_t story);
uint64_t newsroom_hash(uint32_t term);
