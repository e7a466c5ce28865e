#include "base/budget.h"
#include "base/hash.h"
#include "engine/learner/state.h"
#include "input/text/tokenizer.h"
#include "keep/store/snapshot.h"
#include "support/stories.h"
#include "support/suite.h"

#include <stdio.h>

enum { STORIES = 60, MANGLINGS = 60 };

static engine_config config_in(const char *dir)
{
    return (engine_config){.dir = dir,
                           .settings = {.half_life_days = 365,
                                        .period = PERIOD_WEEK,
                                        .seed = 1,
                                        .memory_bytes = BUDGET_BYTES_MIN},
                           .alerts = {.alerts_per_month = 20}};
}

/* Four stories a day, each a function of its number. */
static archive *archive_of_stories(const char *dir)
{
    archive *a;
    REQUIRE(archive_open(dir, &(archive_config){.memory_bytes = MIB}, &a, NULL) == OK);
    for (unsigned n = 0; n < STORIES; n++) {
        buffer text = {0};
        story_write(&text, &(rng){n}, n % 3, 60);
        REQUIRE(archive_add(a, &(document){.text = buffer_span(&text), .time_s = n * DAY_S / 4}, NULL) == OK);
        buffer_free(&text);
    }
    REQUIRE(archive_enqueue(a, BY_ARRIVAL, NULL) == OK && archive_commit(a, NULL) == OK);
    return a;
}

/* Settles only at the end. */
static void take_stories(state *s, archive *a, uint64_t last)
{
    tokenizer *cutter = tokenizer_new();
    while (s->totals.story < last) {
        queued_story queued;
        REQUIRE(archive_read_queued(a, s->totals.story + 1, &queued, NULL) == OK);
        task_item item = {.doc = queued.doc, .kept = true};
        tokenizer_read(cutter, item.doc.title, item.doc.text, &item.words);
        bool round_due;
        REQUIRE(state_take(s, &(passage){queued.story, .ends_story = true}, &item, &round_due, NULL) == OK);
        REQUIRE(!round_due || state_learn(s, &(double){0}, NULL) == OK);
        tokenized_text_free(&item.words);
    }
    REQUIRE(state_settle(s, NULL) == OK);
    tokenizer_free(cutter);
}

static status open_from(state *s, const engine_config *config, archive *a, span saved)
{
    source in = source_of(saved);
    return state_open(s, config, a, NULL, &in, NULL);
}

static buffer save(state *s)
{
    buffer saved = {0};
    sink out = sink_to_buffer(&saved);
    CU_ASSERT_EQUAL(state_save(s, &out), state_digest(s));
    return saved;
}

static void learning_on_from_an_old_checkpoint_ends_in_the_same_state(void)
{
    engine_config config = config_in(suite_folder());
    archive *a = archive_of_stories(config.dir);
    state s;
    REQUIRE(state_open(&s, &config, a, NULL, NULL, NULL) == OK);
    take_stories(&s, a, STORIES / 2);
    buffer older = save(&s);
    take_stories(&s, a, STORIES);
    buffer newer = save(&s);
    uint64_t digest = state_digest(&s);
    state_close(&s);

    REQUIRE(open_from(&s, &config, a, buffer_span(&older)) == OK);
    CU_ASSERT_NOT_EQUAL(state_digest(&s), digest);
    take_stories(&s, a, STORIES);
    CU_ASSERT_EQUAL(state_digest(&s), digest);
    CU_ASSERT_EQUAL(model_get_stats(s.model).stories, STORIES);
    state_close(&s);
    archive_close(a);
    buffer_free(&older);
    buffer_free(&newer);
}

static buffer saved_after(unsigned workers, uint64_t settling_step)
{
    engine_config config = config_in(suite_folder());
    archive *a = archive_of_stories(config.dir);
    pool *threads = pool_new(workers);
    state s;
    REQUIRE(state_open(&s, &config, a, threads, NULL, NULL) == OK);
    for (uint64_t last = settling_step; last <= STORIES; last += settling_step) {
        take_stories(&s, a, last);
        state_start_preview(&s, PREVIEW_QUICK);
    }
    buffer saved = save(&s);
    state_close(&s);
    pool_free(threads);
    archive_close(a);
    return saved;
}

