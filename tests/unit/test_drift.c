#include "base/hash.h"
#include "base/memory.h"
#include "drift/drift.h"
#include "support/newsroom.h"
#include "support/suite.h"

enum { WORD = NEWS_GUEST, OTHER, THIRD, OLD = 0, NEW_TOPIC = 1, FAR_TOPIC = 2, PAST_WEEKS = 16 };

/* A detector on a made-up stream, and all that it has reported. */
typedef struct {
    newsroom *news;
    drift *detector;
    drift_config config;
    pool *threads;
    wishes asked;
    size_t alerts, births, splits, new_words, turns[TURN_MERGED + 1];
    finding lead; /* Of the latest alert. */
    uint32_t alert_size;
    sense_key born, turned;
} desk;

static desk open_desk(void)
{
    desk d = {.news = newsroom_new(1), .config = {16 * MIB, 1}, .asked.alerts_per_month = 20};
    d.detector = drift_new(&d.config, NULL);
    return d;
}

static void close_desk(desk *d)
{
    drift_free(d->detector);
    newsroom_free(d->news);
    pool_free(d->threads);
    wishes_free(&d->asked);
}

static void tell(desk *d, uint32_t word, unsigned topic, unsigned count)
{
    newsroom_tell(d->news, (news){.topic = topic, .guests = {word}}, count);
}

static void take(desk *d, const round_view *round)
{
    drift_report report = drift_round(d->detector, round, &d->asked);
    d->alerts += report.alert_count;
    d->births += report.birth_count;
    d->new_words += report.new_word_count;
    if (report.alert_count > 0) {
        d->lead = *report.alerts[0].findings[0];
        d->alert_size = report.alerts[0].count;
    }
    for (size_t i = 0; i < report.birth_count; i++) {
        d->born = report.births[i].sense;
        d->splits += report.births[i].parent.number != 0;
    }
    for (size_t i = 0; i < report.turn_count; i++) {
        d->turns[report.turns[i].turn.kind]++;
        d->turned = report.turns[i].turn.sense;
    }
}

static void end_week(desk *d)
{
    round_view round = newsroom_close(d->news);
    take(d, &round);
}

/* Each week WORD has so many stories of its old topic, and so many of another. */
static void run(desk *d, unsigned weeks, unsigned old, unsigned topic, unsigned others)
{
    while (weeks-- > 0) {
        tell(d, WORD, OLD, old);
        tell(d, WORD, topic, others);
        end_week(d);
    }
}

static buffer state_of(const desk *d)
{
    buffer bytes = {0};
    sink s = sink_to_buffer(&bytes);
    drift_save(d->detector, &s);
    return bytes;
}

static void restart(desk *d)
{
    buffer bytes = state_of(d);
    source s = source_of(buffer_span(&bytes));
    drift_free(d->detector);
    d->detector = drift_load(&d->config, d->threads, NEWS_TERMS, &s);
    REQUIRE(d->detector && s.left_bytes == 0);
    buffer_free(&bytes);
}

static void a_planted_sense_is_born_once_with_examples_from_each_side(void)
{
    desk d = open_desk();
    run(&d, PAST_WEEKS, 7, NEW_TOPIC, 0);
    CU_ASSERT(d.alerts == 0 && d.births == 0 && d.new_words == 0);
    run(&d, 4, 7, NEW_TOPIC, 3);
    REQUIRE(d.alerts == 1 && d.lead.term == WORD);
    CU_ASSERT(d.lead.cause == CAUSE_NEW_SENSE && d.lead.before.in == 0);
    CU_ASSERT(d.lead.cues.items[0].id / NEWS_TOPIC_WORDS == NEW_TOPIC);
    REQUIRE(d.lead.new_examples.count >= 3 && d.lead.old_examples.count >= 3);
    for (size_t i = 0; i < 3; i++) {
        CU_ASSERT(newsroom_topic_of(d.news, d.lead.new_examples.items[i].story) == NEW_TOPIC);
        CU_ASSERT(newsroom_topic_of(d.news, d.lead.old_examples.items[i].story) == OLD);
    }
    run(&d, 20, 7, NEW_TOPIC, 3);
    CU_ASSERT(d.alerts == 1 && d.births == 1);
    close_desk(&d);
}

