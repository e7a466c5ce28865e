#include "meaning/drift/alert_policy.h"
#include "support/suite.h"

enum { FIRST_DAY = 15000, WEEKS = 52 };

/* Whether a middling term is an alert, after a year of weekly findings that scored better. */
static bool alerts_after(cause weekly, bool is_from_inventory)
{
    watchlist asked = {.alerts_per_month = 30, .muted_words = vocabulary_new()};
    alert_policy p = alert_policy_new(FIRST_DAY);
    for (int32_t week = 1; week <= WEEKS; week++) {
        alert_policy_decide(&p, &asked,
                            &(finding){.family = (uint64_t)week,
                                       .cause = weekly,
                                       .score = 0.6F,
                                       .is_from_inventory = is_from_inventory});
        alert_policy_advance(&p, FIRST_DAY + 7 * week);
    }
    finding term = {.cause = CAUSE_NEW_TERM, .score = 0.5F};
    alert_policy_decide(&p, &asked, &term);
    alert_policy_free(&p);
    vocabulary_free(&asked.muted_words);
    return term.is_alert;
}

static void better_terms_raise_the_bar_for_terms_and_changes_of_sense_do_not(void)
{
    CU_ASSERT_FALSE(alerts_after(CAUSE_NEW_TERM, false));
    CU_ASSERT_TRUE(alerts_after(CAUSE_SENSE_SHIFT, true));
}

SUITE(CASE(better_terms_raise_the_bar_for_terms_and_changes_of_sense_do_not));
