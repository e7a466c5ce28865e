/* How the drift detector sees single uses. */
#include "base/memory.h"
#include "base/quick_log.h"
#include "drift/frame.h"
#include "drift/likeness.h"
#include "drift/scene.h"
#include "support/newsroom.h"
#include "support/suite.h"

enum { WORD = NEWS_GUEST, GUEST_SEAT = 6, EACH = 20 };

/* A week in which WORD has so many stories of topic 0, then as many of topic 1 with a capital. */
typedef struct {
    newsroom *news;
    round_view round;
    space space;
} week;

static week open_week(void)
{
    week w = {.news = newsroom_new(1)};
    newsroom_tell(w.news, (news){.topic = 0, .guests = {WORD}}, EACH);
    newsroom_tell(w.news, (news){.topic = 1, .guests = {WORD}, .capitals = true}, EACH);
    w.round = newsroom_close(w.news);
    CU_ASSERT(space_update(&w.space, w.round.lexicon, 0, NULL));
    return w;
}

static void close_week(week *w)
{
    space_free(&w->space);
    newsroom_free(w->news);
}

static sighting use_in(const chunk *text, const space *s, uint32_t story)
{
    scene made = scene_new(text, s);
    sighting u =
        scene_sighting(&made, (spot){story, story, text->sentences[story].first_token + GUEST_SEAT}, 1);
    scene_free(&made);
    return u;
}

static void a_context_is_the_nearest_words_first(void)
{
    week w = open_week();
    const uint32_t *at = w.round.text->words + GUEST_SEAT;
    sighting u = use_in(w.round.text, &w.space, 0);
    const uint32_t expected[CONTEXT_SIZE] = {at[1], at[-1], at[2], at[-2], at[3], at[-3]};
    CU_ASSERT(memcmp(u.context, expected, sizeof expected) == 0);
    CU_ASSERT(u.neighbours[SIDE_LEFT] == at[-1] && u.neighbours[SIDE_RIGHT] == at[1]);
    close_week(&w);
}

static void a_capital_in_a_heading_says_nothing(void)
{
    week w = open_week();
    chunk text = *w.round.text;
    CU_ASSERT(use_in(&text, &w.space, EACH).flags == (SIGHTING_CASED | SIGHTING_CAPITAL));
    uint8_t *flags = NEW(uint8_t, text.token_count);
    memset(flags, TOKEN_JOINED | TOKEN_CAPITAL, text.token_count);
    text.flags = flags;
    CU_ASSERT(!(use_in(&text, &w.space, EACH).flags & SIGHTING_CASED));
    free(flags);
    close_week(&w);
}

static void uses_are_like_their_own_kind_and_none_vouches_for_itself(void)
{
    week w = open_week();
    sighting uses[2 * EACH];
    for (uint32_t i = 0; i < COUNT_OF(uses); i++)
        uses[i] = use_in(w.round.text, &w.space, i);
    trail t = {uses, .count = COUNT_OF(uses)};
    cloud *c = NEW(cloud, 1);
    cloud_fill(c, &w.space, &t);
    likeness_index index;
    likeness_prepare(&index, c, w.round.lexicon);

    bool members[TRAIL_USES_MAX] = {0};
    memset(members, true, EACH + 1); /* One of the other kind has strayed in. */
    likeness l;
    likeness_measure(&index, members, &l);
    for (uint32_t i = 0; i < COUNT_OF(uses); i++)
        CU_ASSERT(i < EACH ? likeness_of(&l, i) > 2 : likeness_of(&l, i) < 2);
    CU_ASSERT(likeness_of(&l, EACH) < 0);
    free(c);
    close_week(&w);
}

static void a_frame_is_the_kinds_of_the_neighbours_and_not_their_topic(void)
{
    week w = open_week();
    sighting uses[] = {use_in(w.round.text, &w.space, 0), use_in(w.round.text, &w.space, EACH)};
    trail t = {uses, .count = COUNT_OF(uses)};
    group first = {&t, {0}, 1}, second = {&t, {1}, 1};
    CU_ASSERT(frame_overlap(&w.space, &first, &second) == 2);
    uses[1].flags |= SIGHTING_CAPITAL_LEFT;
    CU_ASSERT(frame_overlap(&w.space, &first, &second) == 1);
    uses[1].neighbours[SIDE_RIGHT] = TERM_NONE;
    CU_ASSERT(frame_overlap(&w.space, &first, &second) == 0);
    close_week(&w);
}

static void the_axes_last_until_half_of_the_text_is_new(void)
{
    week w = open_week();
    uint32_t third = (uint32_t)w.round.lexicon->tokens / 3;
    CU_ASSERT(!space_update(&w.space, w.round.lexicon, third, NULL));
    CU_ASSERT(space_update(&w.space, w.round.lexicon, third, NULL));
    CU_ASSERT(!space_update(&w.space, w.round.lexicon, third, NULL));
    close_week(&w);
}

static void the_kernels_agree(void)
{
    week w = open_week();
    const point_kernels *both[] = {&points_plain, points_best()};
    point blends[2][EACH];
    float sums[2][SPACE_DIMENSIONS], products[2][EACH];
    for (size_t k = 0; k < 2; k++) {
        for (size_t i = 0; i < EACH; i++) {
            const int8_t *parts[BLEND_PARTS];
            for (size_t part = 0; part < BLEND_PARTS; part++)
                parts[part] = w.space.rows[i * part];
            both[k]->blend(parts, (uint8_t[BLEND_PARTS]){70, 49, 0, 35, 1, 29, (uint8_t)i, 9}, blends[k][i]);
        }
        both[k]->sum(blends[k], (uint16_t[]){3, 3}, 2, 0.25f / POINT_LENGTH, sums[k]);
        both[k]->project(blends[k], EACH, sums[k], 2.f / POINT_LENGTH, products[k]);
        CU_ASSERT_DOUBLE_EQUAL(products[k][3], 1, 0.02);

        const point peak = {INT8_MAX};
        point overflowed;
        both[k]->blend((const int8_t *[]){peak, peak, peak, peak, peak, peak, peak, peak},
                       (uint8_t[BLEND_PARTS]){200, 0, 200}, overflowed);
        CU_ASSERT(overflowed[0] == POINT_LENGTH);
    }
    CU_ASSERT(memcmp(blends[0], blends[1], sizeof blends[0]) == 0);
    for (size_t i = 0; i < EACH; i++)
        CU_ASSERT(products[0][i] == products[1][i]);
    close_week(&w);
}

static void the_quick_logarithm_is_close(void)
{
    for (int step = -2000; step <= 2000; step++)
        CU_ASSERT_DOUBLE_EQUAL(quick_log(expf((float)step / 100)), step / 100.0, 1e-4);
}

SUITE(CASE(a_context_is_the_nearest_words_first), CASE(a_capital_in_a_heading_says_nothing),
      CASE(uses_are_like_their_own_kind_and_none_vouches_for_itself),
      CASE(a_frame_is_the_kinds_of_the_neighbours_and_not_their_topic),
      CASE(the_axes_last_until_half_of_the_text_is_new), CASE(the_kernels_agree),
      CASE(the_quick_logarithm_is_close));
