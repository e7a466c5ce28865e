/* Any bytes as text: the fast path must agree with ICU, and the reading must pass the checks on the wire. */
#include "input/text/repeats.h"
#include "input/text/tokenizer.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static tokenized_text read_with(tokenizer *t, const document *doc)
{
    tokenized_text words = {0};
    tokenizer_read(t, doc->title, doc->text, &words);
    tokenizer_free(t);
    return words;
}

static void assert_same(const tokenized_text *a, const tokenized_text *b)
{
    assert(a->token_count == b->token_count && a->sentence_count == b->sentence_count);
    for (uint32_t i = 0; i < a->token_count; i++)
        assert(a->tokens[i].hash == b->tokens[i].hash && a->tokens[i].flags == b->tokens[i].flags);
    for (uint32_t i = 0; i < a->sentence_count; i++)
        assert(a->sentences[i].typed_at == b->sentences[i].typed_at);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static repeats *seen;
    document doc = {.title = {(const char *)data, size / 8}, .text = {(const char *)data, size}};
    tokenized_text fast = read_with(tokenizer_new(), &doc), slow = read_with(tokenizer_new_reference(), &doc);
    assert_same(&fast, &slow);

    seen = seen ? seen : repeats_new(0);
    repeats_admit(seen, &doc, &fast, 1);
    buffer stored = {0};
    sink out = sink_to_buffer(&stored);
    tokenized_text_put(&out, &fast);
    source in = source_of(buffer_span(&stored));
    tokenized_text_get(&in, doc.title.size, doc.text.size, &slow);
    assert(!in.failed);
    tokenized_text_free(&fast);
    tokenized_text_free(&slow);
    buffer_free(&stored);
    return 0;
}
