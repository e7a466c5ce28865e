/* The index against a plain scan, on random stories from a few words, so that phrases recur. */
#include "base/hash.h"
#include "base/memory.h"
#include "input/text/tokenizer.h"
#include "keep/archive/writer.h"
#include "support/stories.h"
#include "support/suite.h"

#include <stdio.h>

enum { STORIES = 700, WORDS_MAX = 120, STOP = 0, QUERIES = 300 };

static const char *const words[] = {[STOP] = "?", "a",    "an",  "and",  "ant",
                                    "bee",        "been", "cat", "élan", "zebra"};

typedef struct {
    uint8_t words[WORDS_MAX];
    size_t count;
} plain_story;

/* Later words are rarer. */
static uint8_t draw_word(rng *random)
{
    return (uint8_t)(1 + rng_below(random, 1 + rng_below(random, COUNT_OF(words) - 1)));
}

static plain_story story_numbered(uint64_t number)
{
    rng random = {number};
    plain_story s = {.count = 1 + rng_below(&random, WORDS_MAX)};
    for (size_t i = 0; i < s.count; i++)
        s.words[i] =
            i > 0 && s.words[i - 1] != STOP && rng_below(&random, 8) == 0 ? STOP : draw_word(&random);
    return s;
}

static void spell(const uint8_t *numbers, size_t count, const char *gap, buffer *out)
{
    buffer_truncate(out, 0);
    for (size_t i = 0; i < count; i++)
        buffer_printf(out, "%s%s", i ? gap : "", numbers[i] == STOP ? "?\n" : words[numbers[i]]);
}

static void add_stories(archive *a)
{
    buffer text = {0}, id = {0};
    for (uint64_t number = 1; number <= STORIES; number++) {
        plain_story s = story_numbered(number);
        spell(s.words, s.count, " ", &text);
        buffer_truncate(&id, 0);
        buffer_printf(&id, "%d", (int)number);
        document doc = {.id = buffer_span(&id),
                        .source = span_of(number % 2 ? "Odd" : "Even"),
                        .text = buffer_span(&text),
                        .time_s = (int64_t)number * DAY_S};
        REQUIRE(archive_add(a, &doc, NULL) == OK);
    }
    REQUIRE(archive_enqueue(a, BY_DATE, NULL) == OK);
    buffer_free(&text);
    buffer_free(&id);
}

/* Commits often, so that segments are merged. */
static void index_stories(archive *a, uint64_t after, uint64_t last)
{
    indexer *ix = archive_indexer(a);
    tokenizer *cutter = tokenizer_new();
    tokenized_text r = {0};
    REQUIRE(indexer_seek(ix, archive_get_totals(a)->generation, after, NULL) == OK);
    for (uint64_t number = after + 1; number <= last; number++) {
        queued_story queued;
        REQUIRE(archive_read_queued(a, number, &queued, NULL) == OK);
        tokenizer_read(cutter, queued.doc.title, queued.doc.text, &r);
        REQUIRE(indexer_add_text(ix, queued.story.time_s, &r, 0, 0, NULL) == OK);
        REQUIRE(indexer_end_story(ix, queued.story, 0, NULL) == OK);
        REQUIRE(number % 7 || indexer_flush(ix, NULL) == OK);
    }
    REQUIRE(archive_commit(a, NULL) == OK);
    tokenized_text_free(&r);
    tokenizer_free(cutter);
}

static archive *open_archive(const char *dir)
{
    archive *a;
    REQUIRE(archive_open(dir, &(archive_config){.memory_bytes = MIB}, &a, NULL) == OK);
    return a;
}

typedef struct {
    uint8_t words[4];
    size_t count;
    bool is_prefix;
    buffer term;
    corpus *corpus;
    uint64_t found[STORIES + 1];
} probe;

static uint64_t scan(const probe *p, uint64_t number)
{
    plain_story s = story_numbered(number);
    uint64_t uses = 0;
    for (size_t at = 0; at + p->count <= s.count; at++) {
        const char *last = words[p->words[p->count - 1]], *there = words[s.words[at + p->count - 1]];
        uses += memcmp(s.words + at, p->words, p->count - 1) == 0 &&
                (p->is_prefix ? strncmp(there, last, strlen(last)) : strcmp(there, last)) == 0;
    }
    return uses;
}

