/* Weekly rounds of made-up stories, with a slow scan of them all in the place of the archive. */
#include "base/hash.h"
#include "base/memory.h"
#include "input/text/tokenizer.h"
#include "meaning/drift/day.h"
#include "meaning/drift/detector.h"
#include "support/suite.h"

#include <stdio.h>

enum { FIRST_DAY = 18267, FILLER_STORIES = 14, FILLER_WORDS = 400, SOURCES = 4, STORIES_MAX = 4000 };

typedef struct {
    size_t memory_bytes;
    detector *detector;
    watchlist asked;
    const char *const *glue; /* Four function words. */
    tokenizer *tokenizer;
    tokenized_text words;
    vocabulary no_terms;
    round_buffer week;
    int32_t monday;
    bool evicts; /* The model drops one token in 50 from its vocabulary as each round closes. */
    rng random;
    char *spelled[STORIES_MAX]; /* Each story's words, with a '_' on both sides of each. */
    int32_t days[STORIES_MAX];
    uint32_t story_count;
    buffer said; /* A line for each alert, trend and event so far. */
} stream;

static stream *stream_new(size_t memory_bytes)
{
    static const char *const english[] = {"the", "of", "and", "in"};
    stream *s = NEW(stream, 1);
    *s = (stream){
        memory_bytes,    detector_new(memory_bytes),   watchlist_new(20),          english,
        tokenizer_new(), .no_terms = vocabulary_new(), .week = round_buffer_new(), .monday = FIRST_DAY};
    buffer_extend(&s->said, 0);
    return s;
}

static void stream_free(stream *s)
{
    detector_free(s->detector);
    watchlist_free(&s->asked);
    tokenizer_free(s->tokenizer);
    tokenized_text_free(&s->words);
    vocabulary_free(&s->no_terms);
    round_buffer_free(&s->week);
    while (s->story_count > 0)
        free(s->spelled[--s->story_count]);
    buffer_free(&s->said);
    free(s);
}

static void add_filler(stream *s, buffer *text)
{
    for (int i = 0; i < 4; i++) {
        uint32_t word = rng_below(&s->random, FILLER_WORDS);
        buffer_printf(text, " %s q%c%co", s->glue[rng_below(&s->random, 4)], 'a' + word % 20,
                      'a' + word / 20);
    }
}

/* Stories on this week's days, with `middle` between words that mean nothing. */
static void tell_from(stream *s, uint64_t source_number, const char *middle, int count)
{
    for (int i = 0; i < count; i++) {
        buffer text = {0}, spelled = {0};
        buffer_printf(&text, "Then");
        add_filler(s, &text);
        buffer_printf(&text, " %s", middle);
        add_filler(s, &text);
        tokenizer_normalise(s->tokenizer, buffer_span(&text), &spelled);
        REQUIRE(s->story_count < STORIES_MAX);
        s->spelled[s->story_count] = memory_printf("_%s_", spelled.data);
        int32_t day = s->days[s->story_count] = s->monday + (int32_t)(s->story_count % 7);
        tokenizer_read(s->tokenizer, (span){0}, buffer_span(&text), &s->words);
        s->story_count++;
        chunk_story story = {s->story_count, day_start(day),
                             .source = source_number ? source_number : 1 + s->story_count % SOURCES};
        round_buffer_add(&s->week, &s->no_terms, story, &s->words);
        buffer_free(&text);
        buffer_free(&spelled);
    }
}

static void tell(stream *s, const char *middle, int count)
{
    tell_from(s, 0, middle, count);
}

static status scan_past(void *context, const span *spellings, size_t count, int32_t before_day, day_fn *take,
                        void *take_context, error *err)
{
    (void)err;
    const stream *s = context;
    bool goes_on = true;
    for (size_t i = 0; i < count; i++) {
        char *wanted = memory_printf("_%.*s_", SPAN_ARGS(spellings[i]));
        for (uint32_t n = 0; n < s->story_count && goes_on; n++)
            if (s->days[n] < before_day && strstr(s->spelled[n], wanted))
                goes_on = take(take_context, s->days[n]);
        free(wanted);
    }
    return OK;
}

