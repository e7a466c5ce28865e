/* A usage is the term's hash (u64), the size of the rest (u16), then LEB128 numbers: period, uses, stories,
 * sources, and for each sampled use its story less first_story, its place and flags, and its size. */
#include "store/usage_block.h"

enum { HEAD_BYTES = 10, NUMBER_BYTES_MAX = 10, FLAG_TITLE = 1, FLAG_EXTRA = 2, FLAG_BITS = 2 };

static char *write_number(char *at, uint64_t value)
{
    /* Up to three bytes without a branch, as the sizes cannot be foreseen. */
    if (value < 1 << 21) {
        uint32_t second = value >= 1 << 7, third = value >= 1 << 14;
        uint32_t bytes =
            (value & 0x7f) | second << 7 | (value << 1 & 0x7f00) | third << 15 | (value << 2 & 0x7f0000);
        memcpy(at, &bytes, sizeof bytes);
        return at + 1 + second + third;
    }
    for (; value >= 0x80; value >>= 7)
        *at++ = (char)(value | 0x80);
    *at++ = (char)value;
    return at;
}

static uint64_t read_number(source *s)
{
    uint64_t value = 0;
    for (unsigned shift = 0; source_require(s, shift < 64); shift += 7) {
        uint8_t byte;
        get_bytes(s, &byte, 1);
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            break;
    }
    return value;
}

void usage_block_append(buffer *block, uint64_t first_story, const usage *found)
{
    char bytes[HEAD_BYTES + (4 + 3 * SAMPLE_TERM_USES) * NUMBER_BYTES_MAX], *at = bytes + HEAD_BYTES;
    /* Rotated, so that PERIOD_NONE and the periods since 1970 are all small numbers. */
    at = write_number(at, (uint32_t)found->period << 1 | (uint32_t)found->period >> 31);
    at = write_number(at, found->uses);
    at = write_number(at, found->stories);
    at = write_number(at, found->sources);
    for (const use *u = found->sample; u < found->sample + found->sample_count; u++) {
        at = write_number(at, u->story - first_story);
        at = write_number(at, (uint64_t)u->typed_at << FLAG_BITS | u->in_title * FLAG_TITLE |
                                  u->extra * FLAG_EXTRA);
        at = write_number(at, u->typed_size);
    }
    uint16_t size = (uint16_t)(at - bytes - HEAD_BYTES);
    memcpy(bytes, &found->term_hash, sizeof found->term_hash);
    memcpy(bytes + sizeof found->term_hash, &size, sizeof size);
    buffer_append(block, bytes, (size_t)(at - bytes));
}

static bool read_usage(source s, uint64_t first_story, uint64_t term_hash, usage_fn *take, void *context)
{
    use sample[SAMPLE_TERM_USES];
    uint32_t period = (uint32_t)read_number(&s);
    usage found = {term_hash, (int32_t)(period >> 1 | period << 31), .sample = sample};
    found.uses = (uint32_t)read_number(&s);
    found.stories = (uint32_t)read_number(&s);
    found.sources = (uint32_t)read_number(&s);
    while (s.left_bytes && source_require(&s, found.sample_count < SAMPLE_TERM_USES)) {
        uint64_t story = first_story + read_number(&s), place = read_number(&s);
        sample[found.sample_count++] = (use){story, (uint32_t)(place >> FLAG_BITS), (uint32_t)read_number(&s),
                                             place & FLAG_TITLE, place & FLAG_EXTRA};
    }
    if (!s.failed)
        take(context, &found);
    return !s.failed;
}

bool usage_block_read(span block, uint64_t first_story, const uint64_t *term_hash, usage_fn *take,
                      void *context)
{
    source s = source_of(block);
    while (s.left_bytes && !s.failed) {
        uint64_t hash = get_u64(&s);
        uint16_t size;
        get_bytes(&s, &size, sizeof size);
        span rest = get_view(&s, size);
        if (!s.failed && (!term_hash || hash == *term_hash))
            source_require(&s, read_usage(source_of(rest), first_story, hash, take, context));
    }
    return !s.failed;
}
