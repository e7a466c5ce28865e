#include "text/mention.h"

#include "base/utf8.h"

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

mention mention_find(const reading *r, span text, span spelling)
{
    span typed = find_typed(r, text, spelling);
    int64_t start = (int64_t)utf8_length((span){text.data, (size_t)(typed.data - text.data)});
    return (mention){start, start + (int64_t)utf8_length(typed)};
}
