/* Reads uses.db: a term's counts and sampled uses by period, and the sentences behind them. Works while an
 * engine writes. One thread at a time. */
#pragma once

#include "base/span.h"
#include "model/sampler.h"

typedef struct quotes quotes;

/* ERR_NOT_FOUND if no text was learned in the folder. On failure *out is NULL. */
status quotes_open(const char *dir, quotes **out, error *err);
void quotes_close(quotes *q); /* NULL is fine. */

typedef struct {
    use where;
    uint32_t rank;
    int32_t period;
    float weight; /* Set by term_uses_choose. */
} sampled_use;

typedef struct {
    int32_t period;
    uint64_t uses, stories;
    uint32_t sources;          /* The most in any one round, so a lower bound where a period has several. */
    const sampled_use *sample; /* Lowest rank first. */
    size_t sample_count;
} period_uses;

typedef struct {
    period_uses *periods; /* Oldest first, after PERIOD_NONE. Only those with uses. */
    sampled_use *sample;  /* The periods' samples, one after another. */
    size_t period_count, sample_count;
} term_uses;

/* Free the result in either case. */
status quotes_find(quotes *q, uint64_t term_hash, term_uses *out, error *err);
void term_uses_free(term_uses *t);

/* Chooses the `limit` uses of lowest rank in the periods from first to last, and returns how
 * many there were. With their weights they are a fair sample of that time: a weight is 1, or more in a busy
 * period that kept fewer stories than its due. */
size_t term_uses_choose(const term_uses *t, int32_t first, int32_t last, sampled_use *out, size_t limit);

typedef struct {
    sampled_use from;
    int64_t time_s; /* Or TIME_NONE. */
    span text;      /* The sentence, as typed. */
    span title, source, url;
    span outlets; /* The others that carried the story, each ended by a newline. */
    char *storage;
} quote;

typedef struct {
    quote *items;
    size_t count;
} quote_list;

/* Reads the sentences in the order given, leaving out any that were thinned meanwhile. Free the result in
 * either case. */
status quotes_read(quotes *q, const sampled_use *wanted, size_t count, quote_list *out, error *err);
void quote_list_free(quote_list *list);
