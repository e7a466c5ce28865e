/* Any bytes as the drift detector's state, and as a stored watchlist. */
#include "base/memory.h"
#include "drift/drift.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    span bytes = {(const char *)data, size};
    source s = source_of(bytes);
    drift_free(drift_load(&(drift_config){16 * MIB, 1}, NULL, UINT32_MAX, &s));
    s = source_of(bytes);
    wishes asked = wishes_get(&s);
    wishes_free(&asked);
    return 0;
}
