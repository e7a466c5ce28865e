#include "keep/archive/phrase.h"

#include "base/ranking.h"

enum { LEAPING_WORDS = 2 };

status phrase_parse(span term, phrase *out, error *err)
{
    *out = (phrase){.ends_in_prefix = term.size > 0 && term.data[term.size - 1] == '*'};
    span rest = {term.data, term.size - out->ends_in_prefix};
    size_t typed_words = 1;
    for (size_t i = 0; i < rest.size; i++)
        typed_words += rest.data[i] == '_';
    for (span word; rest.size && (word = word_take(&rest)).size;) {
        if (typed_words > QUERY_WORDS_MAX || out->count == PHRASE_WORDS_MAX)
            return fail(err, ERR_TOO_LARGE, "the phrase has %zu words; the limit is %d",
                        MAX(typed_words, out->count + 1), QUERY_WORDS_MAX);
        out->words[out->count++] = word;
    }
    return OK;
}

bool phrase_word_matches(const phrase *p, size_t index, span word)
{
    span wanted = p->words[index];
    if (p->ends_in_prefix && index + 1 == p->count)
        word.size = MIN(word.size, wanted.size);
    return span_equal(word, wanted);
}

struct phrase_search {
    const phrase *phrase;
    uint8_t order[PHRASE_WORDS_MAX]; /* Its words, the longest and so likely the rarest first. */
    segment_cursor cursors[PHRASE_WORDS_MAX];
    position_list word_positions;

    /* The uses of all words with the prefix, sorted: the story within the segment, then 32 bits of position.
     */
    bool has_gathered;
    uint64_t *uses;
    size_t use_count, use_capacity, next_use;
};

phrase_search *phrase_search_new(connection *c, const segment *s, const phrase *p)
{
    phrase_search *search = NEW(phrase_search, 1);
    search->phrase = p;
    ranked words[PHRASE_WORDS_MAX];
    ranking longest = {words, p->count, 0};
    for (uint32_t i = 0; i < p->count; i++) {
        search->cursors[i] = (segment_cursor){.c = c, .segment = *s};
        ranking_offer(&longest, i, (float)p->words[i].size);
    }
    for (size_t i = 0; i < longest.count; i++)
        search->order[i] = (uint8_t)words[i].id;
    return search;
}

void phrase_search_free(phrase_search *s)
{
    for (size_t i = 0; i < s->phrase->count; i++)
        segment_cursor_free(&s->cursors[i]);
    free(s->word_positions.items);
    free(s->uses);
    free(s);
}

static bool is_prefix(const phrase_search *s, size_t word)
{
    return s->phrase->ends_in_prefix && word + 1 == s->phrase->count;
}

static int by_value(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static status gather_prefix(phrase_search *s, size_t word, error *err)
{
    segment_cursor *cursor = &s->cursors[word];
    position_list *list = &s->word_positions;
    s->has_gathered = true;
    TRY(segment_cursor_seek(cursor, s->phrase->words[word], 0, err));
    while (!cursor->has_ended && phrase_word_matches(s->phrase, word, word_span(&cursor->word))) {
        list->count = 0;
        positions_decode(cursor->positions, list);
        RESERVE(s->uses, s->use_capacity, s->use_count + list->count);
        for (size_t i = 0; i < list->count; i++)
            s->uses[s->use_count++] = (cursor->story - cursor->segment.first_story) << 32 | list->items[i];
        TRY(segment_cursor_next(cursor, err));
    }
    if (s->use_count)
        qsort(s->uses, s->use_count, sizeof *s->uses, by_value);
    return OK;
}

static uint64_t story_of_next_use(const phrase_search *s)
{
    uint64_t first_story = s->cursors[0].segment.first_story;
    return s->next_use < s->use_count ? first_story + (s->uses[s->next_use] >> 32) : UINT64_MAX;
}

static status seek_word(phrase_search *s, size_t word, uint64_t *story, error *err)
{
    if (is_prefix(s, word)) {
        if (!s->has_gathered)
            TRY(gather_prefix(s, word, err));
        while (story_of_next_use(s) < *story)
            s->next_use++;
        *story = story_of_next_use(s);
        return OK;
    }
    segment_cursor *cursor = &s->cursors[word];
    TRY(segment_cursor_seek(cursor, s->phrase->words[word], *story, err));
    *story = segment_cursor_is_at(cursor, s->phrase->words[word]) ? cursor->story : UINT64_MAX;
    return OK;
}

status phrase_search_seek(phrase_search *s, uint64_t *story, error *err)
{
    size_t count = MIN(s->phrase->count, LEAPING_WORDS);
    for (size_t word = 0, agreed = 0; agreed < count && *story != UINT64_MAX; word = (word + 1) % count) {
        uint64_t before = *story;
        TRY(seek_word(s, s->order[word], story, err));
        agreed = *story == before ? agreed + 1 : 1;
    }
    return OK;
}

static status read_positions(phrase_search *s, size_t word, uint64_t story, position_list *out, error *err)
{
    if (is_prefix(s, word)) {
        for (; story_of_next_use(s) == story; s->next_use++) {
            RESERVE(out->items, out->capacity, out->count + 1);
            out->items[out->count++] = (uint32_t)s->uses[s->next_use];
        }
        return OK;
    }
    segment_cursor *cursor = &s->cursors[word];
    while (cursor->story == story && segment_cursor_is_at(cursor, s->phrase->words[word])) {
        positions_decode(cursor->positions, out);
        TRY(segment_cursor_next(cursor, err));
    }
    return OK;
}

/* Keeps those of the places, from `first` on, that have one of `others` so many words later. */
static void keep_followed(position_list *places, size_t first, const position_list *others, int64_t distance)
{
    size_t kept = first, at = 0;
    for (size_t i = first; i < places->count; i++) {
        int64_t wanted = places->items[i] + distance;
        while (at < others->count && others->items[at] < wanted)
            at++;
        if (at < others->count && others->items[at] == wanted)
            places->items[kept++] = places->items[i];
    }
    places->count = kept;
}

status phrase_search_match(phrase_search *s, uint64_t story, position_list *out, error *err)
{
    size_t first = out->count, lead = s->order[0];
    TRY(read_positions(s, lead, story, out, err));
    for (size_t i = 1; i < s->phrase->count && out->count > first; i++) {
        if (i >= LEAPING_WORDS)
            TRY(seek_word(s, s->order[i], &(uint64_t){story}, err));
        s->word_positions.count = 0;
        TRY(read_positions(s, s->order[i], story, &s->word_positions, err));
        keep_followed(out, first, &s->word_positions, (int64_t)s->order[i] - (int64_t)lead);
    }
    for (size_t i = first; i < out->count; i++)
        out->items[i] -= (uint32_t)lead;
    return OK;
}
