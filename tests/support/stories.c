#include "support/stories.h"

#include "base/memory.h"
#include "input/text/tokenizer.h"

void story_read(tokenized_text *r, const char *words)
{
    buffer_truncate(&r->spellings, 0);
    buffer_append(&r->spellings, words, strlen(words));
    r->token_count = 0;
    for (size_t at = 0, size; (size = strcspn(words + at, " ")); at += size + (words[at + size] == ' ')) {
        RESERVE(r->tokens, r->token_capacity, r->token_count + 1);
        r->tokens[r->token_count++] = (token){.hash = hash_bytes((span){words + at, size}),
                                              .spelling_at = (uint32_t)at,
                                              .spelling_size = (uint8_t)size,
                                              .flags = at ? TOKEN_JOINED : 0};
    }
    RESERVE(r->sentences, r->sentence_capacity, 1);
    r->sentences[0] = (sentence){.token_count = r->token_count};
    r->sentence_count = 1;
}

void story_write(buffer *text, rng *random, unsigned topic, unsigned words)
{
    while (words--)
        buffer_printf(text, "t%uw%u ", topic, rng_below(random, TOPIC_WORDS));
}

model_config story_config(void)
{
    return (model_config){
        .memory_bytes = 64 * MIB, .half_life_s = 365.0 * DAY_S, .period = PERIOD_MONTH, .seed = 7};
}

void story_tell(model *m, int64_t time_s, const char *words)
{
    tokenized_text r = {0};
    story_read(&r, words);
    if (model_add(m, model_get_stats(m).stories + 1, time_s, 1, &r))
        model_learn(m);
    tokenized_text_free(&r);
}

void story_tell_many(model *m, rng *random, int64_t time_s, unsigned count)
{
    buffer text = {0};
    while (count--) {
        unsigned topic = rng_below(random, STORY_TOPICS);
        buffer_truncate(&text, 0);
        story_write(&text, random, topic, 30);
        buffer_printf(&text, "%s", topic < 2 ? "bank " : "");
        story_write(&text, random, topic, 30);
        story_tell(m, time_s, text.data);
    }
    buffer_free(&text);
}
