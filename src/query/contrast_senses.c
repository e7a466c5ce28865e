#include "base/memory.h"
#include "base/record.h"
#include "query/contrast.h"
#include "query/profile.h"

#include <math.h>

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

static status describe_change(query *q, const profile *word, const evidence *seen, int index, size_t examples,
                              json_object *record, error *err)
{
    estimate before = tally_estimate(&seen[0].tally, index), after = tally_estimate(&seen[1].tally, index);
    profile_describe(word, index, record);
    record_set_number(record, "change", after.share - before.share);
    record_set_flag(record, "clear",
                    differ_clearly(before, after) && !tally_is_thin(&seen[0].tally) &&
                        !tally_is_thin(&seen[1].tally));
    for (size_t i = 0; i < SIDES; i++) {
        json_object *then = add_side(record, i);
        tally_add_share(&seen[i].tally, index, then);
        TRY(profile_add_examples(q, word, &seen[i], index, examples, then, err));
    }
    return OK;
}

static status describe_sides(query *q, const profile *word, const evidence *seen, size_t examples,
                             json_object *result, error *err)
{
    ranked order[SENSES_MAX];
    for (int i = 0; i < (int)word->count; i++) {
        double change = tally_estimate(&seen[1].tally, i).share - tally_estimate(&seen[0].tally, i).share;
        order[i] = (ranked){(uint32_t)i, isnan(change) ? 0 : (float)change};
    }
    ranked_sort(order, word->count);
    profile_add_standing(word, result);
    json_object *list = record_add_list(result, "senses");
    for (size_t i = 0; i < word->count; i++)
        TRY(describe_change(q, word, seen, (int)order[i].id, examples, record_append(list), err));
    return OK;
}

status contrast_senses(query *q, span typed, const side *sides, size_t examples, json_object *result,
                       error *err)
{
    evidence seen[SIDES] = {0};
    profile word;
    status st = profile_read(q, typed, result, &word, err);
    for (size_t i = 0; st == OK && i < SIDES; i++) {
        st = profile_evidence(q, &word, &sides[i].stories, &seen[i], err);
        if (st == OK)
            st = profile_add_summary(q, &word, &sides[i].stories, &seen[i], sides[i].record, err);
    }
    if (st == OK)
        st = describe_sides(q, &word, seen, examples, result, err);
    for (size_t i = 0; i < SIDES; i++)
        evidence_free(&seen[i]);
    profile_free(&word);
    return st;
}
