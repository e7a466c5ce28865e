#include "base/memory.h"
#include "base/record.h"
#include "query/profile.h"

#include <math.h>

enum { SIDES = 2, COMPANY_WORDS = 10, COMPANY_STORIES_MIN = 3 };
#define COMPANY_SCORE_MIN 2.6f      /* Standard errors. */
#define COMPANY_FREQUENCY_MAX 0.003 /* A commoner word is grammar. */

static const char *const side_names[SIDES] = {"before", "after"};

typedef struct {
    time_range within;
    evidence seen;
    tally counted;
    float *company; /* For each term, the stories in which it stands near the word. */
} side;

static float *count_company(const lexicon *lex, const evidence *seen)
{
    float *stories = NEW(float, lex->term_count);
    size_t *last = NEW(size_t, lex->term_count);
    for (size_t i = 0; i < seen->count; i++) {
        const context *around = &seen->items[i].context;
        for (const uint32_t *word = around->words; word < around->words + around->word_count; word++) {
            stories[*word] += last[*word] == i + 1 ? 0 : seen->items[i].vote;
            last[*word] = i + 1;
        }
    }
    free(last);
    return stories;
}

/* The telling words that keep the word company more on this side than the other, by a test of two rates. */
static void add_company(const query *q, const side *here, const side *there, json_object *record)
{
    ranked found[COMPANY_WORDS];
    ranking best = {found, COMPANY_WORDS, 0};
    float n = (float)here->counted.stories, m = (float)there->counted.stories;
    for (uint32_t term = 0; m > 0 && term < q->lex->term_count; term++) {
        if (here->company[term] < COMPANY_STORIES_MIN || q->lex->kinds[term] & TERM_NUMBER ||
            q->lex->counts[term] > COMPANY_FREQUENCY_MAX * q->lex->tokens)
            continue;
        float pooled = (here->company[term] + there->company[term]) / (n + m + 1);
        float score = (here->company[term] / n - there->company[term] / m) /
                      sqrtf(pooled * (1 - pooled) * (1 / n + 1 / m));
        if (score >= COMPANY_SCORE_MIN)
            ranking_offer(&best, term, score * context_weight(q->lex, term));
    }
    session_add_ranked_words(q, record, found, best.count);
}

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

static void describe_change(query *q, const profile *word, const side *sides, size_t index, size_t examples,
                            json_object *record)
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

static void describe_sides(query *q, const profile *word, const side *sides, size_t examples,
                           json_object *result)
{
    for (size_t i = 0; i < SIDES; i++) {
        json_object *record = add_side(result, i);
        profile_add_summary(q, word, sides[i].within, &sides[i].counted, record);
        add_company(q, &sides[i], &sides[1 - i], record);
    }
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

status query_compare(query *q, params *p, json_object *result, error *err)
{
    span typed = params_required_text(p, "word", PARAM_WORD_BYTES_MAX);
    time_range before = params_time(p, "before"), after = params_time(p, "after");
    size_t examples = (size_t)params_integer(p, "examples", 2, 0, EXAMPLES_MAX);
    TRY(session_begin(q, p, result, err));
    if (before.first_s == TIME_NONE || after.first_s == TIME_NONE)
        return fail(err, ERR_USAGE, "compare needs two dates, \"before\" and \"after\"");
    if (before.last_s >= after.first_s && after.last_s >= before.first_s)
        return fail(err, ERR_USAGE, "the two dates overlap; give one that ends before the other starts");
    bool reversed = after.first_s < before.first_s;
    side sides[SIDES] = {{.within = reversed ? after : before}, {.within = reversed ? before : after}};

    profile word;
    status st = profile_read(q, typed, result, &word, err);
    for (size_t i = 0; st == OK && i < SIDES; i++) {
        side *s = &sides[i];
        s->within = profile_widen(q, &word, s->within, i ? sides[0].within.last_s + 1 : TIME_MIN);
        st = profile_evidence(q, &word, s->within, SAMPLE_TERM_USES, &s->seen, err);
        s->counted = tally_of(s->seen.items, s->seen.count);
        s->company = count_company(q->lex, &s->seen);
    }
    if (st == OK)
        describe_sides(q, &word, sides, examples, result);
    for (size_t i = 0; i < SIDES; i++) {
        evidence_free(&sides[i].seen);
        free(sides[i].company);
    }
    profile_free(&word);
    return st;
}
