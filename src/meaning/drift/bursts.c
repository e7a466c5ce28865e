/* Each story's expressions are added to one count-min sketch as it enters the window, and moved to another as
 * it leaves. The second is halved when it fills, as in TinyLFU (Einziger et al. 2017). The bars here only
 * keep the candidates few: the scorer decides. */
#include "meaning/drift/bursts.h"

#include "base/memory.h"
#include "meaning/drift/day.h"

#include <math.h>

enum {
    LOOK_AHEAD = 12,
    WINDOW_PARTS = 3, /* A young stream's window is a third of its age, so that it has a past. */
    RAISES_A_COUNTER = 3,
    CROWDED_PART = 4,
    BURST_STORIES_MIN = 4,
    LONG_STORIES_MIN = 10,
    MARK_STORIES_MIN = 2,
    /* Parts of the memory. The rest is for a round and its candidates. */
    PAST_PART = 4,
    PAST_MARKS_PART = 48,
    RECENT_PART = 16,
    TEXT_PART = 5,
    TABLE_PART = 5,
};
#define BURST_RATIO_MIN 3.5
#define BURST_EVIDENCE_MIN 8.0
#define MARK_EVIDENCE_MIN 3.0

bursts bursts_new(size_t memory_bytes, int32_t first_day)
{
    return (bursts){.memory_bytes = memory_bytes,
                    .text = recent_text_new(),
                    .recent = count_min_new(memory_bytes / RECENT_PART),
                    .past = count_min_new(memory_bytes / PAST_PART),
                    .past_marks = count_min_new(memory_bytes / PAST_MARKS_PART),
                    .dictionary = headwords_new(),
                    .first_day = first_day,
                    .today = first_day};
}

void bursts_free(bursts *b)
{
    recent_text_free(&b->text);
    count_min_free(&b->recent);
    count_min_free(&b->past);
    count_min_free(&b->past_marks);
    headwords_free(b->dictionary);
    ngram_list_free(&b->scratch);
}

int32_t bursts_horizon(const bursts *b)
{
    return b->today - MIN((b->today - b->first_day) / WINDOW_PARTS, WINDOW_DAYS);
}

story_counts bursts_counts(const bursts *b, uint64_t key)
{
    return (story_counts){count_min_get(&b->recent, key), count_min_get(&b->past, key), b->text.token_count,
                          b->past_tokens};
}

story_counts bursts_mark_counts(const bursts *b, uint64_t key)
{
    return (story_counts){count_min_get(&b->recent, key), count_min_get(&b->past_marks, key),
                          b->text.token_count, b->past_tokens};
}

story_counts bursts_counts_of(const bursts *b, const candidate *c)
{
    story_counts counts = c->is_counted ? bursts_counts(b, c->key) : bursts_mark_counts(b, mark_key(c->key));
    counts.recent = c->stories;
    return counts;
}

double burst_ratio(story_counts c)
{
    return c.recent * c.past_tokens / ((c.past + 0.5) * MAX(c.recent_tokens, 1));
}

double burst_evidence(story_counts c)
{
    if (c.recent * c.past_tokens <= c.past * c.recent_tokens)
        return 0;
    double rate = (c.recent + c.past) / (c.recent_tokens + c.past_tokens);
    return c.recent * log(c.recent / (rate * c.recent_tokens)) +
           (c.past > 0 ? c.past * log(c.past / (rate * c.past_tokens)) : 0);
}

static bool is_candidate(const bursts *b, const ngram *found, uint32_t recent)
{
    if (recent < (found->is_mark ? MARK_STORIES_MIN : BURST_STORIES_MIN))
        return false;
    const count_min *past = found->is_mark ? &b->past_marks : &b->past;
    story_counts c = {recent, count_min_get(past, found->key), b->text.token_count, b->past_tokens};
    if (c.recent * c.past_tokens < BURST_RATIO_MIN * (c.past + 0.5) * c.recent_tokens)
        return false;
    if (found->is_mark)
        return burst_evidence(c) >= MARK_EVIDENCE_MIN;
    /* Long runs that a few stories share are nearly all parts of one copied sentence. */
    if (found->length > 2 && recent < LONG_STORIES_MIN &&
        count_min_get(&b->recent, mark_key(found->key)) == 0)
        return false;
    return burst_evidence(c) >= BURST_EVIDENCE_MIN;
}

/* `out` may be NULL. */
static void count_story(bursts *b, const recent_story *story, candidates *out)
{
    ngram_list *list = &b->scratch;
    ngram_list_story(list, &b->text, story);
    count_min_add(&b->recent, story->source, 1);
    for (size_t i = 0; i < list->count; i++) {
        const ngram *found = &list->items[i];
        if (i + 2 * (size_t)LOOK_AHEAD < list->count)
            count_min_prefetch(&b->recent, found[2 * (size_t)LOOK_AHEAD].key);
        if (i + LOOK_AHEAD < list->count) {
            uint64_t next = found[LOOK_AHEAD].key;
            count_min_prefetch(&b->past, count_min_get(&b->recent, next) + 1 >= BURST_STORIES_MIN ? next : 0);
        }
        uint32_t recent = count_min_add(&b->recent, found->key, 1);
        if (out && is_candidate(b, found, recent))
            candidates_add(out, &b->text, found->at, found->length);
    }
}

