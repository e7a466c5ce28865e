#include "store/usage_block.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void repack(void *context, const usage *found)
{
    usage_block_append(context, 1, found);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    buffer again = {0};
    usage_block_read((span){(const char *)data, size}, 1, NULL, repack, &again);
    buffer_free(&again);
    return 0;
}
