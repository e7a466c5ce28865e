#include "base/utf8.h"
#include "input/formats/readers/testbed.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    error err;
    testbed t;
    memory_stream file = stream_of((span){(const char *)data, size});
    testbed_read(&file.stream, &t, &err);
    for (size_t i = 0; i < t.count; i++)
        assert(t.rows[i].word[0] && utf8_is_valid(span_of(t.rows[i].clues)));
    testbed_free(&t);
    stream_close(&file.stream);
    return 0;
}