static void pass_weeks(stream *s, int count)
{
    for (; count > 0; count--) {
        tell(s, "", FILLER_STORIES);
        s->monday += 7;
        chunk *text = &s->week.text;
        memset(RESIZE(text->words, text->token_count), 0xff, text->token_count * sizeof *text->words);
        round_view round = {
            .text = text, .lexicon = &(lexicon){.time_s = day_start(s->monday)}, .buffered = &s->week};
        for (uint32_t at = 0; s->evicts && at < text->token_count; at += 50)
            s->week.tokens[at] = 1000000 + at;
        round.renumbered = s->evicts ? s->week.tokens : NULL;
        findings found = {0};
        detector_take(s->detector, &round, &s->asked);
        REQUIRE(detector_weigh(s->detector, &s->asked, &(exact_past){scan_past, s}, &found, NULL) == OK);
        for (size_t k = 0; k < found.count; k++) {
            const finding *f = &found.items[k];
            if (f->is_alert || f->is_trend || f->is_event)
                buffer_printf(&s->said, "%s %.*s %s\n",
                              f->is_alert   ? "alert"
                              : f->is_trend ? "trend"
                                            : "event",
                              SPAN_ARGS(cause_name(f->cause)), f->term.data);
        }
        findings_free(&found);
        round_buffer_free(&s->week);
        s->week = round_buffer_new();
    }
}

static int times_said(const stream *s, const char *line)
{
    int count = 0;
    for (const char *at = s->said.data; (at = strstr(at, line)); at++)
        count++;
    return count;
}

static void expect(const stream *s, const char *line, int count)
{
    if (times_said(s, line) != count)
        fprintf(stderr, "wanted \"%s\" %d times in:\n%s", line, count, s->said.data);
    CU_ASSERT(times_said(s, line) == count);
}

static void coin_term(stream *s, uint64_t source_number, int weeks)
{
    for (; weeks > 0; weeks--) {
        tell_from(s, source_number, "the so-called “fiscal cliff”", 3);
        tell_from(s, source_number, "a fiscal cliff", 4);
        tell_from(s, source_number, "in fiscal cliffs", 1);
        pass_weeks(s, 1);
    }
}

static stream *half_a_year(void)
{
    stream *s = stream_new(8 * MIB);
    pass_weeks(s, 26);
    return s;
}

static void a_new_term_is_one_alert_for_its_whole_and_its_variants(void)
{
    stream *s = half_a_year();
    coin_term(s, 0, 12);
    expect(s, "alert new_term fiscal_cliff\n", 1);
    expect(s, "alert", 1);
    stream_free(s);
}

static void words_that_the_model_evicts_in_their_own_round_are_passed_over(void)
{
    stream *s = half_a_year();
    s->evicts = true;
    coin_term(s, 0, 4);
    expect(s, "alert new_term fiscal_cliff\n", 1);
    expect(s, "?", 0);
    stream_free(s);
}

static void an_expression_that_was_always_quoted_is_not_new(void)
{
    stream *s = stream_new(8 * MIB);
    coin_term(s, 0, 30);
    expect(s, "alert", 0);
    stream_free(s);
}

static void a_person_is_an_event_and_an_alert_only_if_watched(void)
{
    for (int is_watched = 0; is_watched < 2; is_watched++) {
        stream *s = half_a_year();
        if (is_watched)
            term_set_add(&s->asked.watched, span_of("quillon"));
        tell(s, ", Quillon said", 8);
        tell(s, "by Quillon", 12);
        pass_weeks(s, 3);
        expect(s, "event new_person quillon\n", 1);
        expect(s, "alert", is_watched);
        stream_free(s);
    }
}

static void what_came_at_this_time_last_year_is_a_season(void)
{
    stream *s = stream_new(8 * MIB);
    for (int year = 0; year < 2; year++) {
        tell(s, "the lantern parade", 30 + 30 * year);
        pass_weeks(s, 52);
    }
    expect(s, "event season", 1);
    expect(s, "alert", 0);
    stream_free(s);
}

static void a_new_source_brings_no_new_language_and_a_muted_one_nothing(void)
{
    for (int is_muted = 0; is_muted < 2; is_muted++) {
        stream *s = half_a_year();
        if (is_muted)
            watchlist_mute_source(&s->asked, SOURCES + 1);
        coin_term(s, SOURCES + 1, 4);
        expect(s, "event source_mix fiscal_cliff\n", !is_muted);
        expect(s, "alert", 0);
        stream_free(s);
    }
}

static void an_early_alert_for_a_watcher_does_not_block_the_real_one(void)
{
    stream *s = half_a_year();
    term_set_add(&s->asked.watched, span_of("cliff"));
    tell(s, "from Cliff", 7);
    pass_weeks(s, 1);
    expect(s, "alert proper_name cliff\n", 1);
    coin_term(s, 0, 4);
    expect(s, "alert new_term fiscal_cliff\n", 1);
    stream_free(s);
}

