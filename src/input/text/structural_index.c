#include "input/text/structural_index.h"

#include "base/ascii.h"
#include "base/memory.h"
#include "base/vector.h"

enum { BATCH_BLOCKS = 64 };

static bool is_typographic(const unsigned char *c)
{
    return c[0] == 0xe2 && c[1] == 0x80 && (c[2] == 0x93 || c[2] == 0x94 || c[2] == 0x9c || c[2] == 0x9d);
}

static uint8_t flags_at(const unsigned char *c)
{
    bool after_hyphen = (c[-1] == '-') & ascii_is_alphanumeric(c[-2]);
    bool after_space = (c[-1] == ' ') & ascii_is_alphanumeric(c[-2]);
    bool after_comma = (c[-1] == ' ') & (c[-2] == ',') & ascii_is_alphanumeric(c[-3]);
    return (uint8_t)(ascii_is_upper(c[0]) * TOKEN_CAPITAL | ascii_is_upper(c[1]) * TOKEN_SECOND_CAPITAL |
                     ascii_is_digit(c[0]) * TOKEN_NUMBER | (after_space | after_hyphen) * TOKEN_JOINED |
                     after_hyphen * TOKEN_HYPHENATED | after_comma * TOKEN_SET_OFF);
}

void classify_plain(const char *text, size_t blocks, char *lowered, uint8_t *flags, byte_classes *out)
{
    const unsigned char *c = (const unsigned char *)text;
    for (size_t i = 0; i < blocks * BLOCK_BYTES; i++) {
        lowered[i] = ascii_lower(text[i]);
        flags[i] = flags_at(c + i);
    }
    for (size_t block = 0; block < blocks; block++) {
        byte_classes found = {0};
        for (unsigned i = 0; i < BLOCK_BYTES; i++, c++) {
            found.letters |= (uint64_t)ascii_is_letter(*c) << i;
            found.digits |= (uint64_t)ascii_is_digit(*c) << i;
            found.spaces |= (uint64_t)(*c == ' ') << i;
            found.hyphens |= (uint64_t)(*c == '-') << i;
            found.controls |= (uint64_t)(*c < ' ') << i;
            found.stops |= (uint64_t)((*c == '.') | (*c == '?') | (*c == '!')) << i;
            found.beyond_ascii |= (uint64_t)(*c >= 0x80) << i;
            found.typographic |= (uint64_t)is_typographic(c) << i;
        }
        out[block] = found;
    }
}

#if HAVE_AVX2
#include <immintrin.h>

/* A comparison gives a byte of ones wherever it holds. */
typedef unsigned char lane __attribute__((vector_size(32)));

AVX2 static lane lane_at(const char *text)
{
    return (lane)_mm256_loadu_si256((const __m256i *)text);
}

AVX2 static lane equal(lane c, unsigned char wanted)
{
    return (lane)(c == wanted);
}

AVX2 static lane between(lane c, unsigned char low, unsigned char high)
{
    return (lane)(c - low <= (unsigned char)(high - low));
}

AVX2 static lane alphanumeric(lane c)
{
    return between(c | 0x20, 'a', 'z') | between(c, '0', '9');
}

AVX2 static uint64_t bits_of(lane matches)
{
    return (uint32_t)_mm256_movemask_epi8((__m256i)matches);
}

AVX2 static lane flags_in_lane(const char *text)
{
    lane c = lane_at(text), last = lane_at(text - 1), second_last = lane_at(text - 2);
    lane after_hyphen = equal(last, '-') & alphanumeric(second_last);
    lane after_space = equal(last, ' ') & alphanumeric(second_last);
    lane after_comma = equal(last, ' ') & equal(second_last, ',') & alphanumeric(lane_at(text - 3));
    return (between(c, 'A', 'Z') & TOKEN_CAPITAL) |
           (between(lane_at(text + 1), 'A', 'Z') & TOKEN_SECOND_CAPITAL) |
           (between(c, '0', '9') & TOKEN_NUMBER) | (after_space & TOKEN_JOINED) |
           (after_hyphen & (TOKEN_JOINED | TOKEN_HYPHENATED)) | (after_comma & TOKEN_SET_OFF);
}

