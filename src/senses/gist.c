#include "senses/gist.h"

#include "base/memory.h"

#include <math.h>

/* A word scores its cosine with the cluster, times these powers of its cosine with the term and of its count.
 * Rarer words are more particular about the sense. */
static const float KINSHIP_POWER = 0.7f;
static const float COUNT_POWER = -0.05f;

float *gist_appeals(const lens *l, const circle *around)
{
    const lexicon *lex = l->lex;
    float *appeals = NEW(float, around->count);
    for (size_t i = 0; i < around->count; i++) {
        ranked word = around->terms[i];
        if (word.score > 0 && !(lex->kinds[word.id] & ~lex->kinds[l->term]))
            appeals[i] = powf(word.score, KINSHIP_POWER) * powf(1 + lex->counts[word.id], COUNT_POWER);
    }
    return appeals;
}

void gist_find(gist *out, const lens *l, const circle *around, const float *appeals, const float *centre)
{
    size_t n = l->lex->dimensions;
    ranked words[GIST_WORDS];
    ranking best = {words, GIST_WORDS, 0};
    *out = (gist){0};
    for (uint32_t i = 0; i < around->count; i++) {
        float cosine = appeals[i] > 0 || i < GIST_KIN ? vector_dot(around->directions + i * n, centre, n) : 0;
        if (i < GIST_KIN)
            out->kin_bonds[i] = cosine * fmaxf(around->terms[i].score, 0);
        if (appeals[i] * cosine > 0)
            ranking_offer(&best, i, appeals[i] * cosine);
    }
    for (const ranked *word = words; word < words + best.count; word++) {
        float cosine = word->score / appeals[word->id], part = 1 / (float)best.count;
        vector_add(out->direction, word->score, around->directions + word->id * n, n);
        out->clarity += part * cosine;
        out->bond += part * cosine * around->terms[word->id].score;
        out->vagueness += lens_finds_vague(l, around->terms[word->id].id) ? part : 0;
    }
    if (!(vector_normalise(out->direction, n) > 0))
        memcpy(out->direction, centre, n * sizeof *centre);
}
