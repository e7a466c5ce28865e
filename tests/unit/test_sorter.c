#include "base/hash.h"
#include "base/memory.h"
#include "formats/sorter.h"
#include "support/suite.h"

#include <stdio.h>
#include <unistd.h>

enum { COUNT = 6000, SAME_TIME = 70, SMALL_MEMORY = 32 << 10 };

typedef struct {
    uint64_t digest, count;
    int64_t last_s;
    bool went_back;
} outcome;

static status note(void *context, const document *doc, uint64_t done_bytes, uint64_t total_bytes, error *err)
{
    outcome *o = context;
    o->digest = hash_pair(o->digest, hash_bytes(doc->text));
    o->went_back |= doc->time_s < o->last_s;
    o->last_s = doc->time_s;
    o->count++;
    return done_bytes <= total_bytes ? OK : fail(err, ERR_INVALID, "past the end");
}

static status add(sorter *s, uint32_t number)
{
    char *text = memory_printf("%*u", number % 50 ? 150 : 3000, number);
    status st = sorter_add(s, &(document){.text = span_of(text), .time_s = number / SAME_TIME}, NULL);
    free(text);
    return st;
}

static outcome sort(const uint32_t *numbers, size_t memory_bytes, size_t part_size, bool drain_each_part)
{
    outcome o = {0};
    sorter *s = sorter_new(memory_bytes, suite_folder());
    for (size_t i = 0; i < COUNT; i++) {
        if (i % part_size == 0 && drain_each_part)
            CU_ASSERT(sorter_drain(s, note, &o, NULL) == OK);
        if (i % part_size == 0)
            sorter_begin_part(s);
        CU_ASSERT(add(s, numbers[i]) == OK);
    }
    CU_ASSERT(sorter_drain(s, note, &o, NULL) == OK);
    CU_ASSERT(o.count == COUNT && !o.went_back);
    sorter_free(s);
    return o;
}

static void count_up(uint32_t *numbers)
{
    for (uint32_t i = 0; i < COUNT; i++)
        numbers[i] = i;
}

static void any_arrangement_and_any_budget_give_one_order(void)
{
    uint32_t numbers[COUNT];
    count_up(numbers);
    uint64_t expected = sort(numbers, 64 * MIB, COUNT, false).digest;
    CU_ASSERT(sort(numbers, SMALL_MEMORY, COUNT, false).digest == expected);
    numbers[0] = COUNT - 1; /* The parts now overlap. */
    numbers[COUNT - 1] = 0;
    CU_ASSERT(sort(numbers, SMALL_MEMORY, 100, false).digest == expected);
    count_up(numbers);
    numbers[COUNT - 1] = COUNT - 300; /* Only the last part shows it. */
    numbers[COUNT - 300] = COUNT - 1;
    CU_ASSERT(sort(numbers, SMALL_MEMORY, 100, false).digest == expected);
    rng_shuffle(&(rng){7}, numbers, COUNT);
    CU_ASSERT(sort(numbers, SMALL_MEMORY, 500, false).digest == expected);
}

static void parts_that_follow_each_other_sort_as_they_would_alone(void)
{
    uint32_t numbers[COUNT];
    count_up(numbers);
    CU_ASSERT(sort(numbers, SMALL_MEMORY, 100, false).digest ==
              sort(numbers, SMALL_MEMORY, 100, true).digest);
}

static status join(void *context, const document *doc, uint64_t done_bytes, uint64_t total_bytes, error *err)
{
    (void)done_bytes, (void)total_bytes, (void)err;
    buffer_append(context, doc->text.data, doc->text.size);
    return OK;
}

static void undated_documents_keep_their_order_and_follow_what_came_before(void)
{
    static const int64_t times[] = {5, 3, TIME_NONE, TIME_NONE, 9, TIME_NONE, 1};
    sorter *s = sorter_new(MIB, NULL);
    for (size_t i = 0; i < COUNT_OF(times); i++)
        CU_ASSERT(sorter_add(s, &(document){.text = {&"abcdefg"[i], 1}, .time_s = times[i]}, NULL) == OK);
    buffer order = {0};
    CU_ASSERT(sorter_drain(s, join, &order, NULL) == OK);
    CU_ASSERT(span_equal(buffer_span(&order), span_of("gbacdef")));
    buffer_free(&order);
    sorter_free(s);
}

static void spilled_documents_leave_no_name_and_a_lost_folder_is_an_error(void)
{
    const char *folder = suite_folder();
    sorter *s = sorter_new(SMALL_MEMORY, folder);
    for (uint32_t i = 0; i < COUNT; i++)
        CU_ASSERT(add(s, i) == OK);
    CU_ASSERT(rmdir(folder) == 0);
    sorter_free(s);
    s = sorter_new(SMALL_MEMORY, folder);
    status st = OK;
    for (uint32_t i = 0; i < COUNT && st == OK; i++)
        st = add(s, i);
    CU_ASSERT(st == ERR_IO);
    sorter_free(s);
}

SUITE(CASE(any_arrangement_and_any_budget_give_one_order),
      CASE(parts_that_follow_each_other_sort_as_they_would_alone),
      CASE(undated_documents_keep_their_order_and_follow_what_came_before),
      CASE(spilled_documents_leave_no_name_and_a_lost_folder_is_an_error));
