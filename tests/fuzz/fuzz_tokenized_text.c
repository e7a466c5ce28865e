/* Any bytes as a remote worker's reading, and as the saved memory of repeats. */
#include "input/text/repeats.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    document doc = {.title = span_of("A title - Outlet"),
                    .text = span_of("OSLO - Some text. Continue reading")};
    tokenized_text words = {0};
    repeats *seen = repeats_new(0);
    source in = source_of((span){(const char *)data, size});
    tokenized_text_get(&in, doc.title.size, doc.text.size, &words);
    in = source_of((span){(const char *)data, size});
    repeats_load(seen, &in);
    if (!in.failed || words.token_count)
        repeats_admit(seen, &doc, &words, 1);
    repeats_free(seen);
    tokenized_text_free(&words);
    return 0;
}
