#include "engine/events/backfill.h"

#include "base/record.h"
#include "meaning/drift/ngram.h"

enum { SAME_EVENT_DAYS = 60 };

static bool has_variant(json_object *event, json_object *word)
{
    uint64_t family = ngram_family(record_value_text(word));
    bool found = family == ngram_family(record_text(event, "phrase"));
    for (size_t i = 0; i < record_count(event, "words"); i++)
        found |= family == ngram_family(record_value_text(record_item(event, "words", i)));
    return found;
}

static bool is_same(json_object *earlier, json_object *event)
{
    span kind = record_text(event, "kind");
    if (!span_equal(kind, record_text(earlier, "kind")))
        return false;
    if (record_count(event, "senses") > 0 && !span_equal(kind, span_of("alert")))
        return json_object_equal(record_item(event, "senses", 0), record_item(earlier, "senses", 0));
    return has_variant(earlier, record_item(event, "words", 0)) ||
           has_variant(event, record_item(earlier, "words", 0));
}

static void remove_known(json_object *list, json_object *earlier)
{
    for (size_t i = json_object_array_length(list); i-- > 0;)
        for (size_t n = 0; n < json_object_array_length(earlier); n++)
            if (is_same(json_object_array_get_idx(earlier, n), json_object_array_get_idx(list, i))) {
                json_object_array_del_idx(list, i, 1);
                break;
            }
}

status backfill_sift(events *store, uint64_t inherited, bool is_replay, round_record *round, error *err)
{
    if (inherited > 0 && json_object_array_length(round->events) > 0) {
        event_filter near = {.through = inherited,
                             .timed = true,
                             .since_s = round->time_s - SAME_EVENT_DAYS * DAY_S,
                             .until_s = round->time_s + SAME_EVENT_DAYS * DAY_S + 1};
        json_object *earlier;
        TRY(events_list(store, &near, &earlier, err));
        remove_known(round->events, earlier);
        json_object_put(earlier);
    }
    for (size_t i = 0; is_replay && i < json_object_array_length(round->events); i++)
        record_set_flag(json_object_array_get_idx(round->events, i), "backfilled", true);
    return OK;
}
