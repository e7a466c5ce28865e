#include "base/memory.h"
#include "base/record.h"
#include "base/statistics.h"
#include "serve/query/contrast.h"
#include "serve/query/profile.h"

#include <math.h>

static json_object *add_side(json_object *record, size_t place)
{
    json_object *added = json_object_new_object();
    json_object_object_add(record, side_names[place], added);
    return added;
}

/* Adds each sampled story's votes for the sense, and returns how many stories there are. */
static size_t add_votes(const evidence *seen, int index, observation *stories)
{
    size_t count = 0;
    for (const tagged_use *x = seen->items; x < seen->items + seen->count; x++) {
        count += x == seen->items || x->drawn.use.story.number != x[-1].drawn.use.story.number;
        stories[count - 1].hits += x->tag.index == index ? x->vote : 0;
        stories[count - 1].size += x->vote;
    }
    return count;
}

static double test_shares(const evidence *seen, int index)
{
    observation *stories = NEW(observation, seen[0].count + seen[1].count);
    size_t before = add_votes(&seen[0], index, stories), after = add_votes(&seen[1], index, stories + before);
    double p = permutation_test(stories, before + after, before, 0);
    free(stories);
    return p;
}

/* The interval of the change is Newcombe's (1998, method 10). */
static status describe_change(query *q, const profile *word, const evidence *seen, int index, size_t examples,
                              json_object *record, error *err)
{
    estimate before = tally_estimate(&seen[0].tally, index), after = tally_estimate(&seen[1].tally, index);
    double change = after.share - before.share, p = test_shares(seen, index);
    double low = change - hypot(after.share - after.low, before.high - before.share);
    double high = change + hypot(after.high - after.share, before.share - before.low);
    bool is_thin = tally_is_thin(&seen[0].tally) || tally_is_thin(&seen[1].tally);
    profile_describe(word, index, record);
    record_set_number(record, "change", change);
    record_set_number(record, "low", low);
    record_set_number(record, "high", high);
    record_set_number(record, "p", p);
    record_set_flag(record, "clear", !is_thin && p <= SIGNIFICANCE && (low > 0 || high < 0));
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
