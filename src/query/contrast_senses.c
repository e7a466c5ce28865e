#include "base/memory.h"
#include "base/record.h"
#include "query/contrast.h"
#include "query/profile.h"

#include <math.h>

typedef struct {
    evidence seen;
    tally counted;
} reading_side;

static json_object *add_side(json_object *record, size_t place)
{
    json_object *added = json_object_new_object();
    json_object_object_add(record, side_names[place], added);
    return added;
}

/* Whether the 95% interval of the difference leaves out zero (Newcombe, 1998, method 10). */
static bool differ_clearly(estimate a, estimate b)
{
    estimate less = a.share < b.share ? a : b, more = a.share < b.share ? b : a;
    return more.share - less.share > hypot(less.high - less.share, more.share - more.low);
}

static void describe_change(query *q, const profile *word, const reading_side *sides, size_t index,
                            size_t examples, json_object *record)
{
    estimate before = tally_estimate(&sides[0].counted, index),
             after = tally_estimate(&sides[1].counted, index);
    profile_describe(q, word, index, record);
    record_set_number(record, "change", after.share - before.share);
    record_set_flag(record, "clear",
                    differ_clearly(before, after) && !tally_is_thin(&sides[0].counted) &&
                        !tally_is_thin(&sides[1].counted));
    for (size_t i = 0; i < SIDES; i++) {
        json_object *then = add_side(record, i);
        tally_add_share(&sides[i].counted, index, then);
        evidence_add_examples(q, word->term, &sides[i].seen, word->senses, index, examples, then);
    }
}

static void describe_sides(query *q, const profile *word, const reading_side *sides, size_t examples,
                           json_object *result)
{
    ranked order[SENSES_MAX];
    for (uint32_t i = 0; i < word->count; i++) {
        double change =
            tally_estimate(&sides[1].counted, i).share - tally_estimate(&sides[0].counted, i).share;
        order[i] = (ranked){i, isnan(change) ? 0 : (float)change};
    }
    ranked_sort(order, word->count);
    json_object *list = record_add_list(result, "senses");
    for (size_t i = 0; i < word->count; i++)
        describe_change(q, word, sides, order[i].id, examples, record_append(list));
}

status contrast_senses(query *q, span typed, const side *sides, size_t examples, json_object *result,
                       error *err)
{
    reading_side read[SIDES] = {0};
    profile word;
    status st = profile_read(q, typed, result, &word, err);
    /* The stored samples cannot be filtered by source. */
    for (size_t i = 0; st == OK && i < SIDES; i++) {
        if (!sides[i].stories.sources)
            st = profile_evidence(q, &word, sides[i].stories.within, SAMPLE_TERM_USES, &read[i].seen, err);
        read[i].counted = tally_of(read[i].seen.items, read[i].seen.count);
        profile_add_summary(q, &word, sides[i].stories.within, &read[i].counted, sides[i].record);
    }
    if (st == OK)
        describe_sides(q, &word, read, examples, result);
    for (size_t i = 0; i < SIDES; i++)
        evidence_free(&read[i].seen);
    profile_free(&word);
    return st;
}
