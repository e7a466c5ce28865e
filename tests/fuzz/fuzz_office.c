/* The XML inside Word and Excel files, which a checksum would hide from a fuzzer of whole files. The input is
 * a run of parts, each with its name on its first line and a form feed at its end. */
#include "base/memory.h"
#include "input/formats/office/office.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static status read_all(void *context, stream *text, const char *sheet, error *err)
{
    (void)context, (void)sheet;
    stream_need(text, SIZE_MAX);
    return stream_status(text, err);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    office_package package = {0};
    for (span rest = {(const char *)data, size}; rest.size;) {
        span part = span_split(&rest, '\f'), first_line = span_split(&part, '\n');
        char *name = memory_printf("%.*s", SPAN_ARGS(first_line));
        memory_stream content = stream_of(part);
        office_add(&package, name, &content.stream, NULL);
        stream_close(&content.stream);
        free(name);
    }
    office_read(&package, &(int64_t){(int64_t)MIB / 16}, read_all, NULL, NULL);
    office_close(&package);
    return 0;
}
