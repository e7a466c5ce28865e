#include "text/structural_index.h"

#include "base/ascii.h"
#include "base/memory.h"
#include "base/vector.h"

enum { BATCH_BLOCKS = 64 };

void classify_plain(const char *text, size_t blocks, char *lowered, byte_classes *out)
{
    for (size_t block = 0; block < blocks; block++) {
        byte_classes found = {0};
        for (unsigned i = 0; i < BLOCK_BYTES; i++) {
            unsigned char c = (unsigned char)*text;
            *lowered++ = ascii_lower(*text++);
            found.letters |= (uint64_t)ascii_is_letter(c) << i;
            found.digits |= (uint64_t)ascii_is_digit(c) << i;
            found.spaces |= (uint64_t)(c == ' ') << i;
            found.hyphens |= (uint64_t)(c == '-') << i;
            found.beyond_ascii |= (uint64_t)(c >= 0x80) << i;
            found.stops |= (uint64_t)((c == '.') | (c == '?') | (c == '!') | (c < ' ')) << i;
        }
        out[block] = found;
    }
}

#if HAVE_AVX2
#include <immintrin.h>

AVX2 static __m256i equal_to(__m256i bytes, char c)
{
    return _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(c));
}

AVX2 static __m256i between(__m256i bytes, char low, char high)
{
    __m256i above = _mm256_sub_epi8(bytes, _mm256_set1_epi8(low));
    return _mm256_cmpeq_epi8(above, _mm256_min_epu8(above, _mm256_set1_epi8((char)(high - low))));
}

AVX2 static uint64_t bits_of(__m256i matches)
{
    return (uint32_t)_mm256_movemask_epi8(matches);
}

AVX2 static void classify_avx2(const char *text, size_t blocks, char *lowered, byte_classes *out)
{
    for (size_t block = 0; block < blocks; block++) {
        byte_classes found = {0};
        for (unsigned i = 0; i < BLOCK_BYTES; i += sizeof(__m256i)) {
            __m256i c = _mm256_loadu_si256((const __m256i *)(text + block * BLOCK_BYTES + i));
            __m256i lower = c | (between(c, 'A', 'Z') & _mm256_set1_epi8('a' - 'A'));
            _mm256_storeu_si256((__m256i *)(lowered + block * BLOCK_BYTES + i), lower);
            found.letters |= bits_of(between(lower, 'a', 'z')) << i;
            found.digits |= bits_of(between(c, '0', '9')) << i;
            found.spaces |= bits_of(equal_to(c, ' ')) << i;
            found.hyphens |= bits_of(equal_to(c, '-')) << i;
            found.beyond_ascii |= bits_of(c) << i;
            found.stops |=
                bits_of(equal_to(c, '.') | equal_to(c, '?') | equal_to(c, '!') | between(c, 0, ' ' - 1)) << i;
        }
        out[block] = found;
    }
}
#endif

classify_fn *classify_best(void)
{
#if HAVE_AVX2
    if (vector_best() == &vector_avx2)
        return classify_avx2;
#endif
    return classify_plain;
}

/* Says of each byte what the one before it is. */
static uint64_t after(uint64_t block, uint64_t previous_block)
{
    return block << 1 | previous_block >> (BLOCK_BYTES - 1);
}

/* A mark can join two runs only if a run follows it at once. A hyphen before a letter joins none. */
static uint64_t irregular_in(const byte_classes *c, const byte_classes *last)
{
    uint64_t after_letter = after(c->letters, last->letters), after_digit = after(c->digits, last->digits);
    uint64_t after_mark = ~(after_letter | after_digit | after(c->spaces, last->spaces));
    return c->beyond_ascii | (c->digits & after_mark) |
           (c->letters & (after_digit | (after_mark & ~after(c->hyphens, last->hyphens))));
}

static uint32_t *add_edges(uint32_t *out, uint32_t offset, const byte_classes *c, const byte_classes *last)
{
    uint64_t runs = c->letters | c->digits;
    for (uint64_t edges = runs ^ after(runs, last->letters | last->digits); edges; edges &= edges - 1)
        *out++ = offset + (uint32_t)__builtin_ctzll(edges);
    return out;
}

/* The text's last block is filled up with spaces. Returns how many blocks it did. */
static size_t classify_batch(span text, size_t at, char *lowered, byte_classes out[BATCH_BLOCKS])
{
    size_t blocks = MIN((text.size - at) / BLOCK_BYTES, BATCH_BLOCKS);
    if (blocks) {
        classify_best()(text.data + at, blocks, lowered + at, out);
        return blocks;
    }
    char last[BLOCK_BYTES];
    memset(last, ' ', sizeof last);
    memcpy(last, text.data + at, text.size - at);
    classify_best()(last, 1, last, out);
    memcpy(lowered + at, last, text.size - at);
    return 1;
}

void structural_index_fill(structural_index *index, span text, char *lowered)
{
    index->text = text = text.size ? text : span_of("");
    size_t blocks = text.size / BLOCK_BYTES + 1, edge_count = 0;
    if (blocks > index->block_capacity) {
        RESERVE(index->stops, index->block_capacity, blocks);
        RESIZE(index->spaces, index->block_capacity);
        RESIZE(index->irregular, index->block_capacity);
    }
    byte_classes batch[BATCH_BLOCKS], last = {.spaces = UINT64_MAX};
    for (size_t block = 0; block < blocks;) {
        size_t count = classify_batch(text, block * BLOCK_BYTES, lowered, batch);
        RESERVE(index->edges, index->edge_capacity, edge_count + count * BLOCK_BYTES + 1);
        uint32_t *edge = index->edges + edge_count;
        for (const byte_classes *c = batch; c < batch + count; last = *c++, block++) {
            index->spaces[block] = c->spaces;
            index->stops[block] = c->stops | c->beyond_ascii;
            index->irregular[block] = irregular_in(c, &last);
            edge = add_edges(edge, (uint32_t)(block * BLOCK_BYTES), c, &last);
        }
        edge_count = (size_t)(edge - index->edges);
    }
    index->edges[edge_count] = UINT32_MAX;
}

void structural_index_free(structural_index *index)
{
    free(index->edges);
    free(index->spaces);
    free(index->stops);
    free(index->irregular);
}
