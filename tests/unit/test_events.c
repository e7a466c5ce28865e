#include "base/record.h"
#include "engine/events/backfill.h"
#include "support/suite.h"

static events *open_store(void)
{
    events *e;
    REQUIRE(events_open(suite_folder(), DATABASE_WRITE, &e, NULL) == OK);
    return e;
}

static void add(events *e, uint64_t round, const char *json, const char *watched)
{
    json_object *list = json_tokener_parse(json);
    round_record record = {round, (int64_t)round * DAY_S, list, .watchlist = span_of(watched)};
    REQUIRE(events_add_round(e, &record, NULL) == OK);
    json_object_put(list);
}

static status note_seq(void *digits, uint64_t seq, span json, error *err)
{
    (void)json, (void)err;
    *(uint64_t *)digits = *(uint64_t *)digits * 10 + seq;
    return OK;
}

/* The numbers of the matching events, as the digits of one number. */
static uint64_t matches(events *e, event_filter filter)
{
    uint64_t digits = 0;
    CU_ASSERT(events_read(e, &filter, note_seq, &digits, NULL) == OK);
    return digits;
}

static void events_are_numbered_and_found_by_each_filter(void)
{
    events *e = open_store();
    add(e, 1,
        "[{'kind':'word_new','words':['c#'],'senses':[]},"
        " {'kind':'alert','words':['ash','cloud'],'related':['c#'],'senses':['cloud#n1'],'cues':['sky'],"
        "'others':[{'phrase':'ash cloud'}]}]",
        "");
    add(e, 2, "[]", "");
    add(e, 3, "[{'kind':'sense_rose','words':['cloud'],'senses':['cloud#n1']}]", "");
    CU_ASSERT(matches(e, (event_filter){0}) == 123);
    CU_ASSERT(matches(e, (event_filter){.after = 1, .limit = 1}) == 2);
    CU_ASSERT(matches(e, (event_filter){.after = UINT64_MAX}) == 0);
    CU_ASSERT(matches(e, (event_filter){.word = span_of("c#"), .newest_first = true}) == 21);
    CU_ASSERT(matches(e, (event_filter){.word = span_of("sky")}) == 0);
    CU_ASSERT(matches(e, (event_filter){.word = span_of("ash_cloud")}) == 2);
    CU_ASSERT(matches(e, (event_filter){.sense = span_of("cloud#n1")}) == 23);
    CU_ASSERT(matches(e, (event_filter){.word = span_of("cloud"), .kind = span_of("alert")}) == 2);
    CU_ASSERT(matches(e, (event_filter){.timed = true, .since_s = DAY_S, .until_s = 3 * DAY_S}) == 12);
    events_close(e);
}

static void a_replayed_round_has_the_watched_that_it_first_had(void)
{
    events *e = open_store();
    add(e, 1, "[]", "first");
    add(e, 2, "[]", "first");
    add(e, 3, "[]", "second");
    add(e, 4, "[]", "second");
    bool replayed;
    buffer watched = {0};
    CU_ASSERT(events_replayed(e, 2, &replayed, &watched, NULL) == OK && replayed &&
              !strcmp(watched.data, "first"));
    CU_ASSERT(events_replayed(e, 3, &replayed, &watched, NULL) == OK && replayed &&
              !strcmp(watched.data, "second"));
    CU_ASSERT(events_replayed(e, 4, &replayed, &watched, NULL) == OK && !replayed);
    buffer_free(&watched);
    events_close(e);
}

static void a_new_generation_starts_its_rounds_again_and_tells_nothing_twice(void)
{
    events *e = open_store();
    uint64_t inherited;
    bool replayed;
    buffer watched = {0};
    REQUIRE(events_begin_generation(e, 0, &inherited, NULL) == OK && inherited == 0);
    add(e, 100, "[{'kind':'alert','words':['robo signers']}, {'kind':'alert','words':['ash']}]", "");
    CU_ASSERT(events_begin_generation(e, 0, &inherited, NULL) == OK && inherited == 0);
    CU_ASSERT(events_begin_generation(e, 1, &inherited, NULL) == OK && inherited == 2);
    CU_ASSERT(events_replayed(e, 1, &replayed, &watched, NULL) == OK && !replayed);

    const char *found = "[{'kind':'alert','words':['robosigning']}, {'kind':'burst','words':['ash']}]";
    for (int64_t day = 150; day <= 170; day += 20) {
        round_record round = {1, day * DAY_S, .events = json_tokener_parse(found)};
        CU_ASSERT(backfill_sift(e, inherited, true, &round, NULL) == OK);
        CU_ASSERT(json_object_array_length(round.events) == (day == 150 ? 1 : 2));
        CU_ASSERT(record_flag(json_object_array_get_idx(round.events, 0), "backfilled"));
        json_object_put(round.events);
    }
    buffer_free(&watched);
    events_close(e);
}

static status note_trend(void *text, const trend *t, error *err)
{
    (void)err;
    buffer_printf(text, "%.*s %.1f;", SPAN_ARGS(t->term), t->score);
    return OK;
}

static void expect_trends(events *e, int64_t last_day, const char *wanted)
{
    buffer text = {0};
    CU_ASSERT(events_read_trends(e, (time_range){0, last_day * DAY_S}, 0, note_trend, &text, NULL) == OK);
    CU_ASSERT(span_equal(buffer_span(&text), span_of(wanted)));
    buffer_free(&text);
}

static void a_period_lists_each_trend_once_at_its_best(void)
{
    events *e = open_store();
    trend trends[] = {{7, span_of("bump_stock"), .score = 0.2, .time_s = DAY_S},
                      {UINT64_MAX, span_of("antifa"), .score = 0.5, .time_s = DAY_S},
                      {7, span_of("bump_stocks"), .score = 0.9, .time_s = 8 * DAY_S}};
    round_record round = {1, DAY_S, json_object_new_array(), trends, .trend_count = 3};
    REQUIRE(events_add_round(e, &round, NULL) == OK);
    expect_trends(e, 7, "antifa 0.5;bump_stock 0.2;");
    expect_trends(e, 8, "bump_stocks 0.9;antifa 0.5;");
    CU_ASSERT(events_begin_generation(e, 1, &(uint64_t){0}, NULL) == OK);
    expect_trends(e, 8, "");
    json_object_put(round.events);
    events_close(e);
}

SUITE(CASE(events_are_numbered_and_found_by_each_filter),
      CASE(a_replayed_round_has_the_watched_that_it_first_had),
      CASE(a_new_generation_starts_its_rounds_again_and_tells_nothing_twice),
      CASE(a_period_lists_each_trend_once_at_its_best));