static void thin_evidence_gathers_over_months(void)
{
    desk d = open_desk();
    run(&d, 40, 2, NEW_TOPIC, 0);
    for (int fortnight = 0; fortnight < 12; fortnight++) {
        run(&d, 1, 0, NEW_TOPIC, 1);
        run(&d, 1, 1, NEW_TOPIC, 0);
        CU_ASSERT(fortnight > 2 || d.alerts == 0);
    }
    CU_ASSERT(d.alerts == 1);
    close_desk(&d);
}

static void a_hundredfold_frequency_is_no_change_of_meaning(void)
{
    desk d = open_desk();
    run(&d, 1, 10, NEW_TOPIC, 10);
    run(&d, 2, 1000, NEW_TOPIC, 1000);
    CU_ASSERT(d.alerts == 0 && d.births == 0);
    close_desk(&d);
}

static void a_word_that_follows_the_whole_stream_has_not_changed(void)
{
    desk d = open_desk();
    for (int week = 0; week < PAST_WEEKS + 2; week++) {
        unsigned topic = week < PAST_WEEKS ? OLD : NEW_TOPIC;
        tell(&d, WORD, topic, 12);
        tell(&d, 0, topic, 600);
        end_week(&d);
    }
    CU_ASSERT(d.alerts == 0);
    close_desk(&d);
}

static void the_words_of_one_event_are_one_alert(void)
{
    desk d = open_desk();
    for (int week = 0; week < PAST_WEEKS + 6; week++) {
        tell(&d, WORD, OLD, 6);
        tell(&d, OTHER, FAR_TOPIC, 6);
        newsroom_tell(d.news, (news){NEW_TOPIC, {WORD, OTHER}, .source = 0}, week < PAST_WEEKS ? 0 : 12);
        end_week(&d);
    }
    CU_ASSERT(d.alerts == 1 && d.alert_size == 2 && d.births == 2);
    close_desk(&d);
}

/* Eight words shift at the start of May, each to a topic of its own. Returns the alerts within that month. */
static size_t alerts_in_a_busy_month(desk *d)
{
    for (int week = 0; week < 21; week++) {
        for (unsigned i = 0; i < 8; i++)
            tell(d, WORD + i, week < 17 ? i : 8 + i, 10);
        end_week(d);
    }
    return d->alerts;
}

static void the_budget_holds_back_alerts_but_no_births_and_no_watched_word(void)
{
    desk d = open_desk();
    d.asked.alerts_per_month = 3;
    hash_set_add(&d.asked.watched, newsroom_hash(WORD + 7));
    CU_ASSERT(alerts_in_a_busy_month(&d) == 3 + 1);
    CU_ASSERT(d.births == 8 && drift_get_stats(d.detector).alerts_over_budget > 0);
    CU_ASSERT(d.lead.cause == CAUSE_NEW_SENSE && d.lead.kin.born); /* It waited a week after its birth. */
    close_desk(&d);
}

static void a_watched_word_needs_less_evidence(void)
{
    unsigned weeks[2] = {0};
    for (int watched = 0; watched <= 1; watched++) {
        desk d = open_desk();
        if (watched)
            hash_set_add(&d.asked.watched, newsroom_hash(WORD));
        for (run(&d, PAST_WEEKS, 5, NEW_TOPIC, 0); d.alerts == 0 && weeks[watched] < 25; weeks[watched]++)
            run(&d, 1, 3, NEW_TOPIC, 1);
        CU_ASSERT(d.alerts == 1 && d.lead.watched == watched);
        close_desk(&d);
    }
    CU_ASSERT(weeks[1] < weeks[0]);
}

