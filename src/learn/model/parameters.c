#include "learn/model/parameters.h"

#include "base/memory.h"

/* A term that is no longer used stays until its room is needed, so its count must not fade to nothing. */
static const float COUNT_MIN = 0.5f;

parameters parameters_new(void)
{
    return (parameters){.terms = vocabulary_new(),
                        .pairs = pairs_new(),
                        .embedding = embedding_new(),
                        .discourse = discourse_new(DIMENSIONS)};
}

parameters parameters_copy(parameters *k)
{
    return (parameters){k->tokens,
                        vocabulary_copy(&k->terms),
                        pairs_borrow(k->pairs),
                        schedule_copy(&k->schedule),
                        embedding_copy(&k->embedding),
                        discourse_copy(&k->discourse)};
}

void parameters_free(parameters *k)
{
    vocabulary_free(&k->terms);
    pairs_free(k->pairs);
    schedule_free(&k->schedule);
    embedding_free(&k->embedding);
    discourse_free(&k->discourse);
    *k = (parameters){0};
}

void parameters_decay(parameters *k, uint64_t epochs)
{
    float factor = decay_factor(epochs);
    k->tokens *= factor;
    for (uint32_t term = 0; term < k->terms.count; term++) {
        float kept = CLAMP(COUNT_MIN / k->terms.counts[term], factor, 1.0f);
        k->terms.counts[term] *= kept;
        k->terms.capitals[term] *= kept;
    }
    vector_scale(k->schedule.fresh, factor, k->schedule.count);
    pairs_decay(k->pairs, epochs);
}

void parameters_renumber(parameters *k, const renumbering *change, pool *threads)
{
    vocabulary_renumber(&k->terms, change);
    pairs_renumber(k->pairs, change, threads);
    schedule_renumber(&k->schedule, change);
    embedding_renumber(&k->embedding, change, threads);
    discourse_renumber(&k->discourse, change);
}

void parameters_save(const parameters *k, sink *s)
{
    put_f64(s, k->tokens);
    vocabulary_save(&k->terms, s);
    pairs_save(k->pairs, s);
    schedule_save(&k->schedule, s);
    embedding_save(&k->embedding, s);
    discourse_save(&k->discourse, s);
}

void parameters_load(parameters *k, source *s)
{
    k->tokens = get_f64(s);
    source_require(s, k->tokens >= 0 && k->tokens < 1e18);
    vocabulary_load(&k->terms, s);
    pairs_load(k->pairs, k->terms.count, s);
    schedule_load(&k->schedule, k->terms.count, s);
    embedding_load(&k->embedding, k->terms.count, s);
    discourse_load(&k->discourse, k->terms.count, s);
}
