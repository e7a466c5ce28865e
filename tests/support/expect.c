#include "support/expect.h"

#include "base/memory.h"
#include "base/scan.h"
#include "support/suite.h"

#include <stdio.h>

static bool judge(bool right, span bytes, gathered *g)
{
    if (!right)
        fprintf(stderr, "\n%.*s\ngave:\n%.500s%.200s%.500s%.500s", SPAN_ARGS(span_before(bytes, 300)),
                g->documents.data, g->labels.data, g->refusals.data, g->notices.data);
    CU_ASSERT(right);
    gathered_free(g);
    return right;
}

void expect_with(const input_config *config, const char *name, span bytes, const char *documents,
                 const char *refusal)
{
    static const size_t block_sizes[] = {1, 7, 1 << 16};
    bool right = true;
    for (size_t i = 0; right && i < COUNT_OF(block_sizes); i++) {
        gathered g = gather(name, bytes, block_sizes[i], config);
        right = judge(!strcmp(g.documents.data, documents) && g.refused == (refusal != NULL) &&
                          (!refusal || strstr(g.refusals.data, refusal)),
                      bytes, &g);
    }
}

void expect(const char *name, const char *text, const char *documents, const char *refusal)
{
    expect_with(NULL, name, span_of(text), documents, refusal);
}

void expect_notice(const char *name, const char *text, const char *documents, const char *notice)
{
    gathered g = gather(name, span_of(text), 1 << 16, NULL);
    bool is_told = notice ? strstr(g.notices.data, notice) != NULL : !g.notices.size;
    judge(!strcmp(g.documents.data, documents) && !g.refused && is_told, span_of(text), &g);
}

void expect_labels(const char *text, const char *labels)
{
    gathered g = gather("x", span_of(text), 1 << 16, NULL);
    judge(!strcmp(g.labels.data, labels), span_of(text), &g);
}
