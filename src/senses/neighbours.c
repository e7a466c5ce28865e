#include "senses/neighbours.h"

#include <math.h>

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