AVX2 static void classify_avx2(const char *text, size_t blocks, char *lowered, uint8_t *flags,
                               byte_classes *out)
{
    for (size_t block = 0, at = 0; block < blocks; block++) {
        byte_classes found = {0};
        for (unsigned i = 0; i < BLOCK_BYTES; i += sizeof(lane), at += sizeof(lane)) {
            lane c = lane_at(text + at), third = lane_at(text + at + 2),
                 lower = c | (between(c, 'A', 'Z') & 0x20);
            _mm256_storeu_si256((__m256i *)(flags + at), (__m256i)flags_in_lane(text + at));
            found.letters |= bits_of(between(lower, 'a', 'z')) << i;
            found.digits |= bits_of(between(c, '0', '9')) << i;
            found.spaces |= bits_of(equal(c, ' ')) << i;
            found.hyphens |= bits_of(equal(c, '-')) << i;
            found.controls |= bits_of(between(c, 0, ' ' - 1)) << i;
            found.stops |= bits_of(equal(c, '.') | equal(c, '?') | equal(c, '!')) << i;
            found.beyond_ascii |= bits_of(c) << i;
            found.typographic |= bits_of(equal(c, 0xe2) & equal(lane_at(text + at + 1), 0x80) &
                                         (between(third, 0x93, 0x94) | between(third, 0x9c, 0x9d)))
                                 << i;
            _mm256_storeu_si256((__m256i *)(lowered + at), (__m256i)lower);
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

/* Says of each byte what the one so far before it is. */
#define BEFORE(kind, distance) (c->kind << (distance) | last->kind >> (BLOCK_BYTES - (distance)))

/* Typographic marks part words, as ASCII's do, and end no sentence. */
static uint64_t unknown_in(const byte_classes *c, const byte_classes *last)
{
    return c->beyond_ascii & ~(c->typographic | BEFORE(typographic, 1) | BEFORE(typographic, 2));
}

/* A mark can join two runs only if it has no space on either side. A hyphen before a letter joins none. */
static uint64_t irregular_in(const byte_classes *c, const byte_classes *last)
{
    uint64_t after_mark = ~(BEFORE(letters, 1) | BEFORE(digits, 1) | BEFORE(spaces, 1) | BEFORE(spaces, 2) |
                            BEFORE(controls, 1) | BEFORE(typographic, 3));
    return unknown_in(c, last) | (c->digits & after_mark) |
           (c->letters & (BEFORE(digits, 1) | (after_mark & ~BEFORE(hyphens, 1))));
}

static uint32_t *add_edges(uint32_t *out, uint32_t offset, const byte_classes *c, const byte_classes *last)
{
    uint64_t runs = c->letters | c->digits;
    for (uint64_t edges = runs ^ (BEFORE(letters, 1) | BEFORE(digits, 1)); edges; edges &= edges - 1)
        *out++ = offset + (uint32_t)__builtin_ctzll(edges);
    return out;
}

/* Gives the kernel a copy, in which spaces stand for what lies outside the text. */
static void classify_batch(structural_index *index, size_t at, size_t blocks, char *lowered,
                           byte_classes *out)
{
    char copy[MARGIN_BYTES + BATCH_BLOCKS * BLOCK_BYTES + MARGIN_BYTES], lower[BATCH_BLOCKS * BLOCK_BYTES];
    size_t size = blocks * BLOCK_BYTES, left = index->text.size - at;
    size_t before = at ? MARGIN_BYTES : 0, copied = MIN(left, size + MARGIN_BYTES);
    memset(copy, ' ', MARGIN_BYTES);
    memcpy(copy + MARGIN_BYTES - before, index->text.data + at - before, before + copied);
    memset(copy + MARGIN_BYTES + copied, ' ', size + MARGIN_BYTES - copied);
    classify_best()(copy + MARGIN_BYTES, blocks, lower, index->flags + at, out);
    memcpy(lowered + at, lower, MIN(left, size));
}

void structural_index_fill(structural_index *index, span text, char *lowered)
{
    index->text = text;
    size_t blocks = text.size / BLOCK_BYTES + 1, edge_count = 0;
    if (blocks > index->block_capacity) {
        RESERVE(index->stops, index->block_capacity, blocks);
        RESIZE(index->flags, index->block_capacity * BLOCK_BYTES);
        RESIZE(index->spaces, index->block_capacity);
        RESIZE(index->irregular, index->block_capacity);
    }
    byte_classes batch[BATCH_BLOCKS], last = {.spaces = UINT64_MAX};
    for (size_t block = 0; block < blocks;) {
        size_t count = MIN(blocks - block, BATCH_BLOCKS);
        classify_batch(index, block * BLOCK_BYTES, count, lowered, batch);
        RESERVE(index->edges, index->edge_capacity, edge_count + count * BLOCK_BYTES + 1);
        uint32_t *edge = index->edges + edge_count;
        for (const byte_classes *c = batch; c < batch + count; last = *c++, block++) {
            index->spaces[block] = c->spaces;
            index->stops[block] = c->stops | c->controls | unknown_in(c, &last);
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
    free(index->flags);
    free(index->spaces);
    free(index->stops);
    free(index->irregular);
}
