#include "meaning/drift/coverage.h"

#include "base/memory.h"

coverage coverage_new(const recent_text *t)
{
    return (coverage){.heads = NEW(uint32_t, t->story_count)};
}

void coverage_free(coverage *c)
{
    free(c->heads);
    free(c->uses);
}

void coverage_add(coverage *c, const candidate *added, uint32_t member)
{
    RESERVE(c->uses, c->capacity, c->count + added->use_count);
    for (const window_use *use = added->uses; use != added->uses + added->use_count; use++) {
        c->uses[c->count++] = (covered_use){use->at, use->at + added->length, member, c->heads[use->story]};
        c->heads[use->story] = c->count;
    }
}

void coverage_mark_touching(const coverage *c, const candidate *asked, bool *marks)
{
    for (const window_use *use = asked->uses; use != asked->uses + asked->use_count; use++)
        for (uint32_t link = c->heads[use->story]; link; link = c->uses[link - 1].next) {
            const covered_use *other = &c->uses[link - 1];
            if (use->at < other->end && other->first < use->at + asked->length)
                marks[other->member] = true;
        }
}
