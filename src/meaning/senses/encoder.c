#include "meaning/senses/encoder.h"

#include "base/hash.h"
#include "base/memory.h"
#include "meaning/senses/direction_sum.h"

#include <math.h>

enum { BACKGROUND_SAMPLE = 6000, LOOK_AHEAD = 3 };
static const float ATTENTION = 5; /* A word at cosine 0.2 with the term counts twice. */
static const float OWN_PART_REMOVED = 0.4f;
static const float VAGUE_FREQUENCY = 3e-5f;
static const float VAGUE_LENGTH = 0.92f; /* Of the usual. */
static const float NUMBER_WEIGHT = 0.3f;

float encoder_word_weight(const lexicon *lex, uint32_t word)
{
    return context_weight(lex, word) * (lex->kinds[word] & TERM_NUMBER ? NUMBER_WEIGHT : 1);
}

static float term_length(const lexicon *lex, uint32_t term)
{
    float v[DIMENSIONS_MAX];
    vector_from_half(v, lexicon_vector(lex, term), lex->dimensions);
    return sqrtf(vector_dot(v, v, lex->dimensions));
}

/* Words are sampled by their hashes, so that every snapshot draws much the same ones. */
void background_measure(background *out, const lexicon *lex)
{
    *out = (background){.lex = lex};
    float total = 0, step = (float)(lex->tokens / BACKGROUND_SAMPLE);
    uint32_t *sample = UNSET(uint32_t, (size_t)lex->term_count + 1), count = 0;
    for (uint32_t word = 0; word < lex->term_count; word++) {
        sample[count] = word;
        count +=
            (lex->counts[word] > hash_unit(lex->hashes[word]) * step) & !(lex->kinds[word] & TERM_PHRASE);
    }
    direction_sum sum;
    direction_sum_begin(&sum, lex, NULL, out->mean);
    for (uint32_t i = 0; i < count; i++) {
        lexicon_prefetch(lex, sample[MIN(i + LOOK_AHEAD, count - 1)]);
        float mass = MAX(lex->counts[sample[i]], step) * encoder_word_weight(lex, sample[i]);
        term_direction d = direction_sum_measure(&sum, sample[i]);
        direction_sum_add(&sum, &d, mass);
        out->usual_length += mass * d.length;
        total += mass;
    }
    direction_sum_end(&sum);
    free(sample);
    if (total > 0) {
        vector_scale(out->mean, 1 / total, lex->dimensions);
        out->usual_length /= total;
    }
}

bool background_finds_vague(const background *b, uint32_t word)
{
    return b->lex->counts[word] > VAGUE_FREQUENCY * b->lex->tokens &&
           term_length(b->lex, word) < VAGUE_LENGTH * b->usual_length;
}

void background_embed(const background *b, const bag *words, float part, float *out)
{
    size_t n = b->lex->dimensions;
    float total = 0;
    ranked *known = UNSET(ranked, words->count);
    size_t count = 0;
    for (size_t i = 0; i < words->count; i++) {
        known[count] = (ranked){lexicon_find_hash(b->lex, words->items[i].word), words->items[i].weight};
        count += known[count].id != TERM_NONE;
    }
    direction_sum sum;
    direction_sum_begin(&sum, b->lex, NULL, out);
    for (size_t i = 0; i < count; i++) {
        lexicon_prefetch(b->lex, known[MIN(i + LOOK_AHEAD, count - 1)].id);
        term_direction d = direction_sum_measure(&sum, known[i].id);
        direction_sum_add(&sum, &d, known[i].score);
        total += known[i].score;
    }
    direction_sum_end(&sum);
    free(known);
    vector_add(out, -part * total, b->mean, n);
    vector_normalise(out, n);
}

void encoder_focus(encoder *e, const background *text, span spelling, const bag *nearest)
{
    *e = (encoder){text, text->lex, spelling, .term = lexicon_find(text->lex, spelling)};
    if (e->term == TERM_NONE) {
        background_embed(text, nearest, 0, e->direction);
    } else {
        e->kinds = e->lex->kinds[e->term];
        lexicon_direction(e->lex, e->term, e->direction);
    }
}

/* Gives the length that it had before it was made 1. */
static float finish(const encoder *e, float *v)
{
    size_t n = e->lex->dimensions;
    vector_add(v, -OWN_PART_REMOVED * vector_dot(v, e->direction, n), e->direction, n);
    return vector_normalise(v, n);
}

void encoder_embed(const encoder *e, const use_context *c, float *out, float weights[CONTEXT_WORDS_MAX])
{
    size_t n = e->lex->dimensions;
    float total = 0, told = 0;
    direction_sum sum;
    direction_sum_begin(&sum, e->lex, e->direction, out);
    for (uint32_t i = 0; i < c->word_count; i++) {
        lexicon_prefetch(e->lex, c->words[MIN(i + LOOK_AHEAD, c->word_count - 1)]);
        float telling = encoder_word_weight(e->lex, c->words[i]);
        term_direction d = direction_sum_measure(&sum, c->words[i]);
        weights[i] = telling * context_nearness(c, i) * (1 + ATTENTION * MAX(d.cosine, 0));
        direction_sum_add(&sum, &d, weights[i]);
        total += weights[i];
        told += telling;
    }
    direction_sum_end(&sum);
    vector_add(out, -total, e->text->mean, n);
    float length = finish(e, out);
    vector_scale(out, fminf(told, 1), n);
    vector_scale(weights, length > 0 ? fminf(told, 1) / length : 0, c->word_count);
}

void encoder_embed_bag(const encoder *e, const bag *words, float *out)
{
    background_embed(e->text, words, 1, out);
    finish(e, out);
}

encoded_uses encoder_embed_all(const encoder *e, const use_context *uses, size_t count)
{
    size_t n = e->lex->dimensions;
    encoded_uses u = {uses, count, n, UNSET(float, count *n), memory_zeroed(count, sizeof *u.weights)};
    for (size_t i = 0; i < count; i++)
        encoder_embed(e, &uses[i], u.vectors + i * n, u.weights[i]);
    return u;
}

void encoded_uses_free(encoded_uses *u)
{
    free(u->vectors);
    free(u->weights);
    *u = (encoded_uses){0};
}
