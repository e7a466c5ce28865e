#include "meaning/senses/bigrams.h"

#include "base/memory.h"

#include <math.h>

static const uint32_t KEY_NONE = UINT32_MAX;
static const float TELLING_FREQUENCY_MAX = 0.01f;

static uint32_t key_beside(const use_context *use, uint32_t side)
{
    uint32_t word = context_word_at(use, side == LEFT ? -1 : 1);
    return word == TERM_NONE ? KEY_NONE : FLANKS * word + side;
}

void bigrams_gather(bigrams *out, const lexicon *lex, const use_context *uses, size_t use_count)
{
    ranked *all = NEW(ranked, 2 * use_count), commonest[BIGRAMS_MAX];
    for (size_t i = 0; i < 2 * use_count; i++)
        all[i].id = key_beside(&uses[i / 2], i % 2);
    ranked_sort(all, 2 * use_count);
    ranking best = {commonest, BIGRAMS_MAX, 0};
    for (size_t first = 0, end = 0; first < 2 * use_count && all[first].id != KEY_NONE; first = end) {
        while (end < 2 * use_count && all[end].id == all[first].id)
            end++;
        if (end - first > 1)
            ranking_offer(&best, all[first].id, (float)(end - first));
    }
    free(all);
    out->count = best.count;
    for (size_t i = 0; i < best.count; i++) {
        out->keys[i] = commonest[i].id;
        out->telling[i] =
            fminf(TELLING_FREQUENCY_MAX * (float)lex->tokens / lex->counts[commonest[i].id / 2], 1);
    }
}

bigram_pair bigrams_find(const bigrams *table, const use_context *use)
{
    bigram_pair found = {{BIGRAM_NONE, BIGRAM_NONE}};
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t key = key_beside(use, side);
        for (size_t i = 0; i < table->count; i++)
            if (table->keys[i] == key)
                found.sides[side] = (uint8_t)i;
    }
    return found;
}
