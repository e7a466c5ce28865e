#include "meaning/drift/ngram.h"

#include "base/memory.h"
#include "base/scan.h"

enum { STORY_TOKENS_MAX = 20000 }; /* Of a longer story only the start counts, which bounds the list. */
enum { SLOTS_AN_ITEM = 8 };

/* The words' hashes are well mixed already, so a polynomial hash of them will do. */
static inline uint64_t extend(uint64_t key, uint64_t word_hash)
{
    return key * 0x9e3779b97f4a7c15U + word_hash;
}

uint64_t ngram_key(const recent_text *t, uint32_t at, uint32_t length)
{
    uint64_t key = 0;
    for (; length > 1; length--)
        key = extend(key, recent_word(t, at++)->hash);
    return extend(key, recent_word(t, at)->singular_hash);
}

uint64_t ngram_key_of_spelling(span spelling)
{
    uint64_t key = 0;
    span word = span_split(&spelling, '_');
    for (; spelling.size; word = span_split(&spelling, '_'))
        key = extend(key, hash_bytes(word));
    word_form singular = word_singular(word);
    return extend(key, hash_bytes(word_form_span(&singular)));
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
static inline bool may_start(const recent_text *t, uint32_t at)
{
    return ((t->flags[at] & TOKEN_NUMBER) == 0) & (recent_is_content(t, at) | is_hyphenated(t, at + 1));
}

/* A number may follow one word, as in Section 230. */
static inline bool may_end(const recent_text *t, uint32_t at, uint32_t length)
{
    bool is_word = recent_is_content(t, at) | (length > 1 && is_hyphenated(t, at));
    return is_word & (length == 2 || !(t->flags[at] & TOKEN_NUMBER));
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

/* The outcomes below are too erratic for branches, so an item is written in any case and kept by counting it.
 */
static size_t add_runs(ngram *out, const recent_text *t, uint32_t first, uint32_t end)
{
    uint64_t openings[NGRAM_WORDS_MAX] = {0}; /* The key of the last so many words, */
    unsigned starts = 0;                      /* and a bit for each that may start a run that ends here. */
    size_t count = 0;
    for (uint32_t at = first; at < end; at++) {
        recent_look_ahead(t, at);
        const word_entry *word = recent_word(t, at);
        starts = (starts << 1) * recent_is_joined(t, at) | may_start(t, at);
        for (uint8_t more = NGRAM_WORDS_MAX; more-- > 0;) {
            out[count] = (ngram){extend(openings[more], word->singular_hash), at - more, more + 1, false};
            count += (starts >> more & 1) & may_end(t, at, more + 1);
            if (more > 0)
                openings[more] = extend(openings[more - 1], word->hash);
        }
    }
    return count;
}

static size_t add_mark(ngram *out, const recent_text *t, uint32_t first, uint32_t last)
{
    bool has_content = false;
    for (uint32_t length = 1; length <= MIN(NGRAM_WORDS_MAX, last + 1 - first); length++) {
        uint32_t at = last + 1 - length;
        has_content |= may_end(t, at, 1);
        if (has_content && ngram_is_marked(t, at, length)) {
            *out = (ngram){mark_key(ngram_key(t, at, length)), at, (uint8_t)length, true};
            return 1;
        }
    }
    return 0;
}

/* A key is a repeat if its slot still holds it. With this many slots, one repeat in some thirty slips
 * through. */
static void drop_repeats(ngram_list *list)
{
    size_t slot_count = 1, kept = 0;
    while (slot_count < SLOTS_AN_ITEM * list->count)
        slot_count *= 2;
    RESERVE(list->slots, list->slot_capacity, slot_count);
    memset(list->slots, 0, slot_count * sizeof *list->slots);
    for (size_t i = 0; i < list->count; i++) {
        ngram item = list->items[i];
        uint16_t *slot = &list->slots[item.key >> 16 & (slot_count - 1)], tag = (uint16_t)item.key | 1;
        list->items[kept] = item;
        kept += *slot != tag;
        *slot = tag;
    }
    list->count = kept;
}

void ngram_list_story(ngram_list *list, const recent_text *t, const recent_story *story)
{
    uint32_t end = MIN(story->end, story->first + STORY_TOKENS_MAX);
    RESERVE(list->items, list->capacity, (size_t)(end - story->first) * (NGRAM_WORDS_MAX + 1) + 1);
    list->count = add_runs(list->items, t, story->first, end);
    for (uint32_t at = story->first; at < end; at++)
        if (t->flags[at] & TOKEN_CLOSES_QUOTE)
            list->count += add_mark(list->items + list->count, t, story->first, at);
    drop_repeats(list);
}

void ngram_list_free(ngram_list *list)
{
    free(list->items);
    free(list->slots);
    *list = (ngram_list){0};
}
