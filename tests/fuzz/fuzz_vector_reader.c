#include "export/vector_reader.h"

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
    vector_reader *r = vector_reader_new(check, NULL);
    if (vector_reader_feed(r, (span){(const char *)data, size}, &err) == OK && size)
        vector_reader_feed(r, (span){0}, &err);
    vector_reader_free(r);
    return 0;
}
