#include "base/memory.h"
#include "meaning/drift/scorer.h"
#include "support/suite.h"

#include <math.h>

/* A noun phrase without a past, in 12 varied stories on 8 days. */
static features plain_phrase(void)
{
    features f = {.stories = log1pf(12),
                  .days = log1pf(8),
                  .repetition = 0.4F,
                  .plain = 0.9F,
                  .reported = 0.2F,
                  .left_variety = 0.9F,
                  .right_variety = 0.9F,
                  .coverage = 0.6F,
                  .ends_phrase = 0.8F,
                  .head_noun = 0.8F,
                  .rarest_word = 1.5F,
                  .commonest_word = 4,
                  .calmest_word = 0.3F};
    features_set_counts(&f, (story_counts){12, 0, 1e6, 2e7});
    return f;
}

/* Half of its stories put it in quotation marks, and three say so-called. */
static features marked_phrase(void)
{
    features f = plain_phrase();
    f.quoted = sqrtf(0.5F);
    f.quoted_stories = f.quoted_and_plain = log1pf(6);
    f.named = 0.5F;
    f.named_stories = log1pf(3);
    return f;
}

static void a_burst_is_a_trend_and_writers_marks_make_it_sure(void)
{
    features plain = plain_phrase(), marked = marked_phrase();
    CU_ASSERT(score_language(&plain) > 0.02F && score_language(&plain) < 0.3F);
    CU_ASSERT(score_language(&marked) > 0.68F && score_language(&marked) < 1);
}

static float odds(const features *f)
{
    return score_language(f) / (1 - score_language(f));
}

static void each_other_explanation_cuts_the_odds_to_a_third(void)
{
    features marked = marked_phrase(), old = marked, title = marked, piece = marked, remark = marked;
    features_set_counts(&old, (story_counts){12, 60, 1e6, 2e7});
    title.capitalised = 1;
    title.quoted_title = title.quoted;
    piece.fixed_neighbour = 0.9F;
    piece.left_variety = 0.3F;
    remark.reported = remark.among_quotes = 0.8F;
    const features *others[] = {&old, &title, &piece, &remark};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        CU_ASSERT(odds(others[i]) < odds(&marked) / 3);
}

static void only_a_word_that_was_taken_over_is_a_new_name_and_a_person_less_so(void)
{
    features word = plain_phrase();
    word.ordinary_word = word.capitalised = word.taken_over = 1;
    CU_ASSERT(score_name(&word) == 0);
    word.may_be_new_name = 1;
    features person = word;
    person.personal = 0.4F;
    person.beside_name = person.beside_capital = 0.5F;
    CU_ASSERT(score_name(&word) > 0 && score_name(&person) < score_name(&word) / 2);
}

SUITE(CASE(a_burst_is_a_trend_and_writers_marks_make_it_sure),
      CASE(each_other_explanation_cuts_the_odds_to_a_third),
      CASE(only_a_word_that_was_taken_over_is_a_new_name_and_a_person_less_so));
