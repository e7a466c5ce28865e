#include "input/formats/input.h"

#include "input/formats/account.h"
#include "input/formats/dispatch.h"
#include "input/formats/streams/file_list.h"
#include "input/formats/streams/file_stream.h"
#include "input/formats/streams/unpack.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const input_config *config;
    const input_handler *handler;
    input_account *account;
    file_dispatch file;
    input_progress progress;
    size_t file_count;
    bool has_pipe, in_pipe;
} reading_run;

static status take_document(void *context, const document *doc, error *err)
{
    reading_run *run = context;
    if (run->file.failure != OK) /* What a reader still holds after a stop may be only part of a document. */
        return fail(err, run->file.failure, "the reading was stopped");
    return run->handler->take(run->handler->context, doc, err);
}

static void refuse(void *context, const error *why)
{
    const reading_run *run = context;
    if (run->file.failure != OK)
        return;
    run->account->refused++;
    run->handler->refuse(run->handler->context, why);
}

static void notice(void *context, const error *what)
{
    const reading_run *run = context;
    if (run->handler->notice)
        run->handler->notice(run->handler->context, what);
}

static status advance(void *context, size_t size, error *err)
{
    reading_run *run = context;
    run->file.allowance_bytes += (int64_t)size * UNPACKED_RATIO_MAX;
    run->progress.done_bytes += size;
    if (run->file.failure == OK && run->handler->progress)
        run->file.failure = run->handler->progress(run->handler->context, &run->progress, err);
    return run->file.failure;
}

static status pass_on_all(reading_run *run, error *err)
{
    if (run->file.collector)
        TRY(collector_settle(run->file.collector, err));
    return run->handler->idle ? run->handler->idle(run->handler->context, err) : OK;
}

static status idle(void *context, error *err)
{
    reading_run *run = context;
    if (run->in_pipe && run->file.failure == OK)
        run->file.failure = pass_on_all(run, err);
    return run->file.failure;
}

static status read_descriptor(reading_run *run, int descriptor, const listed_file *file, error *err)
{
    struct stat about;
    run->in_pipe = fstat(descriptor, &about) == 0 && !S_ISREG(about.st_mode);
    run->file = (file_dispatch){
        run->config, {take_document, refuse, run}, notice, run->account, .in_folder = file->in_folder};
    file_stream bytes = file_stream_of(descriptor, (file_watcher){advance, idle, run});
    status st = dispatch_file(&run->file, &bytes.stream, file->path, err);
    stream_close(&bytes.stream);
    run->in_pipe = false;
    return st;
}

static status read_file(void *context, const listed_file *file, error *err)
{
    reading_run *run = context;
    errno = file->error_number;
    int descriptor = errno ? -1 : open(file->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        error why;
        error_set_errno(&why, "%s", file->path);
        refuse(run, &why);
        return OK;
    }
    status st = read_descriptor(run, descriptor, file, err);
    close(descriptor);
    return st;
}

static status count_file(void *context, const listed_file *file, error *err)
{
    (void)err;
    reading_run *run = context;
    run->progress.total_bytes += file->size;
    run->file_count++;
    return OK;
}

static status measure(reading_run *run, const char *path, error *err)
{
    struct stat about;
    bool is_stdin = strcmp(path, "-") == 0;
    if ((is_stdin ? fstat(STDIN_FILENO, &about) : stat(path, &about)) != 0)
        return fail_errno(err, "%s", path);
    run->has_pipe |= !S_ISREG(about.st_mode) && !S_ISDIR(about.st_mode);
    if (is_stdin)
        return count_file(run, &(listed_file){.size = (uint64_t)about.st_size}, err);
    run->file_count = 0;
    TRY(file_list_each(path, count_file, run, err));
    return run->file_count ? OK : fail(err, ERR_NOT_FOUND, "%s: the folder holds no documents", path);
}

static status read_paths(reading_run *run, const char *const *paths, size_t path_count, error *err)
{
    for (size_t i = 0; i < path_count; i++)
        TRY(measure(run, paths[i], err));
    if (run->has_pipe)
        run->progress.total_bytes = 0;
    for (size_t i = 0; i < path_count; i++) {
        if (strcmp(paths[i], "-") == 0)
            TRY(read_descriptor(run, STDIN_FILENO, &(listed_file){.path = "stdin"}, err));
        else
            TRY(file_list_each(paths[i], read_file, run, err));
    }
    return OK;
}

status input_check_paths(const char *const *paths, size_t path_count, const input_config *config, error *err)
{
    struct stat spill, about;
    bool has_spill =
        config->spill_folder && stat(config->spill_folder, &spill) == 0 && S_ISDIR(spill.st_mode);
    for (size_t i = 0; i < path_count; i++) {
        if (strcmp(paths[i], "-") == 0)
            continue;
        if (stat(paths[i], &about) != 0)
            return fail_errno(err, "%s", paths[i]);
        if (has_spill && about.st_dev == spill.st_dev && about.st_ino == spill.st_ino)
            return fail(
                err, ERR_USAGE,
                "%s is both the text to read and the data folder; --dir names where the model is kept",
                paths[i]);
    }
    return OK;
}

status input_read(const char *const *paths, size_t path_count, const input_config *config,
                  const input_handler *handler, error *err)
{
    input_account unread = {0};
    reading_run run = {config, handler, .account = handler->account ? handler->account : &unread};
    return read_paths(&run, paths, path_count, err);
}
