#include "meaning/senses/neighbours.h"

#include <math.h>

enum { BAG_NEIGHBOURS = 48 };

void neighbours_of_vector(const lexicon *lex, const float *target, uint32_t term, ranking *out)
{
    size_t n = lex->dimensions;
    float v[DIMENSIONS_MAX];
    for (uint32_t other = 0; other < lex->term_count; other++) {
        vector_from_half(v, lexicon_vector(lex, other), n);
        float length = sqrtf(vector_dot(v, v, n));
        if (other != term && length > 0)
            ranking_offer(out, other, vector_dot(v, target, n) / length);
    }
}

bag neighbours_as_bag(const lexicon *lex, const float *target)
{
    ranked nearest[BAG_NEIGHBOURS];
    ranking best = {nearest, BAG_NEIGHBOURS, 0};
    neighbours_of_vector(lex, target, TERM_NONE, &best);
    bag b = {0};
    for (size_t i = 0; i < best.count; i++)
        bag_add(&b, lex->hashes[nearest[i].id], nearest[i].score);
    bag_close(&b, BAG_NEIGHBOURS);
    return b;
}
