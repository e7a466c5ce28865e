#include "base/record.h"
#include "base/scan.h"
#include "cli/document_queue.h"
#include "cli/options/input_options.h"
#include "cli/output/terminal.h"
#include "input/text/tokenizer.h"

typedef struct {
    bool as_json;
    tokenizer *tokenizer; /* With --tokens. */
    tokenized_text reading;
    size_t documents;
    document_queue waiting; /* With --sorted. */
} printer;

/* Unlike the time, these are never null, so that scripts can join them. */
static void set_string(json_object *object, const char *name, span value)
{
    json_object_object_add(object, name,
                           json_object_new_string_len(value.size ? value.data : "", (int)value.size));
}

static void print_as_json(const printer *p, const document *doc)
{
    json_object *object = json_object_new_object();
    set_string(object, "id", doc->id);
    record_set_time(object, "time", doc->time_s);
    set_string(object, "source", doc->source);
    set_string(object, "url", doc->url);
    set_string(object, "title", doc->title);
    set_string(object, "text", doc->text);
    if (p->tokenizer) {
        json_object *tokens = record_add_list(object, "tokens");
        for (uint32_t i = 0; i < p->reading.token_count; i++)
            json_object_array_add(tokens,
                                  record_new_text(token_spelling(&p->reading, &p->reading.tokens[i])));
    }
    print_json(object);
    json_object_put(object);
}

static void print_field(const char *label, span value)
{
    for (; value.size; label = "") {
        printf("%-8s", label);
        print_text(stdout, span_split(&value, '\n'));
        putchar('\n');
    }
}

static void print_sentences(const tokenized_text *r)
{
    for (uint32_t s = 0; s < r->sentence_count; s++) {
        printf("%-7s", s ? "" : "tokens");
        for (uint32_t i = 0; i < r->sentences[s].token_count; i++) {
            putchar(' ');
            print_text(stdout, token_spelling(r, &r->tokens[r->sentences[s].first_token + i]));
        }
        putchar('\n');
    }
}

static void print_for_people(const printer *p, const document *doc)
{
    if (p->documents)
        putchar('\n');
    time_text time = time_format(doc->time_s);
    print_field("title", doc->title);
    print_field("time", span_of(doc->time_s == TIME_NONE ? "undated" : time.text));
    print_field("source", doc->source);
    print_field("url", doc->url);
    print_field("id", doc->id);
    print_field("text", doc->text);
    print_sentences(&p->reading);
}

static status print_document(void *context, const document *doc, error *err)
{
    printer *p = context;
    if (p->tokenizer)
        tokenizer_read(p->tokenizer, doc->title, doc->text, &p->reading);
    (p->as_json ? print_as_json : print_for_people)(p, doc);
    p->documents++;
    return ferror(stdout) ? fail_errno(err, "cannot write the output") : OK;
}

static status hold_document(void *context, const document *doc, error *err)
{
    return document_queue_add(&((printer *)context)->waiting, doc, err);
}

static status flush_output(void *context, error *err)
{
    printer *p = context;
    TRY(document_queue_drain(&p->waiting, print_document, p, err));
    return fflush(stdout) == 0 ? OK : fail_errno(err, "cannot write the output");
}

static status run(const args *a, error *err)
{
    input_config config;
    TRY(input_options_read(a, &config, err));
    printer p = {args_flag(a, "json"), .tokenizer = args_flag(a, "tokens") ? tokenizer_new() : NULL};
    input_account account = {0};
    input_handler handler = {.take = args_flag(a, "sorted") ? hold_document : print_document,
                             .refuse = print_input_notice,
                             .idle = flush_output,
                             .notice = print_input_notice,
                             .context = &p,
                             .account = &account};
    status st = input_read(args_operands(a), args_operand_count(a), &config, &handler, err);
    if (st == OK)
        st = flush_output(&p, err);
    document_queue_free(&p.waiting);
    tokenizer_free(p.tokenizer);
    tokenized_text_free(&p.reading);
    TRY(st);
    print_account(stderr, &account);
    return account.refused
               ? fail(err, ERR_INVALID, "%zu read, %zu refused", p.documents, (size_t)account.refused)
               : OK;
}

static const option options[] = {{"tokens", OPTION_FLAG, .help = "also print the words as they are counted"},
                                 {"sorted", OPTION_FLAG, .help = "print in time order instead of the files'"},
                                 {0}};

const verb verb_parse = {
    .name = "parse",
    .group = GROUP_INPUT,
    .operands = "FILE...",
    .operands_min = 1,
    .operands_max = SIZE_MAX,
    .summary = "Print documents as the engine reads them",
    .details =
        "A FILE may be a folder, or - for stdin. It may hold JSON, a table, text, DOCX, a page, a feed, "
        "XML,\n"
        "WARC, or an export of Nexis, Factiva or ProQuest, compressed or not. Nothing is learned or stored.",
    .example = "sensewire parse --tokens archive.csv",
    .options = {options, options_input, options_json},
    .run = run,
};
