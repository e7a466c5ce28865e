#include "meaning/senses/signature.h"

#include "base/memory.h"

#include <math.h>

/* A word scores its cosine with the cluster, times these powers of its cosine with the term and of its count.
 * Rarer words are more particular about the sense. */
static const float KINSHIP_POWER = 0.7f;
static const float COUNT_POWER = -0.05f;

float *signature_appeals(const encoder *e, const related_terms *around)
{
    const lexicon *lex = e->lex;
    float *appeals = NEW(float, around->count);
    for (size_t i = 0; i < around->count; i++) {
        ranked word = around->terms[i];
        if (word.score > 0 && !(lex->kinds[word.id] & ~e->kinds))
            appeals[i] = powf(word.score, KINSHIP_POWER) * powf(1 + lex->counts[word.id], COUNT_POWER);
    }
    return appeals;
}

void signature_find(signature *out, const encoder *e, const related_terms *around, const float *appeals,
                    const float *centre, const float *cosines)
{
    size_t n = e->lex->dimensions;
    ranked words[SIGNATURE_WORDS];
    ranking best = {words, SIGNATURE_WORDS, 0};
    *out = (signature){0};
    for (uint32_t i = 0; i < around->count; i++) {
        if (!(appeals[i] > 0) && i >= SIGNATURE_KIN)
            continue;
        float cosine = cosines ? cosines[i] : vector_dot(around->directions + i * n, centre, n);
        if (i < SIGNATURE_KIN)
            out->kin_bonds[i] = cosine * fmaxf(around->terms[i].score, 0);
        if (appeals[i] * cosine > 0)
            ranking_offer(&best, i, appeals[i] * cosine);
    }
    for (const ranked *word = words; word < words + best.count; word++) {
        float cosine = word->score / appeals[word->id], part = 1 / (float)best.count;
        vector_add(out->direction, word->score, around->directions + word->id * n, n);
        out->words[out->word_count++] = (ranked){around->terms[word->id].id, word->score};
        out->clarity += part * cosine;
        out->bond += part * cosine * around->terms[word->id].score;
        out->vagueness += background_finds_vague(e->text, around->terms[word->id].id) ? part : 0;
    }
    if (!(vector_normalise(out->direction, n) > 0))
        memcpy(out->direction, centre, n * sizeof *centre);
}
