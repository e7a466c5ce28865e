#include "meaning/drift/finding.h"

#include "base/memory.h"
#include "meaning/drift/ngram.h"

finding *findings_add(findings *list, span term)
{
    RESERVE(list->items, list->capacity, list->count + 1);
    finding *f = &list->items[list->count++];
    *f = (finding){.family = ngram_family(term)};
    buffer_append(&f->term, term.data, term.size);
    return f;
}

void findings_free(findings *list)
{
    for (size_t k = 0; k < list->count; k++) {
        finding *f = &list->items[k];
        buffer_free(&f->term);
        for (uint32_t i = 0; i < f->variant_count; i++)
            buffer_free(&f->variants[i]);
    }
    free(list->items);
    *list = (findings){0};
}
