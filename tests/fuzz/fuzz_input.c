/* Every reader of files: CSV, JSON, plain text, WARC, packing and encodings. */
#include "formats/unwrap.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static status check_document(void *context, const document *doc, error *err)
{
    (void)context;
    if (document_check(doc, err) != OK)
        __builtin_trap();
    return OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const input_format formats[] = {FORMAT_AUTO, FORMAT_CSV, FORMAT_JSON};
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        memory_stream in = stream_of((span){(const char *)data, size});
        unwrapper u = {&(input_config){.format = formats[i]}, .handler.take = check_document};
        unwrap(&u, &in.stream, "fuzz", NULL);
        stream_close(&in.stream);
    }
    return 0;
}
