#include "base/memory.h"
#include "base/pool.h"
#include "base/record.h"
#include "cli/ask.h"
#include "cli/options/engine_options.h"
#include "cli/output/terminal.h"
#include "keep/store/snapshot.h"
#include "serve/export/csv.h"
#include "serve/export/vector_writer.h"
#include "serve/query/query.h"

#include <unistd.h>

typedef enum {
    WORD2VEC,
    WORD2VEC_BINARY,
    NPY,
    WORDS,
    ATOMS_NPY,
    ATOMS_CSV,
    ATOMS_JSONL,
    SENSES_CSV,
    SENSES_JSONL,
    SENSES_WORD2VEC,
    SENSES_NPY
} export_format;
enum { BATCH_WORDS = 128 };

static const option options[] = {
    {"format", OPTION_CHOICE,
     "word2vec|word2vec-binary|npy|words|atoms-npy|atoms-csv|atoms-jsonl|senses-csv|senses-jsonl|"
     "senses-word2vec|senses-npy",
     "word2vec", .help = "what to write"},
    {"limit", OPTION_INTEGER, "N", NULL, "only the N most frequent words", .min = 1, .max = UINT32_MAX},
    {0}};

static status export_atoms(query *q, sink *out, bool as_csv, error *err)
{
    static const char *const columns[] = {"id",   "row",   "meta",          "succeeds", "terms",
                                          "junk", "words", "probabilities", NULL};
    json_object *answer;
    TRY(query_run(q, "atoms", NULL, &answer, err));
    if (as_csv)
        csv_write_head(out, columns);
    for (size_t i = 0; i < record_count(answer, "atoms"); i++)
        if (as_csv)
            csv_write_row(out, columns, record_item(answer, "atoms", i));
        else
            print_json(record_item(answer, "atoms", i));
    json_object_put(answer);
    return OK;
}

static const char *const sense_columns[] = {"word",  "id",   "atom",   "label",    "name", "weight",
                                            "share", "low",  "high",   "evidence", "born", "words",
                                            "text",  "time", "source", "url",      NULL};

/* A row is a sense, with the fields that it lacks taken from its word and its best example. */
static void write_sense_row(sink *out, json_object *answer, json_object *sense)
{
    json_object *const parts[] = {answer, record_item(sense, "examples", 0)};
    for (const char *const *column = sense_columns; *column; column++)
        for (size_t i = 0; i < COUNT_OF(parts) && !json_object_object_get(sense, *column); i++)
            json_object_object_add(sense, *column,
                                   json_object_get(json_object_object_get(parts[i], *column)));
    csv_write_row(out, sense_columns, sense);
}

/* Words are answered side by side, and written in order. */
typedef struct {
    const term_list *rows;
    export_format format;
    named_vectors vectors; /* Their files begin with a count, so they are written at the end. */
    query **queries;       /* One for each thread. */
    uint32_t first_row;
    json_object *answers[BATCH_WORDS];
    error faults[BATCH_WORDS];
} batch;

static void answer_word(void *context, size_t index, unsigned thread)
{
    batch *b = context;
    json_object *params = json_object_new_object();
    record_set_text(params, "word", lexicon_spelling(b->rows->lex, b->rows->terms[b->first_row + index].id));
    record_set_integer(params, "examples", b->format == SENSES_JSONL ? 3 : b->format == SENSES_CSV);
    record_set_flag(params, "vectors", b->format >= SENSES_WORD2VEC);
    error *fault = &b->faults[index];
    fault->code = query_run(b->queries[thread], "senses", params, &b->answers[index], fault);
    json_object_put(params);
}

static void keep_vector(named_vectors *vectors, json_object *sense)
{
    float vector[DIMENSIONS_MAX];
    for (uint32_t i = 0; i < vectors->dimensions; i++)
        vector[i] = (float)json_object_get_double(record_item(sense, "vector", i));
    named_vectors_add(vectors, record_text(sense, "id"), vector);
}

