#include "store/events.h"
#include "support/suite.h"

static events *open_store(void)
{
    events *e;
    REQUIRE(events_open(suite_folder(), DATABASE_WRITE, &e, NULL) == OK);
    return e;
}

static void add(events *e, uint64_t round, const char *json, const char *wishes)
{
    json_object *list = json_tokener_parse(json);
    REQUIRE(events_add_round(e, round, (int64_t)round * DAY_S, list, span_of(wishes), NULL) == OK);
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

static void a_replayed_round_has_the_wishes_that_it_first_had(void)
{
    events *e = open_store();
    add(e, 1, "[]", "first");
    add(e, 2, "[]", "first");
    add(e, 3, "[]", "second");
    add(e, 4, "[]", "second");
    bool replayed;
    buffer wishes = {0};
    CU_ASSERT(events_replayed(e, 2, &replayed, &wishes, NULL) == OK && replayed &&
              !strcmp(wishes.data, "first"));
    CU_ASSERT(events_replayed(e, 3, &replayed, &wishes, NULL) == OK && replayed &&
              !strcmp(wishes.data, "second"));
    CU_ASSERT(events_replayed(e, 4, &replayed, &wishes, NULL) == OK && !replayed);
    buffer_free(&wishes);
    events_close(e);
}

static void check_survivor(void *count, const born_record *sense)
{
    ++*(int *)count;
    CU_ASSERT(sense->number == 1 && sense->born_s == 5 * DAY_S && sense->first_s == DAY_S);
    CU_ASSERT(sense->cue_count == 1 && span_equal(sense->cues[0], span_of("sky")) &&
              sense->weights[0] == 0.5f);
}

static void a_merged_sense_is_no_longer_listed(void)
{
    events *e = open_store();
    add(e, 5,
        "[{'kind':'sense_born','words':['ash'],'senses':['ash#n1'],'number':1,'since':'1970-01-02T00:00:00Z',"
        "  'cues':['sky'],'cue_weights':[0.5]},"
        " {'kind':'sense_born','words':['ash'],'senses':['ash#n2'],'number':2},"
        " {'kind':'sense_merged','words':['ash'],'senses':['ash#n2','ash#n1']}]",
        "");
    int count = 0;
    CU_ASSERT(events_born_senses(e, span_of("ash"), check_survivor, &count, NULL) == OK && count == 1);
    events_close(e);
}

SUITE(CASE(events_are_numbered_and_found_by_each_filter),
      CASE(a_replayed_round_has_the_wishes_that_it_first_had), CASE(a_merged_sense_is_no_longer_listed));