static status note_matches(void *context, const story_info *story, const uint32_t *positions, size_t count,
                           error *err)
{
    probe *p = context;
    citation c;
    p->found[story->id] += count;
    TRY(corpus_cite(p->corpus, buffer_span(&p->term), &(occurrence){*story, positions[count - 1]}, &c, err));
    const char *first = words[p->words[0]];
    bool is_right = c.token_count == p->count && strncmp(c.text.data + c.typed_at, first, strlen(first)) == 0;
    return is_right ? OK : fail(err, ERR_INVALID, "the citation is of other words");
}

/* Stories with an id that `keeps` refuses must not be found. */
static void check_queries(const char *dir, uint64_t query_count, bool (*keeps)(uint64_t id))
{
    corpus *c;
    REQUIRE(corpus_open(dir, &c, NULL) == OK && corpus_begin(c, NULL) == OK);
    for (uint64_t seed = 1; seed <= query_count; seed++) {
        rng random = {~seed};
        probe p = {.count = 1 + seed % 4, .is_prefix = seed % 5 == 0, .corpus = c};
        for (size_t i = 0; i < p.count; i++)
            p.words[i] = (uint8_t)(1 + rng_below(&random, COUNT_OF(words) - 1));
        spell(p.words, p.count, "_", &p.term);
        buffer_append(&p.term, "*", p.is_prefix);
        story_filter filter = ALL_STORIES;
        int64_t first = rng_below(&random, STORIES / 2), last = STORIES - rng_below(&random, STORIES / 2);
        filter.within = (time_range){first * DAY_S, last * DAY_S};
        bool agrees = corpus_find(c, buffer_span(&p.term), &filter, note_matches, &p, NULL) == OK;
        for (int64_t id = 1; id <= STORIES; id++)
            agrees &= p.found[id] ==
                      (id >= first && id <= last && keeps((uint64_t)id) ? scan(&p, (uint64_t)id) : 0);
        if (!agrees)
            printf("seed %llu, %s\n", (unsigned long long)seed, p.term.data);
        CU_ASSERT(agrees);
        buffer_free(&p.term);
    }
    corpus_close(c);
}

static bool any(uint64_t id)
{
    return id > 0;
}

static bool is_even(uint64_t id)
{
    return id % 2 == 0;
}

static void words_phrases_and_prefixes_are_found_as_a_scan_finds_them(void)
{
    const char *dir = suite_folder();
    archive *a = open_archive(dir);
    add_stories(a);
    index_stories(a, 0, STORIES);
    check_queries(dir, QUERIES, any);
    archive_close(a);
}

static void stories_that_are_indexed_again_after_a_restart_count_once(void)
{
    const char *dir = suite_folder();
    archive *a = open_archive(dir);
    add_stories(a);
    index_stories(a, 0, 400);
    archive_close(a);
    a = open_archive(dir);
    index_stories(a, 150, STORIES);
    check_queries(dir, QUERIES / 10, any);
    archive_close(a);
}

static void what_is_forgotten_is_gone_before_during_and_after_the_replay(void)
{
    const char *dir = suite_folder();
    archive *a = open_archive(dir);
    add_stories(a);
    index_stories(a, 0, STORIES);
    uint32_t odd;
    REQUIRE(corpus_find_source(indexer_corpus(archive_indexer(a)), span_of("ODD"), &odd, NULL) == OK);
    story_filter chosen = ALL_STORIES;
    chosen.sources = &odd;
    chosen.source_count = 1;
    REQUIRE(archive_forget(a, &chosen, NULL) == OK);
    index_stories(a, 0, 100);
    check_queries(dir, QUERIES / 10, is_even);
    index_stories(a, 100, STORIES / 2);
    REQUIRE(archive_end_replay(a, NULL) == OK && archive_compact(a, NULL) == OK);
    check_queries(dir, QUERIES / 10, is_even);
    archive_close(a);
}

static status note_time(void *context, const story_info *story, const uint32_t *positions, size_t count,
                        error *err)
{
    (void)positions, (void)count, (void)err;
    *(int64_t *)context = story->time_s;
    return OK;
}

static void a_mended_date_finds_its_story_through_the_learners_own_handle(void)
{
    archive *a = open_archive(suite_folder());
    document doc = {span_of("quagga"), .text = span_of("A quagga."), .time_s = 5 * DAY_S};
    REQUIRE(archive_add(a, &doc, NULL) == OK);
    add_stories(a);
    index_stories(a, 0, STORIES + 1);
    doc.time_s = 9000 * DAY_S;
    REQUIRE(archive_add(a, &doc, NULL) == OK && archive_commit(a, NULL) == OK);
    story_filter then = ALL_STORIES;
    then.within.first_s = doc.time_s;
    int64_t time_s = TIME_NONE;
    CU_ASSERT(corpus_find(indexer_corpus(archive_indexer(a)), doc.id, &then, note_time, &time_s, NULL) == OK);
    CU_ASSERT_EQUAL(time_s, doc.time_s);
    archive_close(a);
}

