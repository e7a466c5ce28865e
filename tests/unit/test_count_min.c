#include "base/hash.h"
#include "meaning/drift/count_min.h"
#include "support/suite.h"

enum { KEYS = 20000, BYTES = 256 << 10 };

static uint32_t true_count(uint32_t n)
{
    return 1 + 2000 / (n + 1);
}

static count_min filled(void)
{
    count_min c = count_min_new(BYTES);
    for (uint32_t n = 0; n < KEYS; n++)
        for (uint32_t i = 0; i < true_count(n); i++)
            count_min_raise(&c, hash_mix(n));
    return c;
}

/* Fails if any is too low. */
static uint32_t exact_estimates(const count_min *c)
{
    uint32_t exact = 0, low = 0;
    for (uint32_t n = 0; n < KEYS; n++) {
        low += count_min_get(c, hash_mix(n)) < true_count(n);
        exact += count_min_get(c, hash_mix(n)) == true_count(n);
    }
    CU_ASSERT(low == 0);
    return exact;
}

static void estimates_are_never_low_and_seldom_high(void)
{
    count_min c = filled();
    CU_ASSERT(exact_estimates(&c) > KEYS * 9 / 10);
    count_min_halve(&c);
    CU_ASSERT(count_min_get(&c, hash_mix(0)) == true_count(0) / 2);
    count_min_free(&c);
}

static void what_was_added_can_be_taken_away(void)
{
    count_min c = count_min_new(1);
    for (int change = 1; change >= -1; change -= 2)
        for (uint32_t n = 0; n < KEYS; n++)
            count_min_add(&c, hash_mix(n), change);
    CU_ASSERT(count_min_add(&c, hash_mix(1), 1) == 1);
    count_min_free(&c);
}

static void a_saved_sketch_loads_at_any_size(void)
{
    count_min saved = filled();
    buffer bytes = {0};
    sink out = sink_to_buffer(&bytes);
    count_min_save(&saved, &out);
    for (size_t size = BYTES / 4; size <= (size_t)BYTES * 4; size *= 4) {
        count_min loaded = count_min_new(size);
        source in = source_of(buffer_span(&bytes));
        count_min_load(&loaded, &in);
        CU_ASSERT(!in.failed && in.left_bytes == 0);
        CU_ASSERT(size < BYTES ? exact_estimates(&loaded) > KEYS / 2
                               : exact_estimates(&loaded) == exact_estimates(&saved));
        count_min_free(&loaded);
    }
    buffer_free(&bytes);
    count_min_free(&saved);
}

SUITE(CASE(estimates_are_never_low_and_seldom_high), CASE(what_was_added_can_be_taken_away),
      CASE(a_saved_sketch_loads_at_any_size));
