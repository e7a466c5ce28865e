#include "meaning/senses/similarity_scan.h"

#include "base/memory.h"

#include <cblas.h>
#include <math.h>

enum { BLOCK = 128 };

/* No term's direction is formed. With u its vector made unit and c the centre, the cosine with a direction a
 * is (u·a − c·a) / |u − c|, so the stored vectors go straight into one matrix product. */
void survey(const lexicon *lex, const float *directions, size_t count, similarity_scan_fn *take, void *state)
{
    if (count == 0)
        return;
    size_t n = lex->dimensions;
    float *vectors = NEW(float, BLOCK *n), *products = NEW(float, BLOCK *count), *offsets = NEW(float, count);
    float centre_squared = vector_dot(lex->centre, lex->centre, n);
    for (size_t k = 0; k < count; k++)
        offsets[k] = vector_dot(directions + k * n, lex->centre, n);

    for (uint32_t first = 0; first < lex->term_count; first += BLOCK) {
        uint32_t size = MIN(BLOCK, lex->term_count - first);
        vector_from_half(vectors, lexicon_vector(lex, first), size * n);
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)size, (int)count, (int)n, 1, vectors,
                    (int)n, directions, (int)n, 0, products, (int)count);
        for (uint32_t i = 0; i < size; i++) {
            const float *v = vectors + i * n;
            float *cosines = products + i * count, length = sqrtf(vector_dot(v, v, n));
            if (!(length > 0))
                continue;
            float distance =
                sqrtf(fmaxf(1 - 2 * vector_dot(v, lex->centre, n) / length + centre_squared, 1e-6f));
            float scale = 1 / (length * distance), shift = 1 / distance;
            for (size_t k = 0; k < count; k++)
                cosines[k] = cosines[k] * scale - offsets[k] * shift;
            take(state, first + i, cosines);
        }
    }
    free(vectors);
    free(products);
    free(offsets);
}
