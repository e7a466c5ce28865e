/* Made-up text, fed to the algorithms without a tokenizer. */
#pragma once

#include "base/hash.h"
#include "learn/model/model.h"

enum { STORY_TOPICS = 12, TOPIC_WORDS = 30 };

/* Refills a reading with one sentence, of the words that spaces part. */
void story_read(tokenized_text *r, const char *words);
/* Appends words drawn from a topic, spelt "t3w17", each followed by a space. */
void story_write(buffer *text, rng *random, unsigned topic, unsigned words);

/* A model with a year's half-life and monthly periods. */
model_config story_config(void);
/* Adds a story, and learns if a round is due. */
void story_tell(model *m, int64_t time_s, const char *words);
/* Tells stories of 60 words, each from one topic. "bank" is a word of topics 0 and 1. */
void story_tell_many(model *m, rng *random, int64_t time_s, unsigned count);
