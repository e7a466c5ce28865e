/* The sampler, and uses.db as written by store/uses.h and read by store/quotes.h. */
#include "base/hash.h"
#include "base/memory.h"
#include "store/quotes.h"
#include "store/usage_block.h"
#include "store/uses.h"
#include "support/suite.h"

enum { TERMS = 26, PHRASE = TERMS, SENTENCE_TOKENS = 4, SENTENCE_BYTES = 2 * SENTENCE_TOKENS, OUTLETS = 3 };
static const char *const outlets[OUTLETS] = {"", "Courier", "Gazette"};

/* Stories whose words are the letters a to z, with the earlier letters commoner. "a b" is a phrase. */
typedef struct {
    uint32_t stories, sentences; /* Sentences in each story. */
    uint32_t days;               /* Dates are scattered over so many. 0 for none. */
} plan;

static uint32_t word_at(uint64_t story, uint32_t place)
{
    float u = hash_unit(hash_pair(story, place));
    return (uint32_t)(u * u * u * TERMS);
}

static int64_t time_of(const plan *p, uint64_t story)
{
    return p->days ? (int64_t)(hash_mix(story) % p->days) * DAY_S : TIME_NONE;
}

static uint64_t hash_of(uint32_t term)
{
    return hash_mix(term + 1);
}

static void add_story(uses *u, const plan *p, uint64_t number, chunk *text)
{
    buffer typed = {0};
    span from = span_of(outlets[number % OUTLETS]);
    text->stories[text->story_count++] =
        (chunk_story){number, time_of(p, number), hash_bytes(from), text->sentence_count, p->sentences};
    for (uint32_t place = 0; place < p->sentences * SENTENCE_TOKENS; place++) {
        if (place % SENTENCE_TOKENS == 0)
            text->sentences[text->sentence_count++] =
                (chunk_sentence){text->token_count, SENTENCE_TOKENS, place * 2, SENTENCE_BYTES, 0};
        uint32_t word = word_at(number, place);
        bool phrase = word == 0 && (place + 1) % SENTENCE_TOKENS && word_at(number, place + 1) == 1;
        text->words[text->token_count] = word;
        text->phrases[text->token_count++] = phrase ? PHRASE : TERM_NONE;
        buffer_printf(&typed, "%c ", 'a' + word);
    }
    document doc = {.source = from, .text = buffer_span(&typed), .time_s = time_of(p, number)};
    REQUIRE(uses_add_story(u, number, &doc, NULL) == OK);
    buffer_free(&typed);
}

/* Adds the round's first `stories` stories, and the round. */
static void add_round(uses *u, const plan *p, uint64_t number, uint32_t stories)
{
    size_t sentences = (size_t)stories * p->sentences, tokens = sentences * SENTENCE_TOKENS;
    chunk text = {NEW(chunk_story, stories), NEW(chunk_sentence, sentences), NEW(uint32_t, tokens),
                  .phrases = NEW(uint32_t, tokens)};
    for (uint32_t i = 0; i < stories; i++)
        add_story(u, p, (number - 1) * p->stories + i + 1, &text);
    uint64_t hashes[TERMS + 1];
    float counts[TERMS + 1] = {0};
    for (uint32_t term = 0; term <= TERMS; term++)
        hashes[term] = hash_of(term);
    for (size_t i = 0; i < tokens; i++)
        counts[text.words[i]] += (float)number;
    /* In the first round the last letter is not yet in the vocabulary. */
    draft strange = {.tokens = NEW(uint32_t, tokens),
                     .strangers = {.count = 1, .hashes = &hashes[TERMS - 1]}};
    for (size_t i = 0; number == 1 && i < tokens; i++)
        if (text.words[i] == TERMS - 1) {
            text.words[i] = TERM_NONE;
            strange.tokens[i] = DRAFT_STRANGER;
        }
    lexicon lex = {.term_count = TERMS + 1, .hashes = hashes, .counts = counts};
    CU_ASSERT(uses_add_round(u, &(round_view){number, &text, .lexicon = &lex, .draft = &strange}, NULL) ==
              OK);
    free(strange.tokens);
    free(text.stories);
    free(text.sentences);
    free(text.words);
    free(text.phrases);
}

static uses *open_uses(const char *dir, size_t disk_bytes)
{
    uses *u;
    REQUIRE(uses_open(dir, &(uses_config){PERIOD_DAY, disk_bytes}, &u, NULL) == OK);
    return u;
}

static const char *folder_with(const plan *p, uint64_t rounds, size_t disk_bytes)
{
    const char *dir = suite_folder();
    uses *u = open_uses(dir, disk_bytes);
    for (uint64_t number = 1; number <= rounds; number++)
        add_round(u, p, number, p->stories);
    uses_close(u);
    return dir;
}

static term_uses find(const char *dir, uint32_t term)
{
    quotes *q;
    term_uses found;
    REQUIRE(quotes_open(dir, &q, NULL) == OK);
    REQUIRE(quotes_find(q, hash_of(term), &found, NULL) == OK);
    quotes_close(q);
    return found;
}