static void overlapping_rounds_and_previews_leave_no_trace(void)
{
    buffer in_turn = saved_after(1, 5), overlapped = saved_after(3, STORIES);
    CU_ASSERT(span_equal(buffer_span(&in_turn), buffer_span(&overlapped)));
    buffer_free(&in_turn);
    buffer_free(&overlapped);
}

/* Half of the changes fall near the start, where the counts and sizes are. */
static void mangle(buffer *bytes, uint64_t seed)
{
    rng random = {seed};
    bytes->data[rng_below(&random, seed % 2 ? (uint32_t)bytes->size : 600)] = (char)rng_next(&random);
}

static void a_checkpoint_that_is_cut_or_mangled_is_refused_or_usable(void)
{
    engine_config config = config_in(suite_folder());
    config.skips_damage = true;
    archive *a = archive_of_stories(config.dir);
    state s;
    REQUIRE(state_open(&s, &config, a, NULL, NULL, NULL) == OK);
    take_stories(&s, a, STORIES / 2);
    buffer saved = save(&s), changed = {0};
    state_close(&s);
    for (uint64_t seed = 0; seed < MANGLINGS; seed++) {
        bool is_cut = seed % 3 == 0;
        buffer_truncate(&changed, 0);
        buffer_append(&changed, saved.data, is_cut ? saved.size * seed / MANGLINGS : saved.size);
        if (!is_cut)
            mangle(&changed, seed);
        status st = open_from(&s, &config, a, buffer_span(&changed));
        if (st == OK)
            take_stories(&s, a, MIN(s.totals.story + 1, STORIES));
        if (st != ERR_CORRUPT && (is_cut || st != OK)) {
            printf("seed %llu\n", (unsigned long long)seed);
            CU_FAIL("the damage was not named");
        }
        state_close(&s);
    }
    archive_close(a);
    buffer_free(&saved);
    buffer_free(&changed);
}

static void the_current_snapshot_is_the_highest_and_outlives_its_file(void)
{
    engine_config config = config_in(suite_folder());
    archive *a = archive_of_stories(config.dir);
    state s;
    snapshot *opened;
    const lexicon *lex;
    CU_ASSERT_EQUAL(snapshot_open(config.dir, &opened, NULL), ERR_NOT_FOUND);
    REQUIRE(state_open(&s, &config, a, NULL, NULL, NULL) == OK);
    take_stories(&s, a, STORIES);
    lex = model_preview(s.model, PREVIEW_QUICK).lexicon;
    for (uint64_t number = 9; number <= 10; number++)
        REQUIRE(snapshot_write(config.dir, &(snapshot_info){.number = number, .period = PERIOD_MONTH}, lex,
                               NULL) == OK);
    REQUIRE(snapshot_open(config.dir, &opened, NULL) == OK);
    series_trim(&snapshot_series, config.dir, 11);
    snapshot_release_memory(opened);
    CU_ASSERT(snapshot_get_info(opened)->number == 10 && snapshot_get_info(opened)->period == PERIOD_MONTH);
    CU_ASSERT_EQUAL(snapshot_current(config.dir), 0);
    uint32_t term = lexicon_find(snapshot_lexicon(opened), span_of("t1w1"));
    REQUIRE(term != TERM_NONE);
    CU_ASSERT(memcmp(lexicon_vector(snapshot_lexicon(opened), term), lexicon_vector(lex, term),
                     lex->dimensions * sizeof(half)) == 0);
    snapshot_close(opened);
    state_close(&s);
    archive_close(a);
}

SUITE(CASE(learning_on_from_an_old_checkpoint_ends_in_the_same_state),
      CASE(overlapping_rounds_and_previews_leave_no_trace),
      CASE(a_checkpoint_that_is_cut_or_mangled_is_refused_or_usable),
      CASE(the_current_snapshot_is_the_highest_and_outlives_its_file));
