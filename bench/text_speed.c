/* CPU time of reading, tokenising and removing repeats, on one thread.
 *
 *   text_speed FILE            prints the rates and the counters
 *   text_speed FILE verdicts   prints each document's verdict and furniture as JSON, for bench/repeats.py
 *   text_speed FILE reference  also tokenises by ICU alone, and counts the documents that differ */
#include "base/budget.h"
#include "formats/input.h"
#include "text/repeats.h"
#include "text/tokenizer.h"

#include <json.h>
#include <stdio.h>
#include <time.h>

typedef struct {
    tokenizer *fast, *reference;
    repeats *seen;
    reading words, reference_words;
    bool print_verdicts;
    size_t documents, bytes, tokens, differing;
    double tokenise_s, reference_s, repeats_s;
} run;

static double cpu_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static bool same_cuts(const reading *a, const reading *b)
{
    bool same = a->token_count == b->token_count && a->sentence_count == b->sentence_count;
    for (uint32_t i = 0; same && i < a->token_count; i++)
        same = a->tokens[i].hash == b->tokens[i].hash && a->tokens[i].flags == b->tokens[i].flags;
    for (uint32_t i = 0; same && i < a->sentence_count; i++)
        same = a->sentences[i].first_token == b->sentences[i].first_token;
    return same;
}

static void print_verdict(const document *doc, const reading *words, repeat_verdict verdict)
{
    json_object *line = json_object_new_object(), *furniture = json_object_new_array();
    for (const sentence *s = words->sentences; s < words->sentences + words->sentence_count; s++) {
        const char *typed = (s->flags & SENTENCE_TITLE ? doc->title : doc->text).data + s->typed_at;
        if (s->flags & SENTENCE_FURNITURE)
            json_object_array_add(furniture, json_object_new_string_len(typed, (int)s->typed_size));
    }
    json_object_object_add(line, "id", json_object_new_string_len(doc->id.data, (int)doc->id.size));
    json_object_object_add(line, "story", json_object_new_uint64(verdict.story));
    json_object_object_add(line, "furniture", furniture);
    puts(json_object_to_json_string(line));
    json_object_put(line);
}

static status take(void *context, const document *doc, error *err)
{
    (void)err;
    run *r = context;
    if (r->reference) {
        double before = cpu_s();
        tokenizer_read(r->reference, doc->title, doc->text, &r->reference_words);
        r->reference_s += cpu_s() - before;
    }
    double start = cpu_s();
    tokenizer_read(r->fast, doc->title, doc->text, &r->words);
    r->differing += r->reference && !same_cuts(&r->words, &r->reference_words);
    double middle = cpu_s();
    repeat_verdict verdict = repeats_admit(r->seen, doc, &r->words, r->documents++);
    r->repeats_s += cpu_s() - middle;
    r->tokenise_s += middle - start;
    r->bytes += doc->title.size + doc->text.size;
    r->tokens += r->words.token_count;
    if (r->print_verdicts)
        print_verdict(doc, &r->words, verdict);
    return OK;
}

static void refuse(void *context, const error *why)
{
    (void)context;
    fprintf(stderr, "%s\n", why->message);
}

static void report(const run *r)
{
    double megabytes = (double)r->bytes / 1e6, all_s = cpu_s() - r->reference_s;
    repeats_counts counts = repeats_count(r->seen);
    printf("%zu documents, %.1f MB of text, %zu tokens\n", r->documents, megabytes, r->tokens);
    printf("tokenising %.2f s, repeats %.2f s, with reading %.2f s: %.0f MB/s\n", r->tokenise_s, r->repeats_s,
           all_s, megabytes / all_s);
    printf("%zu copies, %zu templates, %zu sentences and %zu tokens of furniture\n", (size_t)counts.copies,
           (size_t)counts.templates, (size_t)counts.furniture_sentences, (size_t)counts.furniture_tokens);
    if (r->reference)
        printf("tokenising by ICU alone %.2f s; %zu documents differ\n", r->reference_s, r->differing);
}

int main(int argc, char **argv)
{
    const char *mode = argc == 3 ? argv[2] : "", *path = argv[1];
    run r = {.print_verdicts = strcmp(mode, "verdicts") == 0};
    bool compare = strcmp(mode, "reference") == 0;
    if (argc != 2 && !r.print_verdicts && !compare) {
        fputs("usage: text_speed FILE [verdicts | reference]\n", stderr);
        return 2;
    }
    r.fast = tokenizer_new();
    r.reference = compare ? tokenizer_new_reference() : NULL;
    r.seen = repeats_new(budget_bytes(1024 * MIB, SHARE_REPEATS));
    error err;
    input_handler handler = {.take = take, .refuse = refuse, .context = &r};
    status st = input_read(&path, 1, &(input_config){.keep_order = true}, &handler, &err);
    if (st != OK)
        refuse(NULL, &err);
    else if (!r.print_verdicts)
        report(&r);
    repeats_free(r.seen);
    tokenizer_free(r.fast);
    tokenizer_free(r.reference);
    reading_free(&r.words);
    reading_free(&r.reference_words);
    return st != OK || r.differing;
}