static void a_watched_phrase_may_be_long_and_have_any_ends(void)
{
    stream *s = half_a_year();
    term_set_add(&s->asked.watched, span_of("to_be_or_not_to_be"));
    tell(s, "to be or not to be", 8);
    pass_weeks(s, 2);
    expect(s, " to_be_or_not_to_be\n", 1);
    expect(s, "alert", 1);
    stream_free(s);
}

static void what_the_budget_holds_back_is_a_trend_and_comes_later(void)
{
    stream *s = half_a_year();
    s->asked.alerts_per_month = 0;
    coin_term(s, 0, 2);
    expect(s, "alert", 0);
    CU_ASSERT(times_said(s, "trend new_term fiscal_cliff\n") > 0);
    CU_ASSERT(detector_get_stats(s->detector).alerts_over_budget > 0);
    s->asked.alerts_per_month = 20;
    coin_term(s, 0, 1);
    expect(s, "alert new_term fiscal_cliff\n", 1);
    stream_free(s);
}

static void another_language_has_its_own_function_words_and_quotation_marks(void)
{
    stream *s = stream_new(8 * MIB);
    s->glue = (const char *const[]){"die", "der", "und", "von"};
    pass_weeks(s, 50);
    for (int week = 0; week < 3; week++) {
        tell(s, "die sogenannte „kalte Progression“", 3);
        tell(s, "der kalte Progression", 4);
        pass_weeks(s, 1);
    }
    expect(s, "alert new_term kalte_progression\n", 1);
    expect(s, "alert", 1);
    stream_free(s);
}

static buffer saved(const stream *s)
{
    buffer bytes = {0};
    sink out = sink_to_buffer(&bytes);
    detector_save(s->detector, &out);
    return bytes;
}

static void a_restart_changes_nothing_and_cut_state_is_refused(void)
{
    stream *steady = half_a_year(), *restarted = half_a_year();
    coin_term(steady, 0, 6);
    for (int week = 0; week < 6; week++) {
        buffer bytes = saved(restarted);
        source cut = source_of((span){bytes.data, bytes.size * (size_t)week / 6}),
               whole = source_of(buffer_span(&bytes));
        CU_ASSERT(detector_load(restarted->memory_bytes, &cut) == NULL);
        detector_free(restarted->detector);
        REQUIRE((restarted->detector = detector_load(restarted->memory_bytes, &whole)) != NULL);
        buffer_free(&bytes);
        coin_term(restarted, 0, 1);
    }
    buffer a = saved(steady), b = saved(restarted);
    CU_ASSERT(span_equal(buffer_span(&a), buffer_span(&b)));
    CU_ASSERT(span_equal(buffer_span(&steady->said), buffer_span(&restarted->said)));
    buffer_free(&a);
    buffer_free(&b);
    stream_free(steady);
    stream_free(restarted);
}

static void endless_new_words_stay_within_memory_and_the_loss_is_counted(void)
{
    stream *s = stream_new(MIB / 4);
    for (int n = 0; n < 3000; n++) {
        char words[64];
        snprintf(words, sizeof words, "a%d b%d c%d d%d e%d", n, n, n, n, n);
        tell(s, words, 1);
        pass_weeks(s, n % 100 == 99);
    }
    buffer bytes = saved(s);
    CU_ASSERT(bytes.size < s->memory_bytes / 2);
    CU_ASSERT(detector_get_stats(s->detector).uses_dropped > 0);
    buffer_free(&bytes);
    stream_free(s);
}

SUITE(CASE(a_new_term_is_one_alert_for_its_whole_and_its_variants),
      CASE(words_that_the_model_evicts_in_their_own_round_are_passed_over),
      CASE(an_expression_that_was_always_quoted_is_not_new),
      CASE(a_person_is_an_event_and_an_alert_only_if_watched),
      CASE(what_came_at_this_time_last_year_is_a_season),
      CASE(a_new_source_brings_no_new_language_and_a_muted_one_nothing),
      CASE(an_early_alert_for_a_watcher_does_not_block_the_real_one),
      CASE(a_watched_phrase_may_be_long_and_have_any_ends),
      CASE(what_the_budget_holds_back_is_a_trend_and_comes_later),
      CASE(another_language_has_its_own_function_words_and_quotation_marks),
      CASE(a_restart_changes_nothing_and_cut_state_is_refused),
      CASE(endless_new_words_stay_within_memory_and_the_loss_is_counted));
