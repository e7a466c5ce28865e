#include "serve/query/attestation.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/ranking.h"
#include "base/record.h"
#include "keep/archive/use_sample.h"
#include "learn/sketch/vocabulary.h"
#include "meaning/drift/word_class.h"
#include "serve/query/citation.h"

enum { CUE_REACH = 3, CLEAR_TOKENS_MIN = 12, CLEAR_TOKENS_MAX = 45 };

/* A story's first use, and the next, in case the first is in the title. */
typedef struct {
    occurrence use;
    uint32_t next_position;
} opening_use;

typedef struct {
    const attestation_plan *plan;
    uint64_t stories, stories_before;
    vocabulary days, sources; /* As sets. */
    occurrence first;
    int64_t since_s;
    opening_use fresh[ATTESTATION_READS_MAX]; /* The earliest: writers explain a term while it is new. */
    uint32_t fresh_count;
    occurrence old[ATTESTATION_QUOTES_MAX]; /* A ring of the latest. */
    uint64_t old_count;
    int32_t first_week;
    uint32_t weeks[SPARKLINE_WEEKS];
} use_counts;

static void add_to_set(vocabulary *set, uint64_t value)
{
    if (vocabulary_find(set, hash_mix(value)) == TERM_NONE)
        vocabulary_add(set, (span){0}, hash_mix(value), 0);
}

static status count_story(void *context, const story_info *story, const uint32_t *positions, size_t count,
                          error *err)
{
    (void)err;
    use_counts *c = context;
    occurrence use = {*story, positions[0]};
    int64_t week = (int64_t)period_of(PERIOD_WEEK, story->time_s) - c->first_week;
    if (story->time_s != TIME_NONE && week >= 0 && week < SPARKLINE_WEEKS)
        c->weeks[week]++;
    if (story->number > c->plan->through || story->time_s == TIME_NONE || story->time_s > c->plan->until_s)
        return OK;
    if (c->stories + c->stories_before == 0 || occurrence_compare_dates(&use, &c->first) < 0)
        c->first = use;
    if (story->time_s < c->plan->since_s) {
        c->stories_before++;
        if (!story->is_repeat)
            c->old[c->old_count++ % ATTESTATION_QUOTES_MAX] = use;
        return OK;
    }
    c->since_s = c->stories++ ? MIN(c->since_s, story->time_s) : story->time_s;
    add_to_set(&c->days, (uint64_t)period_of(PERIOD_DAY, story->time_s));
    if (story->source)
        add_to_set(&c->sources, story->source);
    if (c->fresh_count < MIN(c->plan->reads, ATTESTATION_READS_MAX) &&
        (!story->is_repeat || c->fresh_count == 0))
        c->fresh[c->fresh_count++] = (opening_use){use, positions[count > 1]};
    return OK;
}

static bool token_is(const citation *use, uint32_t at, uint16_t cue_class)
{
    return at < use->words->token_count &&
           word_is(token_spelling(use->words, &use->words->tokens[at]), cue_class);
}

/* How well the sentence explains its match to a reader who has not met it. */
static int citation_explains(const citation *use)
{
    const token *tokens = use->words->tokens;
    uint32_t first = use->first_token, end = first + use->token_count, count = use->words->token_count;
    bool is_named = false;
    for (uint32_t back = 1; back <= MIN(first, CUE_REACH); back++)
        is_named |= token_is(use, first - back, WORD_NAMING | WORD_CALLING);
    bool is_quoted = tokens[end - 1].flags & TOKEN_CLOSES_QUOTE &&
                     (tokens[first].flags | tokens[first - (first > 0)].flags) & TOKEN_OPENS_QUOTE;
    bool is_set_off = end < count && tokens[end].flags & TOKEN_SET_OFF;
    bool is_glossed =
        (is_set_off && token_is(use, end, WORD_GLOSS | WORD_ARTICLE)) || token_is(use, end, WORD_NAMING);
    return 4 * is_glossed + 3 * is_named + 2 * is_quoted + is_set_off +
           2 * (count >= CLEAR_TOKENS_MIN && count <= CLEAR_TOKENS_MAX) - 4 * (count > 2 * CLEAR_TOKENS_MAX) -
           6 * ((use->flags & (SENTENCE_TITLE | SENTENCE_FURNITURE)) != 0);
}

/* Capitals at the start of a sentence, or in a title, are not the expression's own. */
static void vote_on_typing(vocabulary *typings, const citation *use, int explains)
{
    span typed = {use->text.data + use->typed_at, use->typed_size};
    uint32_t number = vocabulary_find(typings, hash_bytes(typed));
    if (number == TERM_NONE)
        number = vocabulary_add(typings, typed, hash_bytes(typed), 0);
    typings->counts[number] +=
        use->first_token == 0 || use->flags & SENTENCE_TITLE ? 0.01F : (float)MAX(explains, 1);
}

