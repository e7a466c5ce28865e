#include "senses/lens.h"

#include "base/hash.h"

#include <math.h>

enum { BACKGROUND_SAMPLE = 6000 };
static const float ATTENTION = 5; /* A word at cosine 0.2 with the term counts twice. */
static const float OWN_PART_REMOVED = 0.4f;
static const float VAGUE_FREQUENCY = 3e-5f;
static const float VAGUE_LENGTH = 0.92f; /* Of the usual. */
static const float NUMBER_WEIGHT = 0.3f;

static float telling(const lexicon *lex, uint32_t word)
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
static void find_background(lens *l)
{
    const lexicon *lex = l->lex;
    float direction[DIMENSIONS_MAX], total = 0, step = (float)(lex->tokens / BACKGROUND_SAMPLE);
    for (uint32_t word = 0; word < lex->term_count; word++) {
        float draw = hash_unit(lex->hashes[word]) * step;
        if (lex->counts[word] <= draw || lex->kinds[word] & TERM_PHRASE)
            continue;
        float mass = fmaxf(lex->counts[word], step) * telling(lex, word);
        lexicon_direction(lex, word, direction);
        vector_add(l->background, mass, direction, lex->dimensions);
        l->usual_length += mass * term_length(lex, word);
        total += mass;
    }
    if (total > 0) {
        vector_scale(l->background, 1 / total, lex->dimensions);
        l->usual_length /= total;
    }
}

void lens_focus(lens *l, const lexicon *lex, uint32_t term)
{
    *l = (lens){.lex = lex, .term = term};
    lexicon_direction(lex, term, l->direction);
    find_background(l);
}

bool lens_finds_vague(const lens *l, uint32_t word)
{
    return l->lex->counts[word] > VAGUE_FREQUENCY * l->lex->tokens &&
           term_length(l->lex, word) < VAGUE_LENGTH * l->usual_length;
}

void lens_embed(const lens *l, const context *c, float *out)
{
    size_t n = l->lex->dimensions;
    float direction[DIMENSIONS_MAX], total = 0, told = 0;
    memset(out, 0, n * sizeof *out);
    for (uint32_t i = 0; i < c->word_count; i++) {
        lexicon_direction(l->lex, c->words[i], direction);
        float kinship = 1 + ATTENTION * fmaxf(vector_dot(direction, l->direction, n), 0);
        float weight = telling(l->lex, c->words[i]) * context_nearness(c, i) * kinship;
        vector_add(out, weight, direction, n);
        total += weight;
        told += telling(l->lex, c->words[i]);
    }
    vector_add(out, -total, l->background, n);
    vector_add(out, -OWN_PART_REMOVED * vector_dot(out, l->direction, n), l->direction, n);
    vector_normalise(out, n);
    vector_scale(out, fminf(told, 1), n);
}

void lens_embed_cues(const lens *l, const ranked *cues, size_t count, float *out)
{
    size_t n = l->lex->dimensions;
    float direction[DIMENSIONS_MAX];
    memset(out, 0, n * sizeof *out);
    for (size_t i = 0; i < count; i++) {
        lexicon_direction(l->lex, cues[i].id, direction);
        vector_add(out, cues[i].score, direction, n);
        vector_add(out, -cues[i].score, l->background, n);
    }
    vector_normalise(out, n);
}