/* SQLite rolls back by itself when the disk fails. */
static void neither_side_goes_on_once_the_transaction_is_undone(void)
{
    archive *a = open_archive(suite_folder());
    add_stories(a);
    index_stories(a, 0, 100);
    corpus *view = indexer_corpus(archive_indexer(a)), *clone;
    REQUIRE(corpus_clone(view, &clone, NULL) == OK);
    int64_t time_s;
    CU_ASSERT_EQUAL(corpus_find(clone, span_of("cat"), &ALL_STORIES, note_time, &time_s, NULL), OK);
    REQUIRE(database_run(a->c.db, "ROLLBACK", NULL) == OK);
    CU_ASSERT_EQUAL(corpus_find(clone, span_of("cat"), &ALL_STORIES, note_time, &time_s, NULL), ERR_IO);
    CU_ASSERT_EQUAL(corpus_find(view, span_of("cat"), &ALL_STORIES, note_time, &time_s, NULL), ERR_IO);
    tokenized_text next = {0};
    story_read(&next, "a cat");
    CU_ASSERT_EQUAL(indexer_add_text(archive_indexer(a), DAY_S, &next, 0, 0, NULL), ERR_IO);
    tokenized_text_free(&next);
    corpus_close(clone);
    archive_close(a);
}

static void the_catalogs_cache_holds_the_newest_stories_and_no_others(void)
{
    catalog_cache *cache = catalog_cache_new(200); /* Room for 8. */
    for (uint64_t number = 1; number <= 20; number++)
        catalog_cache_put(cache, &(story_info){.number = number, .id = 100 + number});
    catalog_cache_put(cache, &(story_info){.number = 4, .id = 1});
    catalog_cache_put(cache, &(story_info){.number = 15, .id = 115, .is_repeat = true});
    story_info got;
    for (uint64_t number = 0; number <= 30; number++) {
        bool is_held = catalog_cache_get(cache, number, &got);
        CU_ASSERT_EQUAL(is_held, number > 12 && number <= 20);
        CU_ASSERT(!is_held || (got.id == 100 + number && got.is_repeat == (number == 15)));
    }
    catalog_cache_put(cache, &(story_info){.number = 22, .id = 122});
    CU_ASSERT(catalog_cache_get(cache, 22, &got) && !catalog_cache_get(cache, 21, &got));
    catalog_cache_free(cache);
}

static void a_document_is_a_resend_a_mend_or_a_reprint(void)
{
    static const struct {
        const char *id, *source;
        int64_t time_s;
        uint64_t stored, resent, mended;
    } steps[] = {
        {"1", "Post", TIME_NONE, 1, 0, 0}, {"1", "POST", TIME_NONE, 1, 1, 0}, {"1", "Post", 50, 1, 1, 1},
        {"1", "Post", TIME_NONE, 1, 2, 1}, {"", "Post", 50, 1, 3, 1},         {"2", "Post", 50, 2, 3, 1},
        {"2", "Post", 50, 2, 4, 1},        {"2", "Post", 70, 2, 4, 2},        {"1", "Herald", 50, 3, 4, 2},
    };
    archive *a = open_archive(suite_folder());
    const archive_totals *t = archive_get_totals(a);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        document doc = {span_of(steps[i].id), span_of(steps[i].source), .text = span_of("The same words."),
                        .time_s = steps[i].time_s};
        REQUIRE(archive_add(a, &doc, NULL) == OK);
        CU_ASSERT(t->last_id == steps[i].stored && t->resent == steps[i].resent &&
                  t->dates_mended == steps[i].mended);
    }
    archive_close(a);
}

SUITE(CASE(words_phrases_and_prefixes_are_found_as_a_scan_finds_them),
      CASE(stories_that_are_indexed_again_after_a_restart_count_once),
      CASE(what_is_forgotten_is_gone_before_during_and_after_the_replay),
      CASE(a_mended_date_finds_its_story_through_the_learners_own_handle),
      CASE(neither_side_goes_on_once_the_transaction_is_undone),
      CASE(the_catalogs_cache_holds_the_newest_stories_and_no_others),
      CASE(a_document_is_a_resend_a_mend_or_a_reprint));
