/* What the index counts as a word, and how it writes where a word stands in a story.
 *
 * A token with a hyphen, such as covid-19, is a word for each part, so that a search need not know how it was
 * typed. A story's words are numbered from 0, and one number is left out after each sentence, so that no
 * phrase runs from one sentence into the next. */
#pragma once

#include "base/memory.h"
#include "base/varint.h"

/* Takes the next word from a token's spelling or from a term. It is empty when none is left. */
static inline span word_take(span *rest)
{
    const char *at = rest->data, *end = at + rest->size;
    while (at < end && (*at == '-' || *at == '_'))
        at++;
    span word = {at, 0};
    while (at < end && *at != '-' && *at != '_')
        at++;
    word.size = (size_t)(at - word.data);
    *rest = (span){at, (size_t)(end - at)};
    return word;
}

/* Start from {0}. */
typedef struct {
    uint32_t *items;
    size_t count, capacity;
} position_list;

/* Codes `count` rising numbers, each plus `shift`, in `scratch`. One alone is 2p + 1. More are twice their
 * size in bytes, then the step to each. */
span positions_encode(const uint32_t *positions, size_t count, uint32_t shift, buffer *scratch);
/* Adds them to the list. */
void positions_decode(span coded, position_list *list);

size_t positions_count(span coded);

/* Takes one story's coded positions, without reading them. */
static inline span positions_take(source *in)
{
    const char *start = in->context;
    uint64_t head = get_varint(in);
    if (!(head & 1))
        get_view(in, head >> 1);
    return (span){start, (size_t)((const char *)in->context - start)};
}