static void watched_words_that_keep_their_meaning_raise_nothing(void)
{
    desk d = open_desk();
    for (unsigned i = 0; i < 8; i++)
        hash_set_add(&d.asked.watched, newsroom_hash(WORD + i));
    for (int week = 0; week < PAST_WEEKS + 1; week++) {
        for (unsigned i = 0; i < 8; i++)
            tell(&d, WORD + i, i, 10);
        end_week(&d);
    }
    CU_ASSERT(d.alerts == 0);
    close_desk(&d);
}

static desk after_a_new_source(bool mutes_source, bool mutes_word)
{
    desk d = open_desk();
    if (mutes_source)
        hash_set_add(&d.asked.muted_sources, 7);
    if (mutes_word)
        hash_set_add(&d.asked.muted_words, newsroom_hash(WORD));
    run(&d, PAST_WEEKS, 7, NEW_TOPIC, 0);
    for (int week = 0; week < 3; week++) {
        newsroom_tell(d.news, (news){NEW_TOPIC, {WORD}, .source = 7}, 10);
        run(&d, 1, 7, NEW_TOPIC, 0);
    }
    close_desk(&d);
    return d;
}

static void a_new_source_is_named_as_the_cause_and_can_be_muted(void)
{
    desk d = after_a_new_source(false, false);
    CU_ASSERT(d.alerts == 1 && d.lead.cause == CAUSE_SOURCE_MIX && d.births == 0);
    CU_ASSERT(after_a_new_source(true, false).alerts == 0);
    CU_ASSERT(after_a_new_source(false, true).alerts == 0);
}

static cause cause_after_taking_a_capital(uint32_t neighbour)
{
    desk d = open_desk();
    hash_set_add(&d.asked.watched, newsroom_hash(WORD));
    hash_set_add(&d.asked.muted_words, newsroom_hash(neighbour));
    for (int week = 0; week < PAST_WEEKS + 2 && d.alerts == 0; week++) {
        newsroom_tell(d.news, (news){FAR_TOPIC, {OTHER, THIRD + 1 + week % 8}, .capitals = true}, 2);
        tell(&d, THIRD, FAR_TOPIC, 2);
        newsroom_tell(d.news, (news){NEW_TOPIC, {neighbour, WORD}, .capitals = true},
                      week < PAST_WEEKS ? 0 : 10);
        run(&d, 1, 5, NEW_TOPIC, 0);
    }
    close_desk(&d);
    return d.alerts ? d.lead.cause : CAUSE_COUNT;
}

static void a_surname_is_told_by_the_given_name_before_it(void)
{
    CU_ASSERT(cause_after_taking_a_capital(OTHER) == CAUSE_NEW_PERSON);
    CU_ASSERT(cause_after_taking_a_capital(THIRD) == CAUSE_NEW_NAME);
}

static void a_born_sense_rises_sleeps_and_returns_across_a_restart(void)
{
    desk d = open_desk();
    run(&d, PAST_WEEKS, 8, NEW_TOPIC, 0);
    run(&d, 8, 8, NEW_TOPIC, 3);
    run(&d, 8, 1, NEW_TOPIC, 12);
    CU_ASSERT(d.births == 1 && d.turns[TURN_ROSE] >= 1);
    run(&d, 52, 8, NEW_TOPIC, 0);
    CU_ASSERT(d.turns[TURN_FADED] >= 1 && d.turns[TURN_DORMANT] == 1 && d.turns[TURN_RETURNED] == 0);
    restart(&d);
    run(&d, 1, 8, NEW_TOPIC, 6);
    CU_ASSERT(d.turns[TURN_RETURNED] == 1 && d.turned.born && d.turned.number == d.born.number);
    run(&d, 6, 8, NEW_TOPIC, 6);
    CU_ASSERT(d.births == 1);
    close_desk(&d);
}

