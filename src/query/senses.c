/* The queries `senses` and `tag`. */
#include "base/memory.h"
#include "base/record.h"
#include "query/profile.h"
#include "query/words.h"

enum { TAG_TEXT_BYTES_MAX = 1 << 20 };

static void describe_senses(query *q, const profile *word, const evidence *seen, time_range within,
                            size_t examples, json_object *result)
{
    tally counted = tally_of(seen->items, seen->count);
    profile_add_summary(q, word, within, &counted, result);
    ranked order[SENSES_MAX];
    for (uint32_t i = 0; i < word->count; i++)
        order[i] = (ranked){i, (float)counted.sense_weights[i]};
    ranked_sort(order, word->count);

    bool past = within.first_s != TIME_NONE;
    json_object *present = record_add_list(result, "senses"), *absent = record_add_list(result, "absent");
    for (const ranked *r = order; r < order + word->count; r++) {
        bool missing = past && (r->score == 0 || word->earliest_s[r->id] > within.last_s);
        json_object *record = record_append(missing ? absent : present);
        profile_describe(q, word, r->id, record);
        tally_add_share(&counted, r->id, record);
        evidence_add_examples(q, word->term, seen, word->senses, r->id, missing ? 0 : examples, record);
    }
}

status query_senses(query *q, params *p, json_object *result, error *err)
{
    span typed = params_required_text(p, "word", PARAM_WORD_BYTES_MAX);
    time_range within = params_time(p, "at");
    size_t examples = (size_t)params_integer(p, "examples", 3, 0, EXAMPLES_MAX);
    TRY(session_begin(q, p, result, err));

    profile word;
    evidence then = {0};
    bool past = within.first_s != TIME_NONE;
    status st = profile_read(q, typed, result, &word, err);
    if (st == OK && past) {
        within = profile_widen(q, &word, within, TIME_MIN);
        st = profile_evidence(q, &word, within, SAMPLE_TERM_USES, &then, err);
    }
    if (st == OK)
        describe_senses(q, &word, past ? &then : &word.sample, within, examples, result);
    evidence_free(&then);
    profile_free(&word);
    return st;
}

/* Tagging comes in long runs over few words, and finding a word's senses costs far more than using them. */
static status kept_senses(query *q, uint32_t term, json_object *result, const senses **out, error *err)
{
    for (size_t i = 0; i < MIN(q->kept_total, KEPT_SENSES); i++)
        if (q->kept[i].term == term) {
            *out = q->kept[i].senses;
            return OK;
        }
    profile word;
    status st = profile_read(q, lexicon_spelling(q->lex, term), result, &word, err);
    if (st == OK) {
        size_t place = q->kept_total % KEPT_SENSES;
        if (q->kept_total++ >= KEPT_SENSES)
            senses_free(q->kept[place].senses);
        q->kept[place].term = term;
        *out = q->kept[place].senses = word.senses;
        word.senses = NULL;
    }
    profile_free(&word);
    return st;
}

static void describe_tag(const senses *s, const sense_names *names, const tagging *tag, json_object *result)
{
    const sense *chosen = tag->index == SENSE_NONE ? NULL : senses_get(s, (size_t)tag->index);
    record_set_text(result, "sense", span_of(chosen ? chosen->id : NULL));
    record_set_number(result, "confidence", tag->confidence);
    record_set_text(result, "label", span_of(chosen ? chosen->label : NULL));
    record_set_text(result, "name", span_of(chosen ? names->of[tag->index] : NULL));
    json_object *chances = json_object_new_object();
    for (size_t i = 0; i < senses_count(s); i++)
        record_set_number(chances, senses_get(s, i)->id, tag->chances[i]);
    json_object_object_add(result, "chances", chances);
}

status query_tag(query *q, params *p, json_object *result, error *err)
{
    span typed = params_required_text(p, "word", PARAM_WORD_BYTES_MAX);
    span text = params_required_text(p, "text", TAG_TEXT_BYTES_MAX);
    uint32_t term;
    const senses *s;
    TRY(session_begin(q, p, result, err));
    TRY(words_find(q, typed, result, &term, err));
    TRY(kept_senses(q, term, result, &s, err));

    tokenizer_read(q->tokenizer, (span){0}, text, &q->reading);
    context around = context_of(q->lex, term, &q->reading);
    tagging tag = senses_tag(s, &around);
    sense_names names;
    status st = names_read(q, term, s, &names, err);
    describe_tag(s, &names, &tag, result);
    record_set_flag(result, "found", around.found);
    names_free(&names);
    return st;
}
