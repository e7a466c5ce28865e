#include "drift/space.h"

#include "base/memory.h"

#include <math.h>

#define SMOOTHING 1e-3f  /* The relative frequency at which a word tells half. */
#define TRUSTED_USES 5.f /* The count at which its vector is half trusted. */

enum { BLOCKS = 16 };

typedef struct {
    space *space;
    float *sums; /* For each block, the sum of its terms' vectors as often as they stand in a context. */
    double masses[BLOCKS];
} weighing;

static void weigh_block(void *context, size_t block, unsigned thread)
{
    (void)thread;
    weighing *job = context;
    space *s = job->space;
    const lexicon *lex = s->lex;
    size_t n = lex->dimensions;
    float v[DIMENSIONS_MAX];
    for (size_t t = lex->term_count * block / BLOCKS; t < lex->term_count * (block + 1) / BLOCKS; t++) {
        s->weights[t] = s->scales[t] = 0;
        if (lex->kinds[t] & (TERM_PHRASE | TERM_NUMBER))
            continue;
        vector_from_half(v, lexicon_vector(lex, t), n);
        float length = sqrtf(vector_dot(v, v, n)), count = lex->counts[t];
        if (!(length > 0 && count > 0))
            continue;
        s->weights[t] = SMOOTHING / (SMOOTHING + count / (float)lex->tokens) * count / (count + TRUSTED_USES);
        s->scales[t] = 1 / length;
        float mass = count * s->weights[t];
        vector_add(job->sums + block * n, mass * s->weights[t] / length, v, n);
        job->masses[block] += mass * s->weights[t];
    }
}

void space_update(space *s, const lexicon *lex, pool *threads)
{
    size_t n = lex->dimensions;
    s->lex = lex;
    RESIZE(s->weights, lex->term_count);
    RESIZE(s->scales, lex->term_count);
    weighing job = {.space = s, .sums = NEW(float, BLOCKS *n)};
    pool_run(threads, BLOCKS, weigh_block, &job);
    double mass = job.masses[0];
    for (size_t block = 1; block < BLOCKS; block++) {
        vector_add(job.sums, 1, job.sums + block * n, n);
        mass += job.masses[block];
    }
    vector_scale(job.sums, mass > 0 ? (float)(1 / mass) : 0, n);
    free(s->centre);
    s->centre = job.sums;
}

void space_free(space *s)
{
    free(s->weights);
    free(s->scales);
    free(s->centre);
    *s = (space){0};
}

void space_embed_cues(const space *s, const ranked *cues, size_t count, float *out)
{
    size_t n = s->lex->dimensions;
    float weight = 0;
    memset(out, 0, n * sizeof *out);
    for (size_t i = 0; i < count; i++) {
        uint32_t term = cues[i].id;
        vector_add_half(out, cues[i].score * s->scales[term], lexicon_vector(s->lex, term), n);
        weight += cues[i].score;
    }
    vector_add(out, -weight, s->centre, n);
    vector_normalise(out, n);
}

void space_embed(const space *s, const sighting *u, float *out)
{
    ranked cues[CONTEXT_SIZE];
    size_t count = 0;
    for (; count < CONTEXT_SIZE && u->context[count] != TERM_NONE; count++)
        cues[count] = (ranked){u->context[count], s->weights[u->context[count]]};
    space_embed_cues(s, cues, count, out);
}
