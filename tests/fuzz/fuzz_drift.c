/* Any bytes as the detector's state, and as a stored watchlist. */
#include "base/memory.h"
#include "meaning/drift/detector.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    span bytes = {(const char *)data, size};
    source s = source_of(bytes);
    detector_free(detector_load(MIB, &s));
    s = source_of(bytes);
    watchlist asked = watchlist_new(0);
    watchlist_get(&s, &asked);
    watchlist_free(&asked);
    return 0;
}