static void an_atom_that_returns_is_not_born_again(void)
{
    desk d = open_desk();
    newsroom_code(d.news, WORD, OLD, NEW_TOPIC);
    run(&d, 10, 5, NEW_TOPIC, 5);
    run(&d, 52, 10, NEW_TOPIC, 0);
    CU_ASSERT(d.turns[TURN_DORMANT] == 1 && !d.turned.born && d.turned.number == NEW_TOPIC + 1);
    run(&d, 6, 2, NEW_TOPIC, 10);
    CU_ASSERT(d.turns[TURN_RETURNED] == 1 && d.births == 0);
    CU_ASSERT(d.alerts >= 1 && d.lead.cause == CAUSE_SENSE_SHIFT && d.lead.kin.number == NEW_TOPIC + 1);
    close_desk(&d);
}

static void senses_that_the_model_confuses_merge_into_the_older(void)
{
    desk d = open_desk();
    run(&d, PAST_WEEKS, 8, NEW_TOPIC, 0);
    run(&d, 4, 4, NEW_TOPIC, 8);
    run(&d, 4, 4, FAR_TOPIC, 8);
    CU_ASSERT(d.births == 2 && d.splits == 0 && d.turns[TURN_MERGED] == 0);
    newsroom_confuse(d.news, FAR_TOPIC, NEW_TOPIC);
    run(&d, 1, 1, FAR_TOPIC, 1);
    CU_ASSERT(d.turns[TURN_MERGED] == 1 && d.turned.number == 2);
    close_desk(&d);
}

static void a_sense_born_beside_another_splits_from_it(void)
{
    desk d = open_desk();
    run(&d, 2 * PAST_WEEKS, 8, NEW_TOPIC, 0);
    newsroom_lean(d.news, FAR_TOPIC, NEW_TOPIC);
    run(&d, 2, 8, NEW_TOPIC, 5);
    for (int week = 0; week < 6; week++) {
        newsroom_tell(d.news, (news){FAR_TOPIC, {WORD}, .capitals = true}, 10);
        run(&d, 1, 2, NEW_TOPIC, 1);
    }
    CU_ASSERT(d.births == 2 && d.splits == 1);
    close_desk(&d);
}

static void a_word_without_a_past_is_new_once(void)
{
    desk d = open_desk();
    for (int week = 0; week < 2 * PAST_WEEKS; week++) {
        tell(&d, WORD, NEW_TOPIC, week < PAST_WEEKS ? 0 : 20);
        round_view round = newsroom_close(d.news);
        lexicon grown = *round.lexicon;
        grown.term_count = week < PAST_WEEKS ? WORD : NEWS_TERMS;
        round.lexicon = &grown;
        take(&d, &round);
    }
    CU_ASSERT(d.new_words == 1 && d.births == 0);
    close_desk(&d);
}

static void undated_text_is_not_kept(void)
{
    desk d = open_desk();
    size_t empty_bytes = drift_bytes(d.detector);
    round_view round = newsroom_close(d.news);
    lexicon undated = *round.lexicon;
    undated.time_s = TIME_NONE;
    round.lexicon = &undated;
    take(&d, &round);
    CU_ASSERT(drift_bytes(d.detector) == empty_bytes);
    close_desk(&d);
}

static void threads_and_restarts_leave_the_same_state(void)
{
    desk plain = open_desk(), busy = open_desk();
    busy.threads = pool_new(3);
    for (unsigned week = 0; week < PAST_WEEKS + 4; week++) {
        run(&plain, 1, 7, NEW_TOPIC, week < PAST_WEEKS ? 0 : 5);
        restart(&busy);
        run(&busy, 1, 7, NEW_TOPIC, week < PAST_WEEKS ? 0 : 5);
    }
    buffer a = state_of(&plain), b = state_of(&busy);
    CU_ASSERT(span_equal(buffer_span(&a), buffer_span(&b)) && busy.alerts == 1);
    buffer_free(&a);
    buffer_free(&b);
    close_desk(&plain);
    close_desk(&busy);
}

