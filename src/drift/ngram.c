#include "drift/ngram.h"

#include "base/memory.h"
#include "base/scan.h"

enum { STORY_TOKENS_MAX = 20000 }; /* Of a longer story only the start counts, which bounds the list. */

uint64_t ngram_key(const recent_text *t, uint32_t at, uint32_t length)
{
    uint64_t key = 0;
    for (; length > 1; length--)
        key = hash_pair(key, recent_word(t, at++)->hash);
    return hash_pair(key, recent_word(t, at)->singular_hash);
}

uint64_t ngram_key_of_spelling(span spelling)
{
    uint64_t key = 0;
    span word = span_split(&spelling, '_');
    for (; spelling.size; word = span_split(&spelling, '_'))
        key = hash_pair(key, hash_bytes(word));
    word_form singular = word_singular(word);
    return hash_pair(key, hash_bytes(word_form_span(&singular)));
}

uint64_t ngram_family(span spelling)
{
    uint64_t family = 0;
    while (spelling.size) {
        word_form singular = word_singular(span_split(&spelling, span_count(spelling, ' ') ? ' ' : '_'));
        span stem = word_stem(word_form_span(&singular));
        for (size_t i = 0; i < stem.size; i++)
            family = stem.data[i] == '-' ? family : hash_pair(family, (uint8_t)stem.data[i]);
    }
    return family;
}

void ngram_other_number(span spelling, buffer *out)
{
    size_t last_at = spelling.size;
    while (last_at > 0 && spelling.data[last_at - 1] != '_')
        last_at--;
    span last = span_after(spelling, last_at);
    word_form other = word_singular(last);
    if (span_equal(word_form_span(&other), last))
        other = word_plural(last);
    buffer_truncate(out, 0);
    buffer_append(out, spelling.data, last_at);
    buffer_append(out, other.text, other.size);
}

static bool is_hyphenated(const recent_text *t, uint32_t at)
{
    return at < t->token_count && t->flags[at] & TOKEN_HYPHENATED;
}

/* A hyphen makes a function word part of a compound, as in no-knock and bail-in. */
static bool may_start(const recent_text *t, uint32_t at)
{
    return !(t->flags[at] & TOKEN_NUMBER) && (recent_is_content(t, at) || is_hyphenated(t, at + 1));
}

/* A number may follow one word, as in Section 230. */
static bool may_end(const recent_text *t, uint32_t at, uint32_t length)
{
    if (t->flags[at] & TOKEN_NUMBER)
        return length == 2;
    return recent_is_content(t, at) || (length > 1 && is_hyphenated(t, at) && recent_is_content(t, at - 1));
}

bool ngram_is_counted(const recent_text *t, uint32_t at, uint32_t length)
{
    bool is_counted = length <= NGRAM_WORDS_MAX && may_start(t, at) && may_end(t, at + length - 1, length);
    for (uint32_t i = 1; i < length; i++)
        is_counted &= recent_is_joined(t, at + i);
    return is_counted;
}

static bool is_article(const recent_text *t, uint32_t at)
{
    return recent_word(t, at)->classes & WORD_ARTICLE;
}

bool ngram_is_marked(const recent_text *t, uint32_t at, uint32_t length)
{
    if (!(t->flags[at + length - 1] & TOKEN_CLOSES_QUOTE))
        return false;
    for (uint32_t i = at + 1; i < at + length; i++)
        if (t->flags[i] & (TOKEN_OPENS_QUOTE | PLACE_OPENS_SENTENCE) || t->flags[i - 1] & TOKEN_CLOSES_QUOTE)
            return false;
    if (t->flags[at] & TOKEN_OPENS_QUOTE)
        return !is_article(t, at);
    return recent_is_joined(t, at) && t->flags[at - 1] & TOKEN_OPENS_QUOTE && is_article(t, at - 1);
}

static void add_once(ngram_list *list, size_t slot_count, ngram found)
{
    size_t slot = found.key & (slot_count - 1);
    for (; list->slots[slot]; slot = (slot + 1) & (slot_count - 1))
        if (list->items[list->slots[slot] - 1].key == found.key)
            return;
    list->items[list->count++] = found;
    list->slots[slot] = (uint32_t)list->count;
}

static void add_runs(ngram_list *list, size_t slot_count, const recent_text *t, uint32_t at)
{
    uint64_t opening = 0;
    for (uint8_t length = 1; length <= NGRAM_WORDS_MAX; length++) {
        uint32_t last = at + length - 1;
        const word_entry *word = recent_word(t, last);
        if (may_end(t, last, length))
            add_once(list, slot_count, (ngram){hash_pair(opening, word->singular_hash), at, length, false});
        if (!recent_is_joined(t, last + 1))
            return;
        opening = hash_pair(opening, word->hash);
    }
}

static void add_mark(ngram_list *list, size_t slot_count, const recent_text *t, uint32_t first, uint32_t last)
{
    bool has_content = false;
    for (uint8_t length = 1; length <= MIN(NGRAM_WORDS_MAX, last + 1 - first); length++) {
        uint32_t at = last + 1 - length;
        has_content |= may_end(t, at, 1);
        if (has_content && ngram_is_marked(t, at, length)) {
            add_once(list, slot_count, (ngram){mark_key(ngram_key(t, at, length)), at, length, true});
            return;
        }
    }
}

void ngram_list_story(ngram_list *list, const recent_text *t, const recent_story *story)
{
    uint32_t end = MIN(story->end, story->first + STORY_TOKENS_MAX);
    size_t most = (size_t)(end - story->first) * (NGRAM_WORDS_MAX + 1), slot_count = 1;
    while (slot_count <= most)
        slot_count *= 2;
    RESERVE(list->items, list->capacity, most);
    RESERVE(list->slots, list->slot_capacity, slot_count);
    memset(list->slots, 0, slot_count * sizeof *list->slots);
    list->count = 0;
    for (uint32_t at = story->first; at < end; at++) {
        if (may_start(t, at))
            add_runs(list, slot_count, t, at);
        if (t->flags[at] & TOKEN_CLOSES_QUOTE)
            add_mark(list, slot_count, t, story->first, at);
    }
}

void ngram_list_free(ngram_list *list)
{
    free(list->items);
    free(list->slots);
    *list = (ngram_list){0};
}
