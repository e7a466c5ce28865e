/* What is read from the uses of a word. */
#include "base/memory.h"
#include "meaning/senses/bigrams.h"
#include "meaning/senses/examples.h"
#include "meaning/senses/forms.h"
#include "support/planted.h"
#include "support/suite.h"

static void bigrams_are_repeated_neighbours_on_one_side(void)
{
    use_context uses[] = {read_use("bank", "t0w1 bank t0w2"), read_use("bank", "t0w1 bank t0w3"),
                          read_use("bank", "t0w2 bank t0w1"), read_use("bank", "t0w1 unknown bank")};
    bigrams table;
    bigrams_gather(&table, planted(), uses, COUNT_OF(uses));
    CU_ASSERT(table.count == 1);
    for (size_t i = 0; i < COUNT_OF(uses); i++) {
        bigram_pair found = bigrams_find(&table, &uses[i]);
        CU_ASSERT(found.sides[0] == (i < 2 ? 0 : BIGRAM_NONE) && found.sides[1] == BIGRAM_NONE);
    }
}

static void no_two_examples_are_copies(void)
{
    rng random = {3};
    use_context uses[5] = {use_in(&random, "bank", 1), use_in(&random, "bank", 1),
                           use_in(&random, "bank", 0)};
    uses[3] = uses[4] = uses[0];
    uses[4].words[0] = term_of("t1w29");
    uint32_t chosen[5];
    REQUIRE(examples_choose(uses, (float[]){0.9f, 0.5f, 0, 0.8f, 0.8f}, 5, chosen, 5) == 2);
    CU_ASSERT(chosen[0] == 0 && chosen[1] == 1);
}

static void a_context_has_its_places_and_casing(void)
{
    use_context c = read_use("bank", "Some t0w1 unknown Banks t0w2 here");
    REQUIRE(c.word_count == 2);
    CU_ASSERT(c.typed == CASING_CAPITAL && c.places[0] == -2 && c.places[1] == 1);
    CU_ASSERT(read_use("bank", "Some banks and a Bank").typed == CASING_CAPITAL);
    CU_ASSERT(read_use("bank", "Some bank here").typed == CASING_LOWER);
    CU_ASSERT(read_use("bank", "Over there. Bank here").typed == CASING_UNKNOWN);
    CU_ASSERT(read_use("bank", "The Bank of a Headline").typed == CASING_UNKNOWN);
    CU_ASSERT(read_use("bank", "all in lower bank case").typed == CASING_UNKNOWN);
    c = read_use("west_bank", "bank t0w1 west-bank");
    CU_ASSERT(c.word_count == 2 && c.places[1] == -1);
    CU_ASSERT(read_use("bank", "t0w1 bankrupt").word_count == 1 && read_use("bank", "").word_count == 0);
}

static void a_context_is_the_same_alone_as_in_its_story(void)
{
    use_context alone = read_use("bank", "The t0w1, bank t0w2."),
                within = read_use("bank", "So t1w1. The t0w1, bank t0w2. So t1w2.");
    CU_ASSERT(within.word_count == 2 && within.fingerprint == alone.fingerprint);
    CU_ASSERT(alone.joined[LEFT] == 0 && alone.joined[RIGHT] == 1);
    CU_ASSERT(read_use("bank", "The bank t0w1 t0w2.").fingerprint != alone.fingerprint);
}

static void forms_are_regular_inflections(void)
{
    static const char *const related[][2] = {
        {"tie", "tying"}, {"tied", "tie"}, {"bat", "batted"}, {"city", "cities"}, {"box", "boxes"}};
    static const char *const unrelated[][2] = {{"bat", "batter"}, {"a", "as"}, {"bar", "bares"}, {"", "s"}};
    for (size_t i = 0; i < COUNT_OF(related); i++)
        CU_ASSERT(forms_related(span_of(related[i][0]), span_of(related[i][1])));
    for (size_t i = 0; i < COUNT_OF(unrelated); i++)
        CU_ASSERT(!forms_related(span_of(unrelated[i][0]), span_of(unrelated[i][1])));
    uint32_t forms[FORMS_MAX];
    CU_ASSERT(forms_find(planted(), term_of("bank"), forms) == 1 && forms[0] == term_of("banks"));
}

SUITE(CASE(bigrams_are_repeated_neighbours_on_one_side), CASE(no_two_examples_are_copies),
      CASE(a_context_has_its_places_and_casing), CASE(a_context_is_the_same_alone_as_in_its_story),
      CASE(forms_are_regular_inflections));