static quote_list read_all(const char *dir, const term_uses *found)
{
    quotes *q;
    quote_list list;
    REQUIRE(quotes_open(dir, &q, NULL) == OK);
    REQUIRE(quotes_read(q, found->sample, found->sample_count, &list, NULL) == OK);
    quotes_close(q);
    return list;
}

static uint32_t uses_in(const plan *p, uint64_t story, uint32_t term)
{
    uint32_t count = 0;
    for (uint32_t place = 0; place < p->sentences * SENTENCE_TOKENS; place++)
        count += word_at(story, place) == term;
    return count;
}

static void counts_are_exact_and_samples_merge_across_rounds(void)
{
    plan p = {400, 3, 2};
    const char *dir = folder_with(&p, 5, SIZE_MAX);
    for (uint32_t term = 0; term < TERMS; term += 5) {
        term_uses found = find(dir, term);
        REQUIRE(found.period_count == p.days);
        for (const period_uses *day = found.periods; day < found.periods + p.days; day++) {
            ranked lowest[SAMPLE_PERIOD_USES];
            ranking exact = {lowest, SAMPLE_PERIOD_USES, 0};
            uint64_t total = 0, stories = 0;
            for (uint32_t story = 1; story <= 5 * p.stories; story++) {
                uint32_t count = time_of(&p, story) == day->period * DAY_S ? uses_in(&p, story, term) : 0;
                total += count;
                stories += count > 0;
                if (count)
                    ranking_offer(&exact, story, -(float)use_rank(hash_of(term), &(use){.story = story}));
            }
            CU_ASSERT(day->uses == total && day->stories == stories && day->sources == OUTLETS - 1);
            REQUIRE(exact.count == SAMPLE_PERIOD_USES && day->sample_count >= exact.count);
            for (size_t i = 0; i < exact.count; i++)
                CU_ASSERT(day->sample[i].where.story == lowest[i].id && !day->sample[i].where.extra);
        }
        term_uses_free(&found);
    }
}

static void quotes_hold_their_term_as_typed(void)
{
    plan p = {300, 5, 7};
    const char *dir = folder_with(&p, 2, SIZE_MAX);
    term_uses found = find(dir, PHRASE);
    quote_list list = read_all(dir, &found);
    CU_ASSERT(list.count > 100 && list.count == found.sample_count);
    for (const quote *q = list.items; q < list.items + list.count; q++) {
        CU_ASSERT(q->text.size == SENTENCE_BYTES && memmem(q->text.data, q->text.size, "a b", 3));
        CU_ASSERT(q->time_s == q->from.period * DAY_S);
        CU_ASSERT(span_equal(q->source, span_of(outlets[q->from.where.story % OUTLETS])));
    }
    quote_list_free(&list);
    term_uses_free(&found);
}

static void a_few_huge_undated_stories_give_a_full_sample(void)
{
    term_uses found = find(folder_with(&(plan){3, 5000, 0}, 1, SIZE_MAX), TERMS - 1);
    sampled_use chosen[SAMPLE_TERM_USES];
    REQUIRE(term_uses_choose(&found, PERIOD_NONE, INT32_MAX, chosen, SAMPLE_TERM_USES) == SAMPLE_TERM_USES);
    CU_ASSERT(found.period_count == 1 && found.periods[0].period == PERIOD_NONE &&
              found.periods[0].stories == 3);
    unsigned late = 0;
    for (size_t i = 0; i < SAMPLE_TERM_USES; i++) {
        CU_ASSERT_EQUAL(chosen[i].where.extra, i >= 3);
        CU_ASSERT(i == 0 || chosen[i].rank > chosen[i - 1].rank);
        late += chosen[i].where.typed_at >= 2500 * SENTENCE_BYTES;
    }
    CU_ASSERT(late > 160 && late < 240);
    term_uses_free(&found);
}

static void weights_make_up_for_a_busy_period(void)
{
    plan quiet = {3000, 1, 100}, busy = {3000, 1, 1};
    const char *dir = folder_with(&quiet, 1, SIZE_MAX);
    uses *u = open_uses(dir, SIZE_MAX);
    add_round(u, &busy, 20, busy.stories);
    uses_close(u);
    term_uses found = find(dir, 0);
    sampled_use chosen[SAMPLE_TERM_USES];
    size_t count = term_uses_choose(&found, 0, INT32_MAX, chosen, SAMPLE_TERM_USES), busy_count = 0;
    double weights[2] = {0};
    for (size_t i = 0; i < count; i++) {
        weights[chosen[i].period == 0] += chosen[i].weight;
        busy_count += chosen[i].period == 0;
    }
    CU_ASSERT(busy_count < count / 4);
    CU_ASSERT_DOUBLE_EQUAL(weights[1] / (weights[0] + weights[1]), 0.5, 0.05);
    term_uses_free(&found);
}

