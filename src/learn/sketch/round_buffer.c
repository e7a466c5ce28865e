#include "learn/sketch/round_buffer.h"

#include "base/calendar.h"
#include "base/memory.h"

round_buffer round_buffer_new(void)
{
    return (round_buffer){.oov_words = vocabulary_new()};
}

void round_buffer_free(round_buffer *d)
{
    free(d->text.stories);
    free(d->text.sentences);
    free(d->text.words);
    free(d->text.phrases);
    free(d->text.flags);
    free(d->tokens);
    vocabulary_free(&d->oov_words);
    *d = (round_buffer){0};
}

static void reserve(round_buffer *d, uint32_t stories, uint32_t sentences, uint32_t tokens)
{
    RESERVE(d->text.stories, d->story_capacity, d->text.story_count + stories);
    RESERVE(d->text.sentences, d->sentence_capacity, d->text.sentence_count + sentences);
    if (d->text.token_count + tokens > d->token_capacity) {
        RESERVE(d->tokens, d->token_capacity, d->text.token_count + tokens);
        RESIZE(d->text.flags, d->token_capacity);
    }
}

static uint32_t oov_word_of(round_buffer *d, const tokenized_text *text, const token *t)
{
    uint32_t term = vocabulary_find(&d->oov_words, t->hash);
    if (term == TERM_NONE)
        term = vocabulary_add(&d->oov_words, token_spelling(text, t), t->hash,
                              t->flags & TOKEN_NUMBER ? TERM_NUMBER : 0);
    return OOV_FLAG | term;
}

uint32_t round_buffer_add(round_buffer *d, const vocabulary *known, chunk_story story,
                          const tokenized_text *text)
{
    enum { LOOK_AHEAD = 8 };
    reserve(d, 1, text->sentence_count, text->token_count);
    chunk *c = &d->text;
    uint32_t tokens_before = c->token_count;
    story.first_sentence = c->sentence_count;
    for (uint32_t n = 0; n < text->sentence_count; n++) {
        const sentence *s = &text->sentences[n];
        if (s->flags & SENTENCE_FURNITURE)
            continue;
        c->sentences[c->sentence_count++] =
            (chunk_sentence){c->token_count, s->token_count, s->typed_at, s->typed_size, s->flags};
        for (uint32_t i = s->first_token; i < s->first_token + s->token_count; i++) {
            const token *t = &text->tokens[i];
            if (i + LOOK_AHEAD < text->token_count)
                vocabulary_prefetch(known, t[LOOK_AHEAD].hash);
            uint32_t term = vocabulary_find(known, t->hash);
            d->tokens[c->token_count] = term != TERM_NONE ? term : oov_word_of(d, text, t);
            c->flags[c->token_count++] = t->flags;
        }
    }
    story.sentence_count = c->sentence_count - story.first_sentence;
    c->stories[c->story_count++] = story;
    return c->token_count - tokens_before;
}

void round_buffer_save(const round_buffer *d, sink *s)
{
    const chunk *c = &d->text;
    vocabulary_save(&d->oov_words, s);
    put_u32(s, c->story_count);
    put_u32(s, c->sentence_count);
    put_u32(s, c->token_count);
    for (uint32_t i = 0; i < c->story_count; i++) {
        put_u64(s, c->stories[i].number);
        put_i64(s, c->stories[i].time_s);
        put_u64(s, c->stories[i].source);
        put_u32(s, c->stories[i].sentence_count);
    }
    for (uint32_t i = 0; i < c->sentence_count; i++) {
        const chunk_sentence *n = &c->sentences[i];
        put_bytes(s, (uint32_t[]){n->token_count, n->typed_at, n->typed_size, n->flags},
                  4 * sizeof(uint32_t));
    }
    PUT_ARRAY(s, d->tokens, c->token_count);
    PUT_ARRAY(s, c->flags, c->token_count);
}

void round_buffer_load(round_buffer *d, uint32_t term_count, source *s)
{
    chunk *c = &d->text;
    vocabulary_load(&d->oov_words, s);
    uint32_t stories = get_count(s, 28), sentences = get_count(s, 16), tokens = get_count(s, 5);
    reserve(d, stories, sentences, tokens);
    uint64_t next = 0;
    for (; c->story_count < stories; c->story_count++) {
        chunk_story *story = &c->stories[c->story_count];
        story->number = get_u64(s);
        story->time_s = get_i64(s);
        story->source = get_u64(s);
        story->first_sentence = (uint32_t)next;
        next += story->sentence_count = get_u32(s);
        source_require(s, story->time_s == TIME_NONE || time_is_possible(story->time_s));
    }
    source_require(s, next == sentences);
    for (next = 0; c->sentence_count < sentences; c->sentence_count++) {
        uint32_t fields[4];
        GET_ARRAY(s, fields, 4);
        c->sentences[c->sentence_count] =
            (chunk_sentence){(uint32_t)next, fields[0], fields[1], fields[2], (uint8_t)fields[3]};
        next += fields[0];
    }
    source_require(s, next == tokens);
    c->token_count = tokens;
    GET_ARRAY(s, d->tokens, tokens);
    GET_ARRAY(s, c->flags, tokens);
    for (uint32_t i = 0; i < tokens; i++)
        source_require(s, d->tokens[i] < term_count || (d->tokens[i] ^ OOV_FLAG) < d->oov_words.count);
}
