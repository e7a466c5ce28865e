#include "serve/export/vector_reader.h"

#include <assert.h>
#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static status check(void *context, span word, const float *vector, uint32_t dimensions, error *err)
{
    (void)context, (void)word, (void)err;
    for (uint32_t i = 0; i < dimensions; i++)
        assert(isfinite(vector[i]));
    return OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    error err;
    memory_stream file = stream_of((span){(const char *)data, size});
    vectors_read(&file.stream, check, NULL, &err);
    stream_close(&file.stream);
    return 0;
}
