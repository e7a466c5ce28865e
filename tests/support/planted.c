#include "support/planted.h"

#include "base/memory.h"
#include "input/text/tokenizer.h"
#include "learn/model/imported_model.h"
#include "support/suite.h"

#include <math.h>
#include <stdio.h>

enum { SYNONYMS = 12 };

float planted_topics[STORY_TOPICS][SIZE];

static void plant(imported_model *f, rng *random, const char *word, const float *weights, float noise)
{
    float v[SIZE];
    for (size_t d = 0; d < SIZE; d++)
        v[d] = noise * rng_normal(random) / sqrtf(SIZE);
    for (size_t t = 0; t < STORY_TOPICS; t++)
        vector_add(v, weights[t], planted_topics[t], SIZE);
    REQUIRE(imported_model_add(f, span_of(word), v));
}

const lexicon *planted(void)
{
    static imported_model *f;
    static const lexicon *lex;
    if (lex)
        return lex;
    rng random = {5};
    char word[32];
    for (size_t t = 0; t < STORY_TOPICS; t++) {
        for (size_t d = 0; d < SIZE; d++)
            planted_topics[t][d] = rng_normal(&random);
        vector_normalise(planted_topics[t], SIZE);
    }
    f = imported_model_new(SIZE);
    for (unsigned i = 0; i < FILLERS + STORY_TOPICS * TOPIC_WORDS; i++) {
        float weights[STORY_TOPICS] = {0};
        unsigned topic = (i - FILLERS) % STORY_TOPICS;
        weights[topic] = i >= FILLERS;
        snprintf(word, sizeof word, "f%u", i);
        if (i >= FILLERS)
            snprintf(word, sizeof word, "t%uw%u", topic, (i - FILLERS) / STORY_TOPICS);
        plant(f, &random, word, weights, 0.7f);
    }
    plant(f, &random, "bank", (float[STORY_TOPICS]){[0] = 1, [1] = 0.7f}, 0.3f);
    plant(f, &random, "banks", (float[STORY_TOPICS]){[1] = 1, [7] = 1}, 0.3f);
    plant(f, &random, "seal", (float[STORY_TOPICS]){[3] = 1, [4] = 0.25f}, 0.3f);
    plant(f, &random, "comet", (float[STORY_TOPICS]){[2] = 1}, 0.3f);
    plant(f, &random, "west_bank", (float[STORY_TOPICS]){[6] = 1}, 0.3f);
    plant(f, &random, "west_banks", (float[STORY_TOPICS]){[5] = 1}, 0.3f);
    for (unsigned i = 0; i < SYNONYMS; i++) {
        snprintf(word, sizeof word, "season%u", i);
        plant(f, &random, word, (float[STORY_TOPICS]){[10] = 1, [11] = 1}, 0.3f);
    }
    return lex = imported_model_learn(f, 1, NULL);
}

uint32_t term_of(const char *word)
{
    uint32_t term = lexicon_find(planted(), span_of(word));
    REQUIRE(term != TERM_NONE);
    return term;
}

unsigned topic_of(uint32_t term)
{
    span word = lexicon_spelling(planted(), term);
    return word.data[0] == 't' ? (unsigned)strtoul(word.data + 1, NULL, 10) : NO_TOPIC;
}

use_context read_use(const char *word, const char *text)
{
    tokenizer *t = tokenizer_new();
    tokenized_text r = {0};
    tokenizer_read(t, (span){0}, span_of(text), &r);
    use_context c = context_at(planted(), &r, context_locate(&r, span_of(word), 0));
    tokenized_text_free(&r);
    tokenizer_free(t);
    return c;
}

use_context use_in(rng *random, const char *word, unsigned topic)
{
    buffer text = {0};
    story_write(&text, random, topic, 5);
    buffer_printf(&text, "f1 %s f%u ", word, rng_below(random, FILLERS));
    story_write(&text, random, topic, 5);
    use_context c = read_use(word, text.data);
    buffer_free(&text);
    return c;
}
