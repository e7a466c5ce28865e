/* Every reader of files: those that a file's first bytes choose, and packing and encodings. */
#include "input/formats/account.h"
#include "input/formats/dispatch.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static status check_document(void *context, const document *doc, error *err)
{
    (void)context;
    if (document_check(doc, err) != OK)
        __builtin_trap();
    return OK;
}

static void ignore(void *context, const error *what)
{
    (void)context, (void)what;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    memory_stream in = stream_of((span){(const char *)data, size});
    input_account account = {0};
    file_dispatch u = {&(input_config){0}, .handler.take = check_document, .notice = ignore,
                       .account = &account};
    dispatch_file(&u, &in.stream, size % 8 ? "fuzz" : size % 16 ? "fuzz.csv" : "fuzz.json", NULL);
    stream_close(&in.stream);
    return 0;
}
