#include "learn/sketch/packed_run.h"

#include "base/memory.h"
#include "base/vector.h"

enum { CELL_BITS = 24, COUNT_BITS_MIN = 3, COUNT_BITS_MAX = 12, FRACTION_BITS = 16 };
enum { PADDING = 1 };          /* A cell is moved as four bytes, so one more follows the last. */
enum { PREFETCH_BYTES = 512 }; /* The processor sees the rest of a longer row coming. */
_Static_assert(RUN_COLUMNS_MAX == 1 << (CELL_BITS - COUNT_BITS_MIN), "every column fits a cell");

static uint32_t count_bits_for(uint32_t column_count)
{
    return CELL_BITS - 32 + (uint32_t)__builtin_clz(MAX(column_count, 1 << (CELL_BITS - COUNT_BITS_MAX)) - 1);
}

static uint32_t escape_of(uint32_t count_bits)
{
    return (1U << count_bits) - 1;
}

static uint32_t load_u32(const uint8_t *at)
{
    uint32_t value;
    memcpy(&value, at, sizeof value);
    return value;
}

packed_run packed_run_new(uint64_t epoch, uint32_t column_count, uint32_t rows, size_t bytes)
{
    packed_run r = {epoch, count_bits_for(column_count), .row_capacity = rows, .capacity = (uint32_t)bytes};
    RESIZE(r.ends, r.row_capacity);
    RESIZE(r.bytes, r.capacity);
    return r;
}

void packed_run_free(packed_run *r)
{
    free(r->ends);
    free(r->bytes);
}

size_t packed_run_bytes(const packed_run *r)
{
    return r->row_count * sizeof *r->ends + r->size;
}

static uint32_t row_start(const packed_run *r, uint32_t row_number)
{
    return row_number ? r->ends[row_number - 1] : 0;
}

size_t packed_run_row_bytes(const packed_run *r, uint32_t row_number)
{
    return row_number < r->row_count ? r->ends[row_number] - row_start(r, row_number) : 0;
}

uint32_t packed_run_long_count(uint32_t column_count)
{
    return escape_of(count_bits_for(column_count));
}

void packed_run_append(packed_run *r, const sparse_row *from, uint64_t seed)
{
    RESERVE(r->ends, r->row_capacity, r->row_count + 1);
    RESERVE(r->bytes, r->capacity, r->size + (uint32_t)from->size * LONG_ENTRY_BYTES + PADDING);
    uint8_t *at = r->bytes + r->size;
    const uint32_t *columns = from->columns, bits = r->count_bits, escape = escape_of(bits);
    const float *counts = from->counts;
    uint32_t dither = (uint32_t)seed;
    for (size_t i = 0, size = from->size; i < size; i++) {
        dither += 0x9e3779b9U; /* Steps of the golden ratio spread evenly. */
        int64_t fixed = (int64_t)(MIN(counts[i], 4e9f) * (1 << FRACTION_BITS));
        uint32_t count = (uint32_t)((fixed + (dither >> (32 - FRACTION_BITS))) >> FRACTION_BITS);
        memcpy(at, &(uint32_t){columns[i] << bits | MIN(count, escape)}, sizeof(uint32_t));
        at += count ? CELL_BYTES : 0;
        if (count >= escape)
            at = mempcpy(at, &count, sizeof count);
    }
    r->ends[r->row_count++] = r->size = (uint32_t)(at - r->bytes);
}

void packed_run_trim(packed_run *r)
{
    RESIZE(r->ends, r->row_capacity = r->row_count);
    RESIZE(r->bytes, r->capacity = r->size + PADDING);
    r->bytes[r->size] = 0;
}

void packed_run_prefetch(const packed_run *r, uint32_t row_number)
{
    if (row_number < r->row_count)
        vector_prefetch(r->bytes + row_start(r, row_number),
                        MIN(packed_run_row_bytes(r, row_number), PREFETCH_BYTES));
}

void packed_run_read(const packed_run *r, uint32_t row_number, float scale, sparse_row *to)
{
    if (row_number >= r->row_count)
        return;
    sparse_row sums = *to; /* A copy that the compiler can keep in registers. */
    const uint32_t bits = r->count_bits, escape = escape_of(bits);
    const uint8_t *at = r->bytes + row_start(r, row_number), *end = r->bytes + r->ends[row_number];
    for (; at < end; at += CELL_BYTES) {
        uint32_t cell = load_u32(at) & ((1 << CELL_BITS) - 1), count = cell & escape;
        if (__builtin_expect(count == escape, 0)) {
            count = load_u32(at + CELL_BYTES);
            at += sizeof count;
        }
        sparse_row_add(&sums, cell >> bits, (float)count * scale);
    }
    to->touched = sums.touched;
}

void packed_run_save(const packed_run *r, sink *s)
{
    put_u64(s, r->epoch);
    put_u32(s, r->count_bits);
    put_u32(s, r->row_count);
    put_u32(s, r->size);
    PUT_ARRAY(s, r->ends, r->row_count);
    PUT_ARRAY(s, r->bytes, r->size);
}

static bool is_sound(const packed_run *r, uint32_t column_count)
{
    if (r->count_bits < COUNT_BITS_MIN || r->count_bits > COUNT_BITS_MAX)
        return false;
    uint32_t escape = escape_of(r->count_bits), widest = 0;
    for (uint32_t n = 0, at = 0; n < r->row_count; n++) {
        if (r->ends[n] > r->size)
            return false;
        while ((uint64_t)at + CELL_BYTES <= r->ends[n]) {
            uint32_t cell = load_u32(r->bytes + at) & ((1 << CELL_BITS) - 1);
            widest = MAX(widest, cell);
            at += (cell & escape) == escape ? LONG_ENTRY_BYTES : CELL_BYTES;
        }
        if (at != r->ends[n])
            return false;
    }
    return r->row_count == 0 || widest >> r->count_bits < column_count;
}

packed_run packed_run_load(uint32_t column_count, source *s)
{
    packed_run r = {.epoch = get_u64(s)};
    r.count_bits = get_u32(s);
    r.row_count = get_count(s, sizeof *r.ends);
    r.size = get_count(s, 1);
    packed_run_trim(&r);
    GET_ARRAY(s, r.ends, r.row_count);
    GET_ARRAY(s, r.bytes, r.size);
    source_require(s, !s->failed && is_sound(&r, column_count));
    return r;
}
