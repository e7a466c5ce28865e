/* The query `senses`. */
#include "base/record.h"
#include "serve/query/filter.h"
#include "serve/query/profile.h"

static bool is_limited(time_range within)
{
    return within.first_s != TIME_NONE || within.last_s != TIME_MAX;
}

/* Midway between the term and the sense's contexts, in the space of the words' own unit vectors. */
static void add_vector(const profile *word, size_t index, json_object *record)
{
    const encoder *term = tagger_encoder(word->tagger);
    float vector[DIMENSIONS_MAX];
    memcpy(vector, tagger_direction(word->tagger, index), term->lex->dimensions * sizeof *vector);
    vector_add(vector, 1, term->direction, term->lex->dimensions);
    lexicon_undo_centring(term->lex, vector);
    json_object *list = record_add_list(record, "vector");
    for (uint32_t i = 0; i < term->lex->dimensions; i++)
        json_object_array_add(list, record_new_number(vector[i]));
}

static status describe_senses(query *q, const profile *word, const story_filter *stories,
                              const evidence *seen, size_t examples, bool with_vectors, json_object *result,
                              error *err)
{
    profile_add_standing(word, result);
    TRY(profile_add_summary(q, word, stories, seen, result, err));
    ranked order[SENSES_MAX];
    for (uint32_t i = 0; i < word->count; i++)
        order[i] = (ranked){i, (float)seen->tally.votes[i]};
    ranked_sort(order, word->count);

    json_object *present = record_add_list(result, "senses"), *absent = record_add_list(result, "absent");
    for (const ranked *r = order; r < order + word->count; r++) {
        json_object *record = record_append(is_limited(stories->within) && r->score == 0 ? absent : present);
        profile_describe(word, (int)r->id, record);
        tally_add_share(&seen->tally, (int)r->id, record);
        if (with_vectors)
            add_vector(word, r->id, record);
        TRY(profile_add_examples(q, word, seen, (int)r->id, examples, record, err));
    }
    json_object *unassigned = json_object_new_object();
    json_object_object_add(result, "unassigned", unassigned);
    tally_add_share(&seen->tally, SENSE_NONE, unassigned);
    return profile_add_examples(q, word, seen, SENSE_NONE, word->rare ? EXAMPLES_MAX : examples, unassigned,
                                err);
}

status query_senses(query *q, params *p, json_object *result, error *err)
{
    span typed = params_required_text(p, "word", PARAM_WORD_BYTES_MAX);
    time_range at = params_time(p, "at");
    size_t examples = (size_t)params_integer(p, "examples", 3, 0, EXAMPLES_MAX);
    bool with_vectors = params_flag(p, "vectors");
    filter chosen;
    filter_read(p, &chosen);
    TRY(session_begin(q, p, result, err));
    if (is_limited(at) && is_limited(chosen.stories.within))
        return fail(err, ERR_USAGE, "give either \"at\", or \"since\" and \"until\"");
    if (is_limited(at))
        chosen.stories.within = at;

    profile word;
    evidence seen = {0};
    status st = profile_read(q, typed, result, &word, err);
    if (st == OK)
        st = filter_resolve(q, &chosen, result, err);
    if (st == OK)
        st = profile_evidence(q, &word, &chosen.stories, &seen, err);
    if (st == OK)
        st = describe_senses(q, &word, &chosen.stories, &seen, examples, with_vectors, result, err);
    evidence_free(&seen);
    profile_free(&word);
    filter_free(&chosen);
    return st;
}
