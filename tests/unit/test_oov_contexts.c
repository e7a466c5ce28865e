#include "base/hash.h"
#include "base/memory.h"
#include "learn/sketch/oov_contexts.h"
#include "support/suite.h"

enum { WORDS = 100, USE_BYTES = 40 };

/* Adds uses of "oov_word", each with one word, `first` and up, on its left. */
static void add_uses(oov_contexts *b, uint32_t first, uint32_t count)
{
    round_buffer d = round_buffer_new();
    vocabulary_add(&d.oov_words, span_of("oov_word"), hash_bytes(span_of("oov_word")), 0);
    d.tokens = COPY((uint32_t[]){OOV_FLAG}, 1);
    uint32_t kept[2 * WINDOW];
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        kept[i] = WORDS;
    for (kept[WINDOW - 1] = first; kept[WINDOW - 1] < first + count; kept[WINDOW - 1]++)
        oov_contexts_add(
            b, &d,
            &(windows){.term_count = WORDS, .kept = kept, .holes = &(hole){0, WINDOW}, .hole_count = 1});
    round_buffer_free(&d);
}

/* The words on the left of the uses that a newcomer of this name is given, as a set of bits. */
static uint64_t recalled(const oov_contexts *b, const char *name)
{
    vocabulary terms = vocabulary_new();
    vocabulary_add(&terms, span_of(name), hash_bytes(span_of(name)), 0);
    past_uses found = oov_contexts_recall(b, &terms, 0);
    uint64_t words = 0;
    for (const past_use *u = found.items; u != found.items + found.count; u++) {
        CU_ASSERT(u->term == 0 && u->contexts[WINDOW] == TERM_NONE);
        words |= u->contexts[WINDOW - 1] == TERM_NONE ? 0 : (uint64_t)1 << u->contexts[WINDOW - 1];
    }
    free(found.items);
    vocabulary_free(&terms);
    return words;
}

static oov_contexts *reloaded(oov_contexts *b, size_t uses)
{
    buffer bytes = {0};
    sink out = sink_to_buffer(&bytes);
    oov_contexts_save(b, &out);
    oov_contexts_free(b);
    source in = source_of(buffer_span(&bytes));
    b = oov_contexts_new(uses * USE_BYTES);
    oov_contexts_load(b, WORDS, &in);
    CU_ASSERT(!in.failed && in.left_bytes == 0);
    buffer_free(&bytes);
    return b;
}

static void the_oldest_uses_give_way_also_after_a_restart_with_other_memory(void)
{
    oov_contexts *b = oov_contexts_new(8 * USE_BYTES);
    add_uses(b, 0, 12);
    CU_ASSERT_EQUAL(recalled(b, "oov_word"), 0xff0);
    CU_ASSERT_EQUAL(recalled(b, "other"), 0);
    b = reloaded(b, 8);
    add_uses(b, 12, 4);
    CU_ASSERT_EQUAL(recalled(b, "oov_word"), 0xff00);
    b = reloaded(b, 3);
    add_uses(b, 16, 1);
    CU_ASSERT_EQUAL(recalled(b, "oov_word"), 0x1c000);
    oov_contexts_free(b);
}

static void contexts_follow_a_renumbering(void)
{
    oov_contexts *b = oov_contexts_new(8 * USE_BYTES);
    add_uses(b, 1, 3);
    oov_contexts_renumber(b, &(renumbering){(uint32_t[]){TERM_NONE, 0, TERM_NONE, 1}, 4, 2});
    CU_ASSERT_EQUAL(recalled(b, "oov_word"), 0x3);
    oov_contexts_free(b);
}

static void uses_decay(void)
{
    oov_contexts *b = oov_contexts_new(64 * USE_BYTES);
    add_uses(b, 0, 64);
    oov_contexts_decay(b, 0.25f, 1);
    int left = __builtin_popcountll(recalled(b, "oov_word"));
    CU_ASSERT(left >= 8 && left <= 24);
    oov_contexts_free(b);
}

SUITE(CASE(the_oldest_uses_give_way_also_after_a_restart_with_other_memory),
      CASE(contexts_follow_a_renumbering), CASE(uses_decay));
