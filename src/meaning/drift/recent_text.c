#include "meaning/drift/recent_text.h"

#include "base/hash.h"
#include "base/memory.h"
#include "meaning/drift/day.h"

#include <math.h>

/* Where the listed function words are under this share of the text, it is in another language, */
#define LISTED_SHARE_MIN 0.15
/* and a word that has this share by itself is taken for one. */
#define FUNCTION_WORD_SHARE 0.003
enum { TOKENS_TO_TELL = 10000, LOOK_AHEAD = 16 };

recent_text recent_text_new(void)
{
    return (recent_text){.table = word_table_new()};
}

void recent_text_free(recent_text *t)
{
    word_table_free(&t->table);
    free(t->stories);
    free(t->words);
    free(t->flags);
    *t = (recent_text){0};
}

static void reserve(recent_text *t, uint32_t stories, uint32_t tokens)
{
    RESERVE(t->stories, t->story_capacity, t->story_count + stories);
    if (t->token_count + tokens > t->token_capacity) {
        RESERVE(t->words, t->token_capacity, t->token_count + tokens);
        RESIZE(t->flags, t->token_capacity);
    }
}

typedef struct {
    const round_view *round;
    uint32_t *numbers; /* In the table, plus 1: of the round's terms, and then of its OOV words. */
} translation;

/* A term that the model evicted in this very round has lost its spelling. */
static bool is_lost(const round_view *round, uint32_t at)
{
    return round->text->words[at] == TERM_NONE && !(round->buffered->tokens[at] & OOV_FLAG);
}

/* The model's terms are looked up together, since one by one each would wait for memory. */
static translation translation_new(const word_table *table, const round_view *round)
{
    const lexicon *lex = round->lexicon;
    uint32_t *numbers = NEW(uint32_t, lex->term_count + 1 + round->buffered->oov_words.count);
    uint32_t *used = NEW(uint32_t, lex->term_count + 2), count = 0;
    for (uint32_t at = 0; at < round->text->token_count; at++)
        numbers[MIN(round->text->words[at], lex->term_count)] = 1;
    for (uint32_t term = 0; term < lex->term_count; term++) {
        used[count] = term;
        count += numbers[term];
    }
    for (uint32_t i = 0; i < count; i++) {
        vocabulary_prefetch(&table->spellings, lex->hashes[used[MIN(i + LOOK_AHEAD, count - 1)]]);
        uint32_t word = vocabulary_find(&table->spellings, lex->hashes[used[i]]);
        numbers[used[i]] = word == TERM_NONE ? 0 : word + 1;
        if (word != TERM_NONE)
            __builtin_prefetch(&table->entries[word].classes);
    }
    numbers[lex->term_count] = 0;
    free(used);
    return (translation){round, numbers};
}

static uint32_t intern(recent_text *t, const round_view *round, uint32_t at)
{
    uint32_t term = round->text->words[at], oov_word = round->buffered->tokens[at] & ~OOV_FLAG;
    const vocabulary *others = &round->buffered->oov_words;
    return term != TERM_NONE ? word_table_intern(&t->table, lexicon_spelling(round->lexicon, term),
                                                 round->lexicon->hashes[term])
                             : word_table_intern(&t->table, vocabulary_spelling(others, oov_word),
                                                 others->hashes[oov_word]);
}

static uint32_t translate(recent_text *t, const translation *from, uint32_t at)
{
    const round_view *round = from->round;
    if (is_lost(round, at))
        return word_table_intern(&t->table, span_of(WORD_LOST), hash_bytes(span_of(WORD_LOST)));
    uint32_t term = round->text->words[at], oov_word = round->buffered->tokens[at] & ~OOV_FLAG;
    uint32_t *number = &from->numbers[term != TERM_NONE ? term : round->lexicon->term_count + oov_word];
    if (*number == 0)
        *number = 1 + intern(t, round, at);
    return *number - 1;
}

/* The count at which a word stands in for a function word. */
static float function_word_count(const recent_text *t)
{
    bool is_foreign =
        t->tokens_met >= TOKENS_TO_TELL && t->function_words_met < LISTED_SHARE_MIN * t->tokens_met;
    return is_foreign ? (float)(FUNCTION_WORD_SHARE * t->tokens_met) : INFINITY;
}

static void append_sentence(recent_text *t, const translation *from, const chunk_sentence *s,
                            bool *was_quoting)
{
    const uint8_t *typed = from->round->text->flags + s->first_token;
    uint32_t *words = t->words + t->token_count, quotations = 0, listed = 0;
    uint16_t *flags = t->flags + t->token_count, all_classes = 0;
    float common = function_word_count(t);
    bool is_quoting = *was_quoting && !(s->flags & SENTENCE_PARAGRAPH);
    for (uint32_t i = 0; i < s->token_count; i++) {
        words[i] = translate(t, from, s->first_token + i);
        uint16_t classes = t->table.entries[words[i]].classes;
        bool is_listed = classes & WORD_FUNCTION, opens = typed[i] & TOKEN_OPENS_QUOTE;
        bool is_common = ++t->table.spellings.counts[words[i]] >= common;
        is_quoting |= opens;
        flags[i] = (uint16_t)(typed[i] | is_quoting * PLACE_IN_QUOTATION |
                              (is_listed | is_common) * PLACE_FUNCTION_WORD);
        is_quoting &= !(typed[i] & TOKEN_CLOSES_QUOTE);
        all_classes |= classes;
        quotations += opens;
        listed += is_listed;
    }
    uint16_t of_sentence = (s->flags & SENTENCE_TITLE ? PLACE_IN_TITLE : 0) |
                           (all_classes & WORD_PERSONAL ? PLACE_REPORTED : 0) |
                           (quotations > 1 ? PLACE_AMONG_QUOTES : 0);
    for (uint32_t i = 0; i < s->token_count; i++)
        flags[i] |= of_sentence;
    for (uint32_t i = 0; from->round->renumbered && i < s->token_count; i++)
        if (is_lost(from->round, s->first_token + i)) /* No expression may hold it. */
            flags[i] &=
                (uint16_t) ~(TOKEN_JOINED | TOKEN_HYPHENATED | TOKEN_OPENS_QUOTE | TOKEN_CLOSES_QUOTE);
    flags[0] = (flags[0] | PLACE_OPENS_SENTENCE) & (uint16_t) ~(TOKEN_JOINED | TOKEN_HYPHENATED);
    *was_quoting = is_quoting;
    t->token_count += s->token_count;
    t->tokens_met += s->token_count;
    t->function_words_met += listed;
}

