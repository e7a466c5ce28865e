#include "meaning/drift/candidates.h"

#include "base/memory.h"
#include "base/scan.h"

enum { USES_A_STORY = 3, ENDS_SHIFT = 8 };
_Static_assert(CANDIDATE_WORDS_MAX <= 8, "a word's lengths fit a byte");

candidates candidates_new(size_t memory_bytes)
{
    return (candidates){.count_max = (uint32_t)MIN(memory_bytes / sizeof(candidate), INT32_MAX),
                        .keys = vocabulary_new()};
}

void candidates_free(candidates *c)
{
    free(c->items);
    vocabulary_free(&c->keys);
    free(c->roles);
    *c = (candidates){0};
}

static void add_role(candidates *c, const recent_text *t, span word, uint32_t bit)
{
    const vocabulary *known = &t->table.spellings;
    if (!c->roles)
        c->roles = NEW(uint16_t, c->role_count = known->count);
    uint32_t number = vocabulary_find(known, hash_bytes(word));
    if (number < c->role_count)
        c->roles[number] |= (uint16_t)(1U << bit);
}

static bool has_room_for(candidates *c, uint64_t key)
{
    if (vocabulary_find(&c->keys, key) != TERM_NONE)
        return false;
    c->refused += c->count == c->count_max;
    return c->count < c->count_max;
}

static void add(candidates *c, const recent_text *t, candidate made, span first_word, span last_word)
{
    vocabulary_add(&c->keys, (span){0}, made.key, 0);
    RESERVE(c->items, c->capacity, c->count + 1);
    c->items[c->count++] = made;
    word_form singular = word_singular(last_word), plural = word_plural(word_form_span(&singular));
    span forms[] = {last_word, word_form_span(&singular), word_form_span(&plural)};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        add_role(c, t, made.length == 1 ? forms[i] : first_word, made.length - 1);
        add_role(c, t, forms[i], ENDS_SHIFT + made.length - 1);
    }
}

static span spelling_at(const recent_text *t, uint32_t at)
{
    return vocabulary_spelling(&t->table.spellings, t->words[at]);
}

void candidates_add(candidates *c, const recent_text *t, uint32_t at, uint32_t length)
{
    uint64_t key = ngram_key(t, at, length);
    if (has_room_for(c, key))
        add(c, t, (candidate){.key = key, .length = length}, spelling_at(t, at),
            spelling_at(t, at + length - 1));
}

void candidates_ask(candidates *c, const recent_text *t, span spelling)
{
    uint64_t key = ngram_key_of_spelling(spelling);
    size_t length = span_count(spelling, '_') + 1;
    if (length > CANDIDATE_WORDS_MAX || !has_room_for(c, key))
        return;
    span first = span_split(&spelling, '_'), last = first;
    while (spelling.size)
        last = span_split(&spelling, '_');
    add(c, t, (candidate){.key = key, .length = (uint32_t)length, .is_only_asked = true}, first, last);
}

static void note_use(candidate *found, const recent_text *t, window_use use)
{
    if (found->stories == 0 || found->last_story != use.story) {
        int32_t day = t->stories[use.story].day;
        uint64_t day_bit = UINT64_C(1) << ((uint32_t)day % 64); /* The window is shorter than that. */
        found->days += !(found->day_bits & day_bit);
        found->day_bits |= day_bit;
        found->first_day = found->stories++ ? MIN(found->first_day, day) : day;
        found->last_story = use.story;
        found->uses_in_story = 0;
    }
    found->use_total++;
    if (found->uses_in_story++ < USES_A_STORY && found->use_count < CANDIDATE_USES_MAX) {
        found->uses[found->use_count++] = use;
        found->is_counted |= ngram_is_counted(t, use.at, found->length);
    }
}

static bool holds_together(const recent_text *t, uint32_t at, uint32_t length)
{
    for (uint32_t i = 1; i < length; i++)
        if (!recent_is_joined(t, at + i))
            return ngram_is_marked(t, at, length);
    return true;
}

/* Bit-parallel, as in shift-and matching. Byte n of `history` has the lengths that the word n places back
 * starts, so bit n of it says that a candidate from there could end here. */
static void locate_in_story(candidates *c, const recent_text *t, uint32_t story)
{
    const uint16_t *roles = c->roles;
    const uint32_t *words = t->words;
    uint64_t history = 0;
    for (uint32_t at = t->stories[story].first, end = t->stories[story].end; at < end; at++) {
        uint16_t role = roles[words[at]];
        history = history << 8 | (uint8_t)role;
        uint64_t reaching = (history & 0x8040201008040201U) * 0x0101010101010101U >> 56;
        for (uint64_t hits = reaching & role >> ENDS_SHIFT; hits; hits &= hits - 1) {
            uint32_t more = (uint32_t)__builtin_ctzll(hits);
            uint32_t found = vocabulary_find(&c->keys, ngram_key(t, at - more, more + 1));
            if (found != TERM_NONE && holds_together(t, at - more, more + 1))
                note_use(&c->items[found], t, (window_use){at - more, story});
        }
    }
}

void candidates_locate(candidates *c, const recent_text *t)
{
    for (uint32_t story = t->story_count; c->count > 0 && story-- > 0;)
        locate_in_story(c, t, story);
}

void candidate_spell(const candidate *c, const recent_text *t, buffer *out)
{
    /* The majority vote of Boyer and Moore. */
    uint32_t at = 0, lead = 0, last = c->length - 1;
    for (const window_use *use = c->uses; use != c->uses + c->use_count; use++) {
        at = lead == 0 ? use->at : at;
        lead = t->words[use->at + last] == t->words[at + last] ? lead + 1 : lead - 1;
    }
    buffer_truncate(out, 0);
    for (uint32_t i = 0; i < c->length; i++) {
        span word = spelling_at(t, at + i);
        buffer_append(out, "_", i > 0);
        buffer_append(out, word.data, word.size);
    }
}

float candidate_overlap(const candidate *a, const candidate *b)
{
    uint32_t compared = 0, touching = 0, oldest = b->uses[b->use_count - 1].story;
    const window_use *same = b->uses, *end = b->uses + b->use_count;
    for (const window_use *use = a->uses; use != a->uses + a->use_count; use++) {
        if (b->use_count == CANDIDATE_USES_MAX && use->story <= oldest)
            break;
        while (same != end && same->story > use->story)
            same++;
        bool touches = false;
        for (const window_use *other = same; other != end && other->story == use->story; other++)
            touches |= use->at < other->at + b->length && other->at < use->at + a->length;
        compared++;
        touching += touches;
    }
    return (float)touching / (float)MAX(compared, 1);
}
