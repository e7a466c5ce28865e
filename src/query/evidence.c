#include "query/evidence.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/record.h"
#include "base/scan.h"
#include "text/mention.h"

#include <math.h>

#define NORMAL_95 1.959964

static void read_quote(query *q, const quote *from)
{
    span none = {0};
    bool in_title = from->from.where.in_title;
    tokenizer_read(q->tokenizer, in_title ? from->text : none, in_title ? none : from->text, &q->reading);
}

/* Keeps each source's stories together, and each story's sentences. */
static int by_source_and_story(const void *left, const void *right)
{
    const quote *a = left, *b = right;
    uint64_t keys[][2] = {{hash_bytes(a->source), hash_bytes(b->source)},
                          {a->from.where.story, b->from.where.story},
                          {a->from.rank, b->from.rank}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static uint64_t story_of(const exhibit *x)
{
    return x->quote->from.where.story;
}

static void share_votes(evidence *e)
{
    for (size_t first = 0, end = 0; first < e->count; first = end) {
        while (end < e->count && story_of(&e->items[end]) == story_of(&e->items[first]))
            end++;
        for (size_t i = first; i < end; i++)
            e->items[i].vote = 1.0f / (float)(end - first);
    }
}

status evidence_read(query *q, uint32_t term, const term_uses *uses, time_range within, size_t limit,
                     evidence *out, error *err)
{
    *out = (evidence){0};
    sampled_use *chosen = NEW(sampled_use, limit);
    size_t count = term_uses_choose(uses, period_of(q->period, within.first_s),
                                    period_of(q->period, within.last_s), chosen, limit);
    status st = count ? quotes_read(q->quotes, chosen, count, &out->quotes, err) : OK;
    free(chosen);
    if (st != OK || !count)
        return st;

    qsort(out->quotes.items, out->quotes.count, sizeof(quote), by_source_and_story);
    out->items = NEW(exhibit, out->quotes.count);
    for (quote *from = out->quotes.items; from < out->quotes.items + out->quotes.count; from++) {
        if (from->time_s != TIME_NONE && (from->time_s < within.first_s || from->time_s > within.last_s))
            continue;
        read_quote(q, from);
        out->items[out->count++] = (exhibit){from, .context = context_of(q->lex, term, &q->reading)};
    }
    share_votes(out);
    return OK;
}

void evidence_tag(evidence *e, const senses *s)
{
    for (size_t i = 0; i < e->count; i++)
        e->items[i].tag = senses_tag(s, &e->items[i].context);
}

void evidence_free(evidence *e)
{
    quote_list_free(&e->quotes);
    free(e->items);
    *e = (evidence){0};
}

tally tally_of(const exhibit *items, size_t count)
{
    tally t = {.sampled = count};
    size_t last_source[SENSES_MAX] = {0};
    for (size_t i = 0; i < count; i++) {
        const exhibit *x = &items[i];
        bool named = x->quote->source.size > 0;
        t.stories += i == 0 || story_of(x) != story_of(x - 1);
        t.sources += named && (i == 0 || !span_equal(x->quote->source, x[-1].quote->source));
        t.weight += exhibit_weight(x);
        if (x->tag.index == SENSE_NONE)
            continue;
        t.clear_weight += exhibit_weight(x);
        t.clear_squares += exhibit_weight(x) * x->quote->from.weight;
        t.sense_weights[x->tag.index] += exhibit_weight(x);
        if (named && last_source[x->tag.index] != t.sources) {
            last_source[x->tag.index] = t.sources;
            t.sense_sources[x->tag.index]++;
        }
    }
    return t;
}

void tally_merge(tally *sum, const tally *t)
{
    sum->sampled += t->sampled;
    sum->stories += t->stories;
    sum->sources = MAX(sum->sources, t->sources);
    sum->weight += t->weight;
    sum->clear_weight += t->clear_weight;
    sum->clear_squares += t->clear_squares;
}

/* Kish's effective sample size. */
double tally_stories(const tally *t)
{
    return t->clear_weight > 0 ? t->clear_weight * t->clear_weight / t->clear_squares : 0;
}

bool tally_is_thin(const tally *t)
{
    return round(tally_stories(t)) < STORIES_ENOUGH;
}

/* Wilson's score interval, with each story as one observation. */
estimate tally_estimate(const tally *t, size_t index)
{
    double n = tally_stories(t), z2 = NORMAL_95 * NORMAL_95;
    if (n == 0)
        return (estimate){NAN, 0, 1};
    double share = t->sense_weights[index] / t->clear_weight, centre = (share * n + z2 / 2) / (n + z2);
    double reach = NORMAL_95 * sqrt(share * (1 - share) * n + z2 / 4) / (n + z2);
    return (estimate){share, CLAMP(centre - reach, 0, share), CLAMP(centre + reach, share, 1)};
}

void tally_add_share(const tally *t, size_t index, json_object *record)
{
    estimate e = tally_estimate(t, index);
    record_set_number(record, "share", e.share);
    record_set_number(record, "low", e.low);
    record_set_number(record, "high", e.high);
}

void tally_add_evidence(const tally *t, json_object *record)
{
    record_set_integer(record, "sampled", (int64_t)t->sampled);
    record_set_number(record, "unclear", t->stories ? 1 - t->clear_weight / t->weight : NAN);
    record_set_text(record, "evidence",
                    span_of(t->stories == 0    ? "none"
                            : tally_is_thin(t) ? "thin"
                                               : "enough"));
}

void exhibit_describe(query *q, uint32_t term, const exhibit *x, json_object *record)
{
    const quote *from = x->quote;
    read_quote(q, from);
    mention typed = mention_find(&q->reading, from->text, lexicon_spelling(q->lex, term));
    record_set_text(record, "text", from->text);
    record_set_integer(record, "start", typed.start);
    record_set_integer(record, "end", typed.end);
    record_set_time(record, "time", from->time_s);
    record_set_text(record, "source", from->source);
    record_set_text(record, "url", from->url);
    record_set_text(record, "title", from->title);
    json_object *also = record_add_list(record, "also");
    for (span rest = from->outlets; rest.size;)
        json_object_array_add(also, record_new_text(span_split(&rest, '\n')));
}

void evidence_add_examples(query *q, uint32_t term, const evidence *e, const senses *s, size_t index,
                           size_t limit, json_object *record)
{
    context *contexts = NEW(context, e->count);
    uint32_t *places = NEW(uint32_t, e->count), *chosen = NEW(uint32_t, limit);
    size_t count = 0;
    for (uint32_t i = 0; limit && i < e->count; i++) {
        const exhibit *x = &e->items[i];
        if (x->tag.index != (int)index)
            continue;
        /* A story puts up only its surest sentence, unless it is so long as to have given many. */
        const exhibit *rival = count ? &e->items[places[count - 1]] : NULL;
        if (!rival || story_of(rival) != story_of(x) || x->vote < 1.0f / STORIES_ENOUGH)
            count++;
        else if (rival->tag.confidence >= x->tag.confidence)
            continue;
        places[count - 1] = i;
        contexts[count - 1] = x->context;
    }
    json_object *list = record_add_list(record, "examples");
    count = count ? senses_examples(s, index, contexts, count, chosen, limit) : 0;
    for (size_t i = 0; i < count; i++)
        exhibit_describe(q, term, &e->items[places[chosen[i]]], record_append(list));
    free(chosen);
    free(places);
    free(contexts);
}
