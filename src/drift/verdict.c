#include "drift/verdict.h"

#include "base/memory.h"

#include <math.h>

static cause cause_of(const finding *f)
{
    if (f->surged >= 0.7f)
        return CAUSE_SOURCE_MIX;
    if (f->personal >= 0.4f)
        return CAUSE_NEW_PERSON;
    if (f->kin_cosine >= SAME_SENSE_COSINE || (f->before.in >= 3 && portion_share(f->before) >= 0.05f))
        return CAUSE_SENSE_SHIFT;
    if (f->days < 3)
        return CAUSE_SINGLE_STORY;
    return f->capitals >= 0.7f ? CAUSE_NEW_NAME : CAUSE_NEW_SENSE;
}

void verdict_give(finding *f)
{
    f->cause = cause_of(f);
    bool is_sure = f->unheard ? f->burst >= 20 : f->evidence >= 7 && f->evidence + f->burst >= 20;
    f->score =
        is_sure ? (portion_share(f->after) - portion_share(f->before)) * (1 - CLAMP(f->kinship, 0, 1)) : 0;
}
