/* Writes the features of every candidate of every week, for bench/drift/fit.py. It learns no model, and its
 * sketches are so large that their counts stand in for the archive's.
 *
 *   candidate_features CORPUS TABLE NAMES
 *
 * TABLE gets rows of 32-bit floats. NAMES gets a line that names the columns, then a date and a term a row.
 */
#include "program.h"

#include "base/budget.h"
#include "input/formats/input.h"
#include "input/text/repeats.h"
#include "input/text/tokenizer.h"
#include "meaning/drift/day.h"
#include "meaning/drift/features.h"

#define DETECTOR_BYTES (1400 * MIB)

typedef struct {
    FILE *table, *names;
    tokenizer *tokenizer;
    repeats *seen;
    tokenized_text words;
    vocabulary no_terms;
    round_buffer week;
    bursts bursts;
    uint64_t stories;
    double detector_s;
} run;

static bool any_story(const void *context, const chunk_story *story)
{
    (void)context;
    (void)story;
    return true;
}

static void write_row(run *r, const candidate *c)
{
    features f = features_of(&r->bursts, c);
    buffer term = {0};
    candidate_spell(c, &r->bursts.text, &term);
    fprintf(r->names, "%s\t%s\n", time_format_date(day_start(r->bursts.today)).text, term.data);
    fwrite(f.values, sizeof f.values, 1, r->table);
    buffer_free(&term);
}

static void close_week(run *r, int64_t time_s)
{
    double start_s = cpu_clock_s();
    chunk *text = &r->week.text;
    memset(RESIZE(text->words, text->token_count + 1), 0xff, text->token_count * sizeof *text->words);
    round_view round = {.text = text, .lexicon = &(lexicon){.time_s = time_s}, .buffered = &r->week};
    candidates all = candidates_new(DETECTOR_BYTES);
    bursts_take(&r->bursts, &round, any_story, NULL, &all);
    candidates_locate(&all, &r->bursts.text);
    for (size_t k = 0; k < all.count; k++) {
        const candidate *c = &all.items[k];
        if (candidate_is_spread(c))
            write_row(r, c);
    }
    candidates_free(&all);
    bursts_fit(&r->bursts);
    round_buffer_free(&r->week);
    r->week = round_buffer_new();
    r->detector_s += cpu_clock_s() - start_s;
}

static status take(void *context, const document *doc, error *err)
{
    run *r = context;
    if (doc->time_s == TIME_NONE)
        return fail(err, ERR_INVALID, "a document has no date");
    tokenizer_read(r->tokenizer, doc->title, doc->text, &r->words);
    if (repeats_admit(r->seen, doc, &r->words, r->stories + 1).kind == REPEAT_COPY)
        return OK;
    if (r->stories++ == 0)
        r->bursts = bursts_new(DETECTOR_BYTES, day_of(doc->time_s));
    chunk_story story = {.number = r->stories, .time_s = doc->time_s, .source = hash_bytes(doc->source)};
    round_buffer_add(&r->week, &r->no_terms, story, &r->words);
    if (period_of(PERIOD_WEEK, doc->time_s) > period_of(PERIOD_WEEK, day_start(r->bursts.today)))
        close_week(r, doc->time_s);
    return OK;
}

static void refuse(void *path, const error *why)
{
    (void)path;
    give_up("corpus", why->message);
}

#define FEATURE_NAME(name) " " #name

int main(int argc, char **argv)
{
    if (argc != 4)
        give_up("usage", "candidate_features CORPUS TABLE NAMES");
    run r = {.table = fopen(argv[2], "wb"),
             .names = fopen(argv[3], "w"),
             .tokenizer = tokenizer_new(),
             .seen = repeats_new(budget_bytes(1024 * MIB, SHARE_REPEATS)),
             .no_terms = vocabulary_new(),
             .week = round_buffer_new()};
    if (!r.table || !r.names)
        give_up("output", "cannot open it");
    fputs(EACH_FEATURE(FEATURE_NAME) "\n", r.names);
    error err;
    input_handler handler = {.take = take, .refuse = refuse, .context = &r};
    if (input_read((const char **)&argv[1], 1, &(input_config){0}, &handler, &err) != OK)
        give_up(argv[1], err.message);
    if (fclose(r.table) != 0 || fclose(r.names) != 0)
        give_up("output", "cannot write it");
    printf("%.1f CPU s in the detector\n", r.detector_s);
    return 0;
}
