/* A lexicon with planted answers: each word is its topic's direction plus noise. */
#pragma once

#include "meaning/senses/context.h"
#include "support/stories.h"

enum { SIZE = 128, FILLERS = 40, NO_TOPIC = 99 };

/* Filled by the first call of planted(). */
extern float planted_topics[STORY_TOPICS][SIZE];

const lexicon *planted(void);
uint32_t term_of(const char *word);
unsigned topic_of(uint32_t term);
/* The first use of the word in the text. */
use_context read_use(const char *word, const char *text);
/* A random use among words of the topic. */
use_context use_in(rng *random, const char *word, unsigned topic);