static status write_batch(batch *b, size_t count, sink *out, error *err)
{
    status st = OK;
    for (size_t n = 0; n < count; n++) {
        json_object *answer = b->answers[n];
        const error *fault = &b->faults[n];
        /* A running engine may have dropped a word meanwhile. */
        if (st == OK && fault->code != OK && fault->code != ERR_NOT_FOUND)
            st = fail(err, fault->code, "%s", fault->message);
        if (fault->code == OK && b->format == SENSES_JSONL)
            print_json(answer);
        for (size_t i = 0; i < record_count(answer, "senses"); i++)
            if (b->format == SENSES_CSV)
                write_sense_row(out, answer, record_item(answer, "senses", i));
            else if (b->format >= SENSES_WORD2VEC)
                keep_vector(&b->vectors, record_item(answer, "senses", i));
        json_object_put(answer);
    }
    return st;
}

static status export_senses(const args *a, sink *out, const term_list *rows, export_format format, error *err)
{
    pool *threads = pool_new(workers_of(a));
    batch b = {
        rows, format, {.dimensions = rows->lex->dimensions}, .queries = NEW(query *, pool_size(threads))};
    for (unsigned i = 0; i < pool_size(threads); i++)
        b.queries[i] = query_open(args_text(a, "dir"));
    if (format == SENSES_CSV)
        csv_write_head(out, sense_columns);

    bool watched = isatty(STDERR_FILENO) && !isatty(STDOUT_FILENO);
    status st = OK;
    for (; st == OK && b.first_row < rows->count && !ferror(stdout); b.first_row += BATCH_WORDS) {
        if (watched)
            fprintf(stderr, "\r%u of %u words", b.first_row, rows->count);
        size_t count = MIN(rows->count - b.first_row, BATCH_WORDS);
        pool_run(threads, count, answer_word, &b);
        st = write_batch(&b, count, out, err);
    }
    if (watched)
        fputs("\r\033[K", stderr);
    if (st == OK && format >= SENSES_WORD2VEC)
        named_vectors_write(out, &b.vectors, format == SENSES_NPY ? write_vectors_npy : write_word2vec_text);
    named_vectors_free(&b.vectors);

    for (unsigned i = 0; i < pool_size(threads); i++)
        query_close(b.queries[i]);
    free(b.queries);
    pool_free(threads);
    return st;
}

static status export(const args *a, query *q, export_format format, const term_list *rows, error *err)
{
    static void (*const writers[])(sink *, const term_list *) = {write_word2vec_text, write_word2vec_binary,
                                                                 write_vectors_npy, write_spellings};
    sink out = sink_to_stdout();
    if (format >= SENSES_CSV)
        return export_senses(a, &out, rows, format, err);
    if (format >= ATOMS_CSV)
        return export_atoms(q, &out, format == ATOMS_CSV, err);
    if (format == ATOMS_NPY)
        write_atoms_npy(&out, rows->lex);
    else
        writers[format](&out, rows);
    return OK;
}

static status run(const args *a, error *err)
{
    export_format format = (export_format)args_choice(a, "format");
    if ((format == WORD2VEC_BINARY || format == NPY || format == ATOMS_NPY || format == SENSES_NPY) &&
        isatty(STDOUT_FILENO))
        return fail(err, ERR_USAGE, "this format is binary; send it to a file with > FILE");
    if (format >= ATOMS_NPY && format <= ATOMS_JSONL && args_given(a, "limit"))
        return fail(err, ERR_USAGE, "--limit counts words, so it does not go with a format for atoms");
    snapshot *model;
    TRY(snapshot_open(args_text(a, "dir"), &model, err));
    uint32_t limit = args_given(a, "limit") ? (uint32_t)args_integer(a, "limit") : UINT32_MAX;
    term_list rows = terms_by_frequency(snapshot_lexicon(model), limit);
    query *q = query_open(args_text(a, "dir"));
    status st = rows.count ? export(a, q, format, &rows, err) : query_check(q, err);
    query_close(q);
    free(rows.terms);
    snapshot_close(model);
    return st;
}

const verb verb_export = {
    .name = "export",
    .group = GROUP_SENSES,
    .operands = "",
    .summary = "Write vectors, atoms or senses to stdout, for other programs",
    .details = "Words come most frequent first. The format `words` labels the rows of `npy`,\n"
               "and `senses-csv` those of `senses-npy`.",
    .example = "sensewire export --format word2vec > vectors.txt",
    .options = {options, options_workers, options_dir},
    .run = run,
};
