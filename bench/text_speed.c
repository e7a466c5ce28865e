/* CPU time of reading, tokenising and removing repeats, on one thread.
 *
 *   text_speed FILE            reads the file three times, adding a stage each time
 *   text_speed FILE reference  also tokenises by ICU alone, and counts the documents that differ
 *   text_speed FILE verdicts   prints each document's story and furniture as JSON, for bench/repeats.py */
#include "base/budget.h"
#include "base/record.h"
#include "input/formats/input.h"
#include "input/text/repeats.h"
#include "input/text/tokenizer.h"

#include <stdio.h>
#include <time.h>

/* A stage that is NULL is left out. */
typedef struct {
    tokenizer *fast, *reference;
    repeats *seen;
    bool print_verdicts;
    tokenized_text words, reference_words;
    size_t documents, bytes, differing;
} run;

static bool same_cuts(const tokenized_text *a, const tokenized_text *b)
{
    bool same = a->token_count == b->token_count && a->sentence_count == b->sentence_count;
    for (uint32_t i = 0; same && i < a->token_count; i++)
        same = a->tokens[i].hash == b->tokens[i].hash && a->tokens[i].flags == b->tokens[i].flags;
    for (uint32_t i = 0; same && i < a->sentence_count; i++)
        same = a->sentences[i].first_token == b->sentences[i].first_token;
    return same;
}

static void print_verdict(const document *doc, const tokenized_text *words, repeat_verdict verdict)
{
    json_object *line = json_object_new_object(), *furniture = record_add_list(line, "furniture");
    for (const sentence *s = words->sentences; s < words->sentences + words->sentence_count; s++) {
        const char *typed = (s->flags & SENTENCE_TITLE ? doc->title : doc->text).data + s->typed_at;
        if (s->flags & SENTENCE_FURNITURE)
            json_object_array_add(furniture, record_new_text((span){typed, s->typed_size}));
    }
    record_set_integer(line, "story", (int64_t)verdict.story);
    puts(json_object_to_json_string(line));
    json_object_put(line);
}

static status take(void *context, const document *doc, error *err)
{
    (void)err;
    run *r = context;
    if (r->fast)
        tokenizer_read(r->fast, doc->title, doc->text, &r->words);
    if (r->reference) {
        tokenizer_read(r->reference, doc->title, doc->text, &r->reference_words);
        r->differing += !same_cuts(&r->words, &r->reference_words);
    }
    if (r->seen) {
        repeat_verdict verdict = repeats_admit(r->seen, doc, &r->words, r->documents);
        if (r->print_verdicts)
            print_verdict(doc, &r->words, verdict);
    }
    r->documents++;
    r->bytes += doc->title.size + doc->text.size;
    return OK;
}

static void refuse(void *context, const error *why)
{
    (void)context;
    fprintf(stderr, "%s\n", why->message);
}

static void report(const char *name, const run *r, double cpu_s)
{
    double megabytes = (double)r->bytes / 1e6;
    printf("%-14s %6.2f CPU s, %4.0f MB/s over %.1f MB of text\n", name, cpu_s, megabytes / cpu_s, megabytes);
    if (r->reference)
        printf("%zu of %zu documents differ\n", r->differing, r->documents);
    if (r->seen) {
        repeats_counts counts = repeats_count(r->seen);
        printf("%zu documents: %zu copies, %zu templates, %zu tokens of furniture\n", r->documents,
               (size_t)counts.copies, (size_t)counts.templates, (size_t)counts.furniture_tokens);
    }
}

/* Frees the stages. */
static bool measure(const char *name, const char *path, run r)
{
    error err;
    input_handler handler = {.take = take, .refuse = refuse, .context = &r};
    clock_t start = clock();
    status st = input_read(&path, 1, &(input_config){0}, &handler, &err);
    if (st != OK)
        refuse(NULL, &err);
    else if (!r.print_verdicts)
        report(name, &r, (double)(clock() - start) / CLOCKS_PER_SEC);
    repeats_free(r.seen);
    tokenizer_free(r.fast);
    tokenizer_free(r.reference);
    tokenized_text_free(&r.words);
    tokenized_text_free(&r.reference_words);
    return st == OK && r.differing == 0;
}

static run all_stages(bool print_verdicts)
{
    return (run){.fast = tokenizer_new(),
                 .seen = repeats_new(budget_bytes(1024 * MIB, SHARE_REPEATS)),
                 .print_verdicts = print_verdicts};
}

int main(int argc, char **argv)
{
    const char *path = argv[1];
    if (argc == 2)
        return !(measure("reading", path, (run){0}) &&
                 measure("and tokenising", path, (run){.fast = tokenizer_new()}) &&
                 measure("and repeats", path, all_stages(false)));
    if (argc == 3 && strcmp(argv[2], "reference") == 0)
        return !measure("both paths", path,
                        (run){.fast = tokenizer_new(), .reference = tokenizer_new_reference()});
    if (argc == 3 && strcmp(argv[2], "verdicts") == 0)
        return !measure("verdicts", path, all_stages(true));
    fputs("usage: text_speed FILE [reference | verdicts]\n", stderr);
    return 2;
}