static void set_term(json_object *record, const vocabulary *typings, span spelling)
{
    uint32_t best = 0;
    for (uint32_t i = 1; i < typings->count; i++)
        best = typings->counts[i] > typings->counts[best] ? i : best;
    json_object_object_add(record, "term",
                           typings->count ? record_new_text(vocabulary_spelling(typings, best))
                                          : spelling_with_spaces(spelling));
}

static status read_fresh(corpus *archive, use_counts *c, vocabulary *typings, ranking *best, error *err)
{
    for (uint32_t i = 0; i < c->fresh_count; i++) {
        opening_use *fresh = &c->fresh[i];
        citation cited;
        TRY(corpus_cite(archive, c->plan->term, &fresh->use, &cited, err));
        if (cited.flags & SENTENCE_TITLE && fresh->next_position != fresh->use.position) {
            fresh->use.position = fresh->next_position;
            TRY(corpus_cite(archive, c->plan->term, &fresh->use, &cited, err));
        }
        int explains = citation_explains(&cited);
        vote_on_typing(typings, &cited, explains);
        ranking_offer(best, i, (float)explains);
    }
    return OK;
}

static status add_quotes(corpus *archive, const use_counts *c, const ranking *best, json_object *record,
                         error *err)
{
    span term = c->plan->term;
    json_object *first = c->stories + c->stories_before ? json_object_new_object() : NULL;
    json_object_object_add(record, "first_use", first);
    if (first)
        TRY(citation_add(archive, term, &c->first, first, err));
    json_object *before = record_add_list(record, "before"), *after = record_add_list(record, "after");
    for (uint64_t back = 1; back <= MIN(c->old_count, best->capacity); back++)
        TRY(citation_add(archive, term, &c->old[(c->old_count - back) % ATTESTATION_QUOTES_MAX],
                         record_append(before), err));
    for (size_t i = 0; i < best->count; i++)
        TRY(citation_add(archive, term, &c->fresh[best->items[i].id].use, record_append(after), err));
    return OK;
}

static void add_counts(const use_counts *c, json_object *record)
{
    record_set_time(record, "since", c->stories ? c->since_s : c->plan->since_s);
    record_set_integer(record, "stories", (int64_t)c->stories);
    record_set_integer(record, "days", c->days.count);
    record_set_integer(record, "sources", c->sources.count);
    record_set_integer(record, "stories_before", (int64_t)c->stories_before);
    record_set_time(record, "first", c->stories + c->stories_before ? c->first.story.time_s : TIME_NONE);
    if (c->plan->sparkline_until_s == TIME_NONE)
        return;
    json_object *sparkline = json_object_new_object();
    json_object_object_add(record, "sparkline", sparkline);
    record_set_time(sparkline, "since", period_start(PERIOD_WEEK, c->first_week));
    record_set_text(sparkline, "period", span_of("week"));
    json_object *weeks = record_add_list(sparkline, "stories");
    for (size_t i = 0; i < SPARKLINE_WEEKS; i++)
        json_object_array_add(weeks, json_object_new_int64(c->weeks[i]));
}

status attestation_add(corpus *c, const attestation_plan *plan, json_object *record, error *err)
{
    use_counts counted = {plan, .days = vocabulary_new(), .sources = vocabulary_new()};
    story_filter all = ALL_STORIES;
    all.with_repeats = true;
    if (plan->sparkline_until_s == TIME_NONE)
        all.through = plan->through;
    else
        counted.first_week = period_of(PERIOD_WEEK, plan->sparkline_until_s) - SPARKLINE_WEEKS + 1;
    vocabulary typings = vocabulary_new();
    ranked items[ATTESTATION_QUOTES_MAX];
    ranking best = {items, MIN(plan->quotes, ATTESTATION_QUOTES_MAX), 0};
    status st = corpus_find(c, plan->term, &all, count_story, &counted, err);
    if (st == OK)
        st = read_fresh(c, &counted, &typings, &best, err);
    set_term(record, &typings, plan->term);
    add_counts(&counted, record);
    if (st == OK)
        st = add_quotes(c, &counted, &best, record, err);
    vocabulary_free(&typings);
    vocabulary_free(&counted.days);
    vocabulary_free(&counted.sources);
    return st;
}

json_object *spelling_with_spaces(span spelling)
{
    char *text = memory_printf("%.*s", SPAN_ARGS(spelling));
    for (char *joint = strchr(text, '_'); joint; joint = strchr(joint, '_'))
        *joint = ' ';
    json_object *spaced = json_object_new_string(text);
    free(text);
    return spaced;
}
