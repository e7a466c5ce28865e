#include "meaning/drift/scorer.h"

#include <math.h>

typedef struct {
    float bias;
    features weights;
} regression;

#include "meaning/drift/scorer_weights.h"

static float chance(const regression *fitted, const features *f)
{
    float log_odds = fitted->bias;
    for (size_t i = 0; i < FEATURE_COUNT; i++)
        log_odds += fitted->weights.values[i] * f->values[i];
    return 1 / (1 + expf(-log_odds));
}

float score_language(const features *f)
{
    return chance(&LANGUAGE, f);
}

float score_name(const features *f)
{
    return f->may_be_new_name > 0 ? chance(&NAME, f) : 0;
}