static uint64_t total_uses(const char *dir, uint32_t term)
{
    term_uses found = find(dir, term);
    uint64_t total = 0;
    for (size_t i = 0; i < found.period_count; i++)
        total += found.periods[i].uses;
    term_uses_free(&found);
    return total;
}

static void previews_and_replays_double_nothing(void)
{
    plan p = {100, 2, 3};
    const char *dir = folder_with(&p, 3, SIZE_MAX);
    uint64_t whole = total_uses(dir, 0);
    uses *u = open_uses(dir, SIZE_MAX);
    add_round(u, &p, 2, 40);
    CU_ASSERT(total_uses(dir, 0) < whole / 2); /* Round 3 went with its stories. */
    add_round(u, &p, 2, p.stories);
    add_round(u, &p, 3, p.stories);
    uses_close(u);
    CU_ASSERT_EQUAL(total_uses(dir, 0), whole);
}

static void other_outlets_are_listed_once(void)
{
    const char *dir = folder_with(&(plan){1, 9, 1}, 1, SIZE_MAX);
    uses *u = open_uses(dir, SIZE_MAX);
    static const char *const carriers[] = {"Post", "Courier", "", "Herald", "Post"};
    for (size_t i = 0; i < COUNT_OF(carriers); i++)
        CU_ASSERT(uses_add_copy(u, 1, span_of(carriers[i]), NULL) == OK);
    CU_ASSERT(uses_sync(u, NULL) == OK);
    CU_ASSERT(uses_add_copy(u, 1, span_of("Never synced"), NULL) == OK);
    uses_close(u);
    term_uses found = find(dir, 0);
    quote_list list = read_all(dir, &found);
    CU_ASSERT(list.count > 0 && span_equal(list.items[0].outlets, span_of("Herald\nPost\n")));
    quote_list_free(&list);
    term_uses_free(&found);
}

static void old_rounds_are_thinned_to_stay_within_the_bound(void)
{
    plan p = {300, 100, 1};
    const char *dir = folder_with(&p, 12, MIB);
    uses *u = open_uses(dir, MIB);
    uses_stats stats;
    REQUIRE(uses_get_stats(u, &stats, NULL) == OK);
    uses_close(u);
    CU_ASSERT(stats.disk_bytes <= MIB && stats.disk_bytes > MIB / 2);
    CU_ASSERT(stats.stories_thinned > 6 * p.stories);

    term_uses found = find(dir, 0);
    quote_list list = read_all(dir, &found);
    CU_ASSERT_EQUAL(list.count, found.sample_count);
    unsigned newest = 0, older_half = 0;
    for (size_t i = 0; i < list.count; i++) {
        newest += list.items[i].from.where.story > 11 * p.stories;
        older_half += list.items[i].from.where.story <= 6 * p.stories;
    }
    CU_ASSERT(newest == SAMPLE_PERIOD_USES && older_half > 0 && older_half < 6 * SAMPLE_PERIOD_USES / 2);
    quote_list_free(&list);
    term_uses_free(&found);
}

static void repack(void *context, const usage *found)
{
    usage_block_append(context, 7, found);
}

static void blocks_survive_a_round_trip_and_any_damage(void)
{
    rng r = {5};
    for (unsigned trial = 0; trial < 500; trial++) {
        use sample[SAMPLE_TERM_USES];
        usage made = {rng_next(&r),
                      (int32_t)rng_next(&r),
                      (uint32_t)rng_next(&r),
                      2,
                      1,
                      sample,
                      rng_below(&r, SAMPLE_TERM_USES + 1)};
        for (uint32_t i = 0; i < made.sample_count; i++)
            sample[i] = (use){rng_next(&r), (uint32_t)rng_next(&r), (uint32_t)rng_next(&r), i % 2, i % 3};
        buffer block = {0}, again = {0};
        repack(&block, &made);
        CU_ASSERT(usage_block_read(buffer_span(&block), 7, NULL, repack, &again));
        CU_ASSERT(span_equal(buffer_span(&block), buffer_span(&again)));
        CU_ASSERT_FALSE(usage_block_read((span){block.data, block.size - 1}, 7, NULL, repack, &again));
        block.data[rng_below(&r, (uint32_t)block.size)] ^= (char)0x80;
        usage_block_read(buffer_span(&block), 7, NULL, repack, &again);
        buffer_free(&block);
        buffer_free(&again);
    }
}

SUITE(CASE(counts_are_exact_and_samples_merge_across_rounds), CASE(quotes_hold_their_term_as_typed),
      CASE(a_few_huge_undated_stories_give_a_full_sample), CASE(weights_make_up_for_a_busy_period),
      CASE(previews_and_replays_double_nothing), CASE(other_outlets_are_listed_once),
      CASE(old_rounds_are_thinned_to_stay_within_the_bound),
      CASE(blocks_survive_a_round_trip_and_any_damage));