/* Most long expressions are never used again. Once the sketch begins to fill, they are left out of it unless
 * the window has another use. */
static void move_to_past(bursts *b, const ngram *leaving)
{
    uint32_t others = count_min_add(&b->recent, leaving->key, -1);
    bool is_passed_over =
        (leaving->length > 2) & (others == 0) & (b->raises > count_min_counters(&b->past) / CROWDED_PART);
    if (leaving->is_mark) {
        count_min_raise(&b->past_marks, leaving->key);
    } else if (!is_passed_over) {
        count_min_raise(&b->past, leaving->key);
        b->raises++;
    }
}

static void retire(bursts *b, uint32_t story_count)
{
    ngram_list *list = &b->scratch;
    for (uint32_t n = 0; n < story_count; n++) {
        const recent_story *story = &b->text.stories[n];
        ngram_list_story(list, &b->text, story);
        for (size_t i = 0; i < list->count; i++) {
            if (i + LOOK_AHEAD < list->count) {
                count_min_prefetch(&b->recent, list->items[i + LOOK_AHEAD].key);
                count_min_prefetch(&b->past, list->items[i + LOOK_AHEAD].key);
            }
            move_to_past(b, &list->items[i]);
        }
        move_to_past(b, &(ngram){story->source, .is_mark = true});
        b->past_tokens += story->end - story->first;
        b->retired_tokens += story->end - story->first;
    }
    recent_text_retire(&b->text, story_count);
    if (b->raises >= RAISES_A_COUNTER * count_min_counters(&b->past)) {
        count_min_halve(&b->past);
        count_min_halve(&b->past_marks);
        recent_text_halve(&b->text);
        b->past_tokens /= 2;
        b->raises /= 2;
    }
}

typedef struct {
    bursts *bursts;
    story_test *passes;
    const void *context;
} intake;

static bool is_taken(const void *context, const chunk_story *story)
{
    const intake *in = context;
    if (story->time_s == TIME_NONE || !in->passes(in->context, story))
        return false;
    bool is_late = day_of(story->time_s) < in->bursts->today - WINDOW_DAYS && in->bursts->text.tokens_met > 0;
    in->bursts->late_stories += is_late;
    return !is_late;
}

void bursts_take(bursts *b, const round_view *round, story_test *passes, const void *context, candidates *out)
{
    b->today = MAX(b->today, day_of(round->lexicon->time_s));
    uint32_t expired = 0;
    while (expired < b->text.story_count && b->text.stories[expired].day < bursts_horizon(b))
        expired++;
    retire(b, expired);
    uint32_t first_new = b->text.story_count;
    recent_text_append(&b->text, round, b->today, is_taken, &(intake){b, passes, context});
    if (b->retired_tokens == 0 && b->text.story_count > 0)
        b->first_day = MIN(b->first_day, b->text.stories[0].day);
    for (uint32_t n = first_new; n < b->text.story_count; n++)
        count_story(b, &b->text.stories[n], out);
}

/* Stories too, so that no count of them outgrows its 16 bits. */
static void shorten(bursts *b, size_t tokens_max)
{
    const recent_text *t = &b->text;
    uint32_t count = 0, before = t->token_count;
    while (count < t->story_count &&
           (t->token_count - t->stories[count].first > tokens_max || t->story_count - count > UINT16_MAX))
        count++;
    retire(b, count);
    b->tokens_dropped += before - t->token_count;
}

void bursts_fit(bursts *b)
{
    recent_text *t = &b->text;
    shorten(b, b->memory_bytes / TEXT_PART / RECENT_TOKEN_BYTES);
    uint32_t words_max = (uint32_t)MIN(b->memory_bytes / TABLE_PART / WORD_TABLE_ENTRY_BYTES, INT32_MAX);
    while (t->table.spellings.count > words_max) {
        word_table_prune(&t->table, words_max / 4 * 3, t->words, t->token_count);
        if (t->table.spellings.count > words_max)
            shorten(b, (size_t)t->token_count / 4 * 3);
    }
}

void bursts_save(const bursts *b, sink *s)
{
    recent_text_save(&b->text, s);
    count_min_save(&b->past, s);
    count_min_save(&b->past_marks, s);
    put_f64(s, b->past_tokens);
    put_f64(s, b->retired_tokens);
    put_u64(s, b->raises);
    put_day(s, b->first_day);
    put_day(s, b->today);
    put_u64(s, b->tokens_dropped);
    put_u64(s, b->late_stories);
}

void bursts_load(bursts *b, source *s)
{
    recent_text_load(&b->text, s);
    count_min_load(&b->past, s);
    count_min_load(&b->past_marks, s);
    b->past_tokens = get_f64(s);
    b->retired_tokens = get_f64(s);
    b->raises = get_u64(s);
    b->first_day = get_day(s);
    b->today = get_day(s);
    b->tokens_dropped = get_u64(s);
    b->late_stories = get_u64(s);
    source_require(s, b->past_tokens >= 0 && b->retired_tokens >= b->past_tokens &&
                          isfinite(b->retired_tokens) && b->first_day <= b->today);
    for (uint32_t n = 0; n < b->text.story_count && !s->failed; n++)
        count_story(b, &b->text.stories[n], NULL);
}
