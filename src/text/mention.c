#include "text/mention.h"

#include <unicode/utf8.h>

static span find_typed(const reading *r, span text, span spelling)
{
    for (const token *first = r->tokens; first != r->tokens + r->token_count; first++) {
        size_t at = 0;
        for (const token *t = first; t < r->tokens + r->token_count; at += t++->spelling_size + 1) {
            span word = token_spelling(r, t);
            if (at + word.size > spelling.size || !span_equal(word, (span){spelling.data + at, word.size}))
                break;
            if (at + word.size == spelling.size)
                return (span){text.data + first->typed_at, t->typed_at + t->typed_size - first->typed_at};
            if (spelling.data[at + word.size] != '_')
                break;
        }
    }
    return (span){text.data, 0};
}

static int64_t characters_in(const char *from, const char *to)
{
    int64_t count = 0;
    for (; from < to; from++)
        count += !U8_IS_TRAIL(*from);
    return count;
}

mention mention_find(const reading *r, span text, span spelling)
{
    span typed = find_typed(r, text, spelling);
    return (mention){characters_in(text.data, typed.data), characters_in(text.data, typed.data + typed.size)};
}
