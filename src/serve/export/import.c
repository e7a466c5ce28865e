#include "serve/export/import.h"

#include "base/budget.h"
#include "input/formats/streams/file_stream.h"
#include "input/formats/streams/unpack.h"
#include "input/text/tokenizer.h"
#include "keep/store/snapshot.h"
#include "learn/model/imported_model.h"
#include "serve/export/vector_reader.h"

#include <ctype.h>
#include <fcntl.h>
#include <unistd.h>

enum { TERM_OVERHEAD_BYTES = 200, PACKING_HEAD_BYTES = 512, LAYERS_MAX = 2 };

typedef struct {
    const import_config *config;
    import_report *report;
    tokenizer *tokenizer;
    buffer spelling;
    imported_model *model;
    int64_t allowance_bytes;
    unsigned layers;
} importer;

/* Such as </s>, <unk>, ##ing and 's, which would otherwise take the place of a real word. */
static bool is_markup(span word)
{
    return !word.size || ispunct((unsigned char)word.data[0]);
}

static status take_vector(void *context, span word, const float *vector, uint32_t dimensions, error *err)
{
    (void)err;
    importer *im = context;
    import_report *report = im->report;
    size_t room = budget_bytes(im->config->engine.settings.memory_bytes, SHARE_MODEL) /
                  (2 * dimensions * sizeof(half) + TERM_OVERHEAD_BYTES);
    if ((report->cut = report->terms >= MIN(im->config->terms_max, room)))
        return ERR_STOPPED;
    if (!im->model)
        im->model = imported_model_new(dimensions);
    bool taken = !is_markup(word) && vector_dot(vector, vector, dimensions) > 0 &&
                 tokenizer_normalise(im->tokenizer, word, &im->spelling) &&
                 imported_model_add(im->model, buffer_span(&im->spelling), vector);
    report->dimensions = dimensions;
    report->terms += taken;
    report->left_out += !taken;
    return OK;
}

/* ERR_STOPPED means that all that is wanted has been read. */
static status read_layer(void *context, stream *bytes, const char *name, error *err)
{
    importer *im = context;
    packing kind =
        im->layers++ < LAYERS_MAX ? packing_of(stream_need(bytes, PACKING_HEAD_BYTES)) : PACKING_NONE;
    status st = kind == PACKING_NONE ? vectors_read(bytes, take_vector, im, err)
                                     : unpack(bytes, kind, &im->allowance_bytes, read_layer, im, err);
    if (st != ERR_STOPPED && bytes->failure.code != OK)
        st = stream_status(bytes, err);
    if (st != OK && name)
        error_place(err, "%s", name);
    return st == OK && name ? ERR_STOPPED : st;
}

static status allow_more(void *context, size_t size, error *err)
{
    (void)err;
    ((importer *)context)->allowance_bytes += (int64_t)size * UNPACKED_RATIO_MAX;
    return OK;
}

static status read_file(importer *im, error *err)
{
    const char *path = im->config->path;
    int descriptor = STDIN_FILENO;
    if (strcmp(path, "-") != 0 && (descriptor = open(path, O_RDONLY | O_CLOEXEC)) < 0)
        return fail_errno(err, "%s", path);
    error why = {0};
    file_stream bytes = file_stream_of(descriptor, (file_watcher){allow_more, NULL, im});
    status st = read_layer(im, &bytes.stream, NULL, &why);
    stream_close(&bytes.stream);
    if (descriptor != STDIN_FILENO)
        close(descriptor);
    if (st != OK && st != ERR_STOPPED)
        return fail(err, st, "%s: %s", path, why.message);
    if (im->report->terms < IMPORT_TERMS_MIN)
        return fail(err, ERR_INVALID, "%s has vectors for %u words; finding atoms takes at least %d", path,
                    im->report->terms, IMPORT_TERMS_MIN);
    return OK;
}

static status publish(importer *im, error *err)
{
    const engine_config *config = &im->config->engine;
    pool *threads = pool_new(config->workers);
    const lexicon *lex = imported_model_learn(im->model, config->settings.seed, threads);
    pool_free(threads);
    im->report->atoms = lex->atom_count;
    return engine_import(config, lex, err);
}

status import_vectors(const import_config *config, import_report *report, error *err)
{
    *report = (import_report){0};
    /* Even other vectors are not replaced: the new atoms would reuse the ids of the old. */
    if (snapshot_current(config->engine.dir))
        return fail(err, ERR_DENIED,
                    "%s already holds a model; give the vectors a folder of their own with --dir",
                    config->engine.dir);
    importer im = {config, report, tokenizer_new(), .allowance_bytes = UNPACKED_BYTES_FREE};
    status st = read_file(&im, err);
    if (st == OK)
        st = publish(&im, err);
    imported_model_free(im.model);
    buffer_free(&im.spelling);
    tokenizer_free(im.tokenizer);
    return st;
}
