#include "serve/query/lexeme_cache.h"

#include "base/memory.h"

enum { CAPACITY = 192 };

struct lexeme_cache {
    background text;
    cached_lexeme items[CAPACITY];
    size_t added;
};

lexeme_cache *lexeme_cache_new(const lexicon *lex)
{
    lexeme_cache *c = NEW(lexeme_cache, 1);
    background_measure(&c->text, lex);
    return c;
}

static void release(cached_lexeme *item)
{
    tagger_free(item->tagger);
    lexeme_free(item->lexeme);
}

void lexeme_cache_free(lexeme_cache *c)
{
    for (size_t i = 0; c && i < CAPACITY; i++)
        release(&c->items[i]);
    free(c);
}

const background *lexeme_cache_background(const lexeme_cache *c)
{
    return &c->text;
}

const cached_lexeme *lexeme_cache_find(const lexeme_cache *c, span word, uint64_t revision)
{
    for (const cached_lexeme *item = c->items; item < c->items + MIN(c->added, CAPACITY); item++)
        if (item->state.revision == revision && span_equal(span_of(item->lexeme->word), word))
            return item;
    return NULL;
}

const cached_lexeme *lexeme_cache_add(lexeme_cache *c, lexeme *x, const lexeme_status *state)
{
    cached_lexeme *item = &c->items[c->added++ % CAPACITY];
    release(item);
    *item = (cached_lexeme){x, tagger_new(&c->text, x), *state};
    return item;
}