void recent_text_append(recent_text *t, const round_view *round, int32_t today, story_test *passes,
                        const void *context)
{
    const chunk *text = round->text;
    translation from = translation_new(&t->table, round);
    reserve(t, text->story_count, text->token_count);
    uint64_t last_number = 0;
    for (size_t k = 0; k < text->story_count; k++) {
        const chunk_story *story = &text->stories[k];
        if (story->sentence_count == 0 || !passes(context, story))
            continue;
        uint32_t first = t->token_count;
        bool is_quoting = false;
        for (uint32_t n = 0; n < story->sentence_count; n++)
            append_sentence(t, &from, &text->sentences[story->first_sentence + n], &is_quoting);
        if (story->number == last_number) /* A long document comes in parts. */
            t->stories[t->story_count - 1].end = t->token_count;
        else
            t->stories[t->story_count++] = (recent_story){
                hash_mix(story->source), MIN(day_of(story->time_s), today), first, t->token_count};
        last_number = story->number;
    }
    free(from.numbers);
}

static void note_habits(recent_text *t, uint32_t at)
{
    float *habits = t->table.entries[t->words[at]].habits;
    uint16_t before = recent_is_joined(t, at) ? recent_word(t, at - 1)->classes : 0;
    habits[HABIT_USES]++;
    habits[HABIT_CASED] += (float)recent_case_tells(t, at);
    habits[HABIT_CAPITAL] += (float)(recent_case_tells(t, at) && t->flags[at] & TOKEN_CAPITAL);
    habits[HABIT_PREDICATIVE] += (float)((before & WORD_COPULA) != 0);
    habits[HABIT_AS_VERB] += (float)((before & WORD_BEFORE_VERB) != 0);
    habits[HABIT_ENDS_PHRASE] += (float)(!recent_is_joined(t, at + 1) || !recent_is_content(t, at + 1));
}

void recent_text_retire(recent_text *t, uint32_t story_count)
{
    if (story_count == 0)
        return;
    uint32_t tokens = t->stories[story_count - 1].end;
    for (uint32_t at = 0; at < tokens; at++) {
        recent_look_ahead(t, at);
        if (recent_is_content(t, at))
            note_habits(t, at);
    }
    t->token_count -= tokens;
    t->story_count -= story_count;
    memmove(t->words, t->words + tokens, t->token_count * sizeof *t->words);
    memmove(t->flags, t->flags + tokens, t->token_count * sizeof *t->flags);
    for (uint32_t i = 0; i < t->story_count; i++) {
        t->stories[i] = t->stories[i + story_count];
        t->stories[i].first -= tokens;
        t->stories[i].end -= tokens;
    }
}

void recent_text_halve(recent_text *t)
{
    word_table_halve(&t->table);
    t->tokens_met /= 2;
    t->function_words_met /= 2;
}

void recent_text_save(const recent_text *t, sink *s)
{
    word_table_save(&t->table, s);
    put_f64(s, t->tokens_met);
    put_f64(s, t->function_words_met);
    put_u32(s, t->story_count);
    put_u32(s, t->token_count);
    for (uint32_t i = 0; i < t->story_count; i++) {
        put_u64(s, t->stories[i].source);
        put_day(s, t->stories[i].day);
        put_u32(s, t->stories[i].end);
    }
    PUT_ARRAY(s, t->words, t->token_count);
    PUT_ARRAY(s, t->flags, t->token_count);
}

void recent_text_load(recent_text *t, source *s)
{
    word_table_load(&t->table, s);
    t->tokens_met = get_f64(s);
    t->function_words_met = get_f64(s);
    uint32_t stories = get_count(s, 16), tokens = get_count(s, 6), first = 0;
    reserve(t, stories, tokens);
    t->token_count = tokens;
    for (; t->story_count < stories; t->story_count++) {
        recent_story *story = &t->stories[t->story_count];
        story->source = get_u64(s);
        story->day = get_day(s);
        story->first = first;
        first = story->end = get_u32(s);
        source_require(s, story->first < story->end);
    }
    GET_ARRAY(s, t->words, tokens);
    GET_ARRAY(s, t->flags, tokens);
    source_require(s, first == tokens);
    for (uint32_t at = 0; at < tokens; at++)
        source_require(s, t->words[at] < t->table.spellings.count);
    for (uint32_t i = 0; i < stories && !s->failed; i++) {
        uint16_t opening = t->flags[t->stories[i].first];
        source_require(s, opening & PLACE_OPENS_SENTENCE && !(opening & TOKEN_JOINED));
    }
}