static void a_term_takes_its_past_to_its_new_number(void)
{
    desk d = open_desk();
    for (int week = 0; week < PAST_WEEKS; week++) {
        tell(&d, WORD, FAR_TOPIC, 7);
        tell(&d, OTHER, OLD, 7);
        end_week(&d);
    }
    uint32_t numbers[NEWS_TERMS];
    for (uint32_t term = 0; term < NEWS_TERMS; term++)
        numbers[term] = term == WORD ? TERM_NONE : term - (term > WORD);
    round_view round = newsroom_close(d.news);
    round.renumbered = numbers;
    take(&d, &round);
    run(&d, 3, 10, FAR_TOPIC, 0);
    CU_ASSERT(d.alerts == 0);
    run(&d, 2, 0, FAR_TOPIC, 10);
    CU_ASSERT(d.alerts == 1);
    close_desk(&d);
}

static void memory_is_bounded_and_a_watched_word_is_kept(void)
{
    desk d = open_desk();
    d.config.memory_bytes = MIB;
    restart(&d);
    hash_set_add(&d.asked.watched, newsroom_hash(WORD));
    for (unsigned week = 0; week < 44; week++) {
        run(&d, 1, 7, NEW_TOPIC, week < 40 ? 0 : 7);
        CU_ASSERT(drift_bytes(d.detector) <= MIB);
    }
    CU_ASSERT(drift_get_stats(d.detector).uses_dropped > 0 && d.alerts == 1 && d.lead.term == WORD);
    close_desk(&d);
}

static void state_that_is_cut_short_or_of_a_larger_model_is_refused(void)
{
    desk d = open_desk();
    run(&d, PAST_WEEKS, 7, NEW_TOPIC, 0); /* So that uses outweigh the axes, where most bytes are valid. */
    buffer bytes = state_of(&d);
    rng random = {5};
    size_t refused = 0;
    for (int trial = 0; trial < 80; trial++) {
        char *at = bytes.data + rng_below(&random, (uint32_t)bytes.size), was = *at;
        *at = (char)rng_next(&random);
        source s = source_of((span){bytes.data, trial % 8 ? bytes.size : (size_t)(at - bytes.data)});
        drift *loaded = drift_load(&d.config, NULL, NEWS_TERMS, &s);
        CU_ASSERT((loaded == NULL) == s.failed && (trial % 8 || s.failed));
        refused += s.failed;
        drift_free(loaded);
        *at = was;
    }
    CU_ASSERT(refused > 20);
    source whole = source_of(buffer_span(&bytes));
    CU_ASSERT(drift_load(&d.config, NULL, NEWS_TERMS - 1, &whole) == NULL);
    buffer_free(&bytes);
    close_desk(&d);
}

SUITE(CASE(a_planted_sense_is_born_once_with_examples_from_each_side),
      CASE(thin_evidence_gathers_over_months), CASE(a_hundredfold_frequency_is_no_change_of_meaning),
      CASE(a_word_that_follows_the_whole_stream_has_not_changed), CASE(the_words_of_one_event_are_one_alert),
      CASE(the_budget_holds_back_alerts_but_no_births_and_no_watched_word),
      CASE(a_watched_word_needs_less_evidence), CASE(watched_words_that_keep_their_meaning_raise_nothing),
      CASE(a_new_source_is_named_as_the_cause_and_can_be_muted),
      CASE(a_surname_is_told_by_the_given_name_before_it),
      CASE(a_born_sense_rises_sleeps_and_returns_across_a_restart),
      CASE(an_atom_that_returns_is_not_born_again), CASE(senses_that_the_model_confuses_merge_into_the_older),
      CASE(a_sense_born_beside_another_splits_from_it), CASE(a_word_without_a_past_is_new_once),
      CASE(undated_text_is_not_kept), CASE(threads_and_restarts_leave_the_same_state),
      CASE(a_term_takes_its_past_to_its_new_number), CASE(memory_is_bounded_and_a_watched_word_is_kept),
      CASE(state_that_is_cut_short_or_of_a_larger_model_is_refused));
