#include "engine/learner/publisher.h"
#include "support/suite.h"

/* On an endless stream, decay takes as many tokens as come. */
static void new_text_outgrows_a_snapshot_though_the_model_keeps_its_size(void)
{
    publisher p = {0};
    const double steady = 10e6, tiny = 1000;
    publisher_note_text(&p, 100000);
    CU_ASSERT(!publisher_is_outgrown(&p, tiny));
    publisher_note_text(&p, 300000);
    CU_ASSERT(!publisher_is_outgrown(&p, steady) && publisher_is_outgrown(&p, tiny));
    publisher_note_text(&p, 200000);
    CU_ASSERT(publisher_is_outgrown(&p, steady));
}

SUITE(CASE(new_text_outgrows_a_snapshot_though_the_model_keeps_its_size));
