#include "meaning/senses/lineup.h"
#include "support/planted.h"
#include "support/suite.h"

/* The comet is used in topic 9, of which its vector knows nothing. */
static size_t comet_witnesses(void *state, uint32_t term, use_context *out)
{
    size_t count = term == term_of("comet") ? 100 : 0;
    for (size_t i = 0; i < count; i++)
        out[i] = use_in(state, "comet", i % 2 ? 2 : 9);
    return count;
}

static bool picks_first(const lineup_panel *p, judge j, uint32_t suspects_as_bits)
{
    for (size_t i = 0; i < p->guilty_count; i++)
        suspects_as_bits ^= 1u << p->picks[j][i];
    return suspects_as_bits == 0;
}

static void the_lineup_uses_forms_and_company(void)
{
    enum { BANK = 100, COMET };
    suspect suspects[STORY_TOPICS];
    for (unsigned t = 0; t < STORY_TOPICS; t++) {
        suspects[t] = (suspect){.owner = t < 2 || t == 7    ? BANK
                                         : t == 2 || t == 9 ? COMET
                                                            : t,
                                .clue_count = 8};
        for (unsigned i = 0; i < 8; i++)
            suspects[t].clues[i] = FILLERS + (20 + i) * STORY_TOPICS + t;
    }
    rng random = {1};
    lineup *l = lineup_new(planted(), suspects, STORY_TOPICS, comet_witnesses, &random);
    lineup_panel p;
    lineup_study(l, term_of("bank"), BANK);
    lineup_parade(l, 8, &random, &p);
    CU_ASSERT(p.count == 8 && p.guilty_count == 3 && picks_first(&p, JUDGE_USES, 1 << 0 | 1 << 1 | 1 << 7));
    CU_ASSERT(p.picks[JUDGE_VECTOR][0] == 0 && picks_first(&p, JUDGE_PAPER, 1 << 0 | 1 << 1 | 1 << 7));
    lineup_study(l, term_of("comet"), COMET);
    lineup_parade(l, 20, &random, &p);
    CU_ASSERT(p.count == STORY_TOPICS && picks_first(&p, JUDGE_USES, 1 << 2 | 1 << 9));
    lineup_free(l);
}

SUITE(CASE(the_lineup_uses_forms_and_company));
