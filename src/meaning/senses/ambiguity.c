#include "meaning/senses/ambiguity.h"

#include "base/utf8.h"

#include <math.h>

static const float TELLING_MIN = 0.6f;
static const float SHORT_LETTERS = 5;
static const float ALIKE_COSINE = 0.4f;

float ambiguity_of(const background *text, uint32_t term)
{
    const lexicon *lex = text->lex;
    const uint16_t *atoms = lex->code_atoms + (size_t)term * CODE_SIZE;
    if (lex->kinds[term] || context_weight(lex, term) < TELLING_MIN || background_finds_vague(text, term))
        return 0;
    float best = 0;
    for (size_t i = 1; i < CODE_SIZE && atoms[i] != ATOM_NONE; i++) {
        float cosine = vector_dot(lexicon_atom(lex, atoms[0]), lexicon_atom(lex, atoms[i]), lex->dimensions);
        float unlikeness = 1 - fmaxf(cosine, 0) / ALIKE_COSINE;
        best = fmaxf(best, unlikeness * lex->code_weights[(size_t)term * CODE_SIZE + i]);
    }
    return best * fminf(SHORT_LETTERS / (float)utf8_length(lexicon_spelling(lex, term)), 1);
}
