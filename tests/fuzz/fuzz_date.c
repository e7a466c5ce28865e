#include "formats/date.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int64_t time_s = date_parse((span){(const char *)data, size});
    time_text written = time_format(time_s);
    assert(time_s == TIME_NONE || date_parse(span_of(written.text)) == time_s);
    return 0;
}
