#include "base/memory.h"
#include "cli/args.h"
#include "export/vector_writer.h"
#include "store/snapshot.h"

#include <stdio.h>
#include <unistd.h>

typedef enum { WORD2VEC, WORD2VEC_BINARY, NPY, WORDS } export_format;

static const option options[] = {
    {"format", OPTION_CHOICE, "word2vec|word2vec-binary|npy|words", "word2vec", .help = "what to write"},
    {"limit", OPTION_INTEGER, "N", NULL, "only the N most frequent words", .min = 1, .max = UINT32_MAX},
    {0}};

static void write_to_stdout(void *context, const void *data, size_t size)
{
    (void)context;
    fwrite(data, 1, size, stdout);
}

static status run(const args *a, error *err)
{
    static void (*const writers[])(sink *, const term_list *) = {write_word2vec_text, write_word2vec_binary,
                                                                 write_vectors_npy, write_spellings};
    export_format format = (export_format)args_choice(a, "format");
    if ((format == WORD2VEC_BINARY || format == NPY) && isatty(STDOUT_FILENO))
        return fail(err, ERR_USAGE, "this format is binary; send it to a file with > FILE");
    snapshot *model;
    TRY(snapshot_open(args_text(a, "dir"), &model, err));
    uint32_t limit = args_given(a, "limit") ? (uint32_t)args_integer(a, "limit") : UINT32_MAX;
    term_list rows = terms_by_frequency(snapshot_lexicon(model), limit);
    writers[format](&(sink){write_to_stdout, NULL}, &rows);
    free(rows.terms);
    snapshot_close(model);
    return OK;
}

const verb verb_export = {"export",
                          GROUP_ASK,
                          "",
                          0,
                          0,
                          "write the model in a format that other programs load",
                          .example = "sensewire export --format word2vec > vectors.txt",
                          .options = {options, options_dir},
                          .run = run};
