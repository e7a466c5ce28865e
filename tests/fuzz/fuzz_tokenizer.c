/* Any bytes as text: the fast path must agree with ICU, and the reading must pass the checks on the wire. */
#include "text/repeats.h"
#include "text/tokenizer.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void read_and_put(tokenizer *t, const document *doc, reading *words, buffer *stored)
{
    sink out = sink_to_buffer(stored);
    tokenizer_read(t, doc->title, doc->text, words);
    reading_put(&out, words);
    tokenizer_free(t);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static repeats *seen;
    document doc = {.title = {(const char *)data, size / 8}, .text = {(const char *)data, size}};
    reading words = {0};
    buffer fast = {0}, slow = {0};
    read_and_put(tokenizer_new(), &doc, &words, &fast);
    read_and_put(tokenizer_new_reference(), &doc, &words, &slow);
    assert(span_equal(buffer_span(&fast), buffer_span(&slow)));

    source in = source_of(buffer_span(&fast));
    reading_get(&in, doc.title.size, doc.text.size, &words);
    assert(!in.failed);
    seen = seen ? seen : repeats_new(0);
    repeats_admit(seen, &doc, &words, 1);
    reading_free(&words);
    buffer_free(&fast);
    buffer_free(&slow);
    return 0;
}
