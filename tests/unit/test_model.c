#include "base/memory.h"
#include "meaning/senses/direction_sum.h"
#include "support/stories.h"
#include "support/suite.h"

#include <math.h>

static const int64_t START_S = 1262304000, YEAR_S = 365 * DAY_S; /* 2010-01-01 */

static model *model_with(unsigned stories, pool *threads)
{
    model_config config = story_config();
    model *m = model_new(&config, threads);
    story_tell_many(m, &(rng){1}, START_S, stories);
    return m;
}

static const lexicon *look(model *m)
{
    return model_preview(m, PREVIEW_QUICK).lexicon;
}

static float count_of(const lexicon *lex, const char *word)
{
    uint32_t term = lexicon_find(lex, span_of(word));
    return term == TERM_NONE ? 0 : lex->counts[term];
}

static void direction_of(const lexicon *lex, const char *word, float *out)
{
    uint32_t term = lexicon_find(lex, span_of(word));
    REQUIRE(term != TERM_NONE);
    lexicon_direction(lex, term, out);
}

static float cosine(const lexicon *lex, const char *one, const char *other)
{
    float a[DIMENSIONS_MAX], b[DIMENSIONS_MAX];
    direction_of(lex, one, a);
    direction_of(lex, other, b);
    return vector_dot(a, b, lex->dimensions);
}

static bool all_finite(const lexicon *lex)
{
    float v[DIMENSIONS_MAX],
        sum = vector_dot(lex->atoms, lex->atoms, (size_t)lex->atom_count * lex->dimensions);
    for (uint32_t term = 0; term < lex->term_count; term++) {
        vector_from_half(v, lexicon_vector(lex, term), lex->dimensions);
        sum += vector_dot(v, v, lex->dimensions) + lex->counts[term] +
               lex->code_weights[(size_t)term * CODE_SIZE];
    }
    return isfinite(sum);
}

static buffer saved(model *m)
{
    buffer bytes = {0};
    sink s = sink_to_buffer(&bytes);
    model_save(m, &s);
    return bytes;
}

static void a_word_of_two_topics_has_an_atom_of_each(void)
{
    model *m = model_with(1000, NULL);
    const lexicon *lex = model_preview(m, PREVIEW_THOROUGH).lexicon;
    CU_ASSERT(cosine(lex, "t3w1", "t3w2") > cosine(lex, "t3w1", "t4w2") + 0.4f);
    const uint16_t *code = lex->code_atoms + (size_t)lexicon_find(lex, span_of("bank")) * CODE_SIZE;
    static const char *const cues[] = {"t0w0", "t1w0"};
    for (size_t topic = 0; topic < 2; topic++) {
        float cue[DIMENSIONS_MAX], best = 0;
        direction_of(lex, cues[topic], cue);
        for (size_t k = 0; k < CODE_SIZE && code[k] != ATOM_NONE; k++)
            best = fmaxf(best, vector_dot(cue, lexicon_atom(lex, code[k]), lex->dimensions));
        CU_ASSERT(best > 0.5f);
    }
    model_free(m);
}

static void threads_previews_and_restarts_leave_no_trace(void)
{
    pool *threads = pool_new(4);
    model_config config = story_config();
    model *calm = model_new(&config, NULL), *busy = model_new(&config, threads);
    rng calm_text = {2}, busy_text = {2};
    for (int64_t step = 0; step < 4; step++) {
        story_tell_many(calm, &calm_text, START_S + step * YEAR_S / 4, 70);
        story_tell_many(busy, &busy_text, START_S + step * YEAR_S / 4, 70);
        model_preview(busy, step == 2 ? PREVIEW_THOROUGH : PREVIEW_QUICK);
        if (step == 1) {
            buffer bytes = saved(busy);
            source in = source_of(buffer_span(&bytes));
            model_free(busy);
            busy = model_load(&config, threads, &in);
            REQUIRE(busy && in.left_bytes == 0);
            buffer_free(&bytes);
        }
    }
    buffer a = saved(calm), b = saved(busy);
    CU_ASSERT(span_equal(buffer_span(&a), buffer_span(&b)));
    buffer_free(&a);
    buffer_free(&b);
    model_free(calm);
    model_free(busy);
    pool_free(threads);
}

static void a_word_used_once_a_round_gets_in(void)
{
    model *m = model_with(0, NULL);
    for (int round = 0; round < 20; round++) {
        story_tell(m, START_S, "slowcomer");
        model_learn(m);
    }
    CU_ASSERT_EQUAL(count_of(look(m), "slowcomer"), 20);
    model_free(m);
}

static void a_word_enters_with_the_contexts_of_its_earlier_uses(void)
{
    model *m = model_with(1000, NULL);
    for (int round = 0; round < 4; round++) {
        story_tell(m, START_S, "t3w11 t3w12 t3w13 t3w14 slowcomer t3w15 t3w16 t3w17 t3w18");
        model_learn(m);
    }
    CU_ASSERT_EQUAL(count_of(look(m), "slowcomer"), 0);
    story_tell(m, START_S, "slowcomer");
    CU_ASSERT(cosine(look(m), "slowcomer", "t3w14") > 0.2f);
    CU_ASSERT(cosine(look(m), "slowcomer", "t1w14") < 0.1f);
    model_free(m);
}

static void a_new_word_gets_in_after_a_million_one_off_tokens(void)
{
    model *m = model_with(0, NULL);
    buffer text = {0};
    for (unsigned story = 0; story < 100; story++) {
        buffer_truncate(&text, 0);
        for (unsigned i = 0; i < 10000; i++)
            buffer_printf(&text, "x%u ", story * 10000 + i);
        story_tell(m, START_S, text.data);
    }
    for (int i = 0; i < 12; i++) {
        story_tell(m, START_S, "newcomer");
        model_learn(m);
    }
    CU_ASSERT_EQUAL(look(m)->term_count, 1);
    CU_ASSERT_EQUAL(count_of(look(m), "newcomer"), 12);
    buffer_free(&text);
    model_free(m);
}

static void five_words_repeated_for_ten_million_tokens_stay_finite(void)
{
    model *m = model_with(0, NULL);
    buffer text = {0};
    for (int i = 0; i < 20000; i++)
        buffer_printf(&text, "a b c d e ");
    for (int story = 0; story < 100; story++)
        story_tell(m, START_S, text.data);
    const lexicon *lex = model_preview(m, PREVIEW_THOROUGH).lexicon;
    CU_ASSERT_EQUAL(count_of(lex, "c"), 2e6f);
    CU_ASSERT(all_finite(lex));
    buffer_free(&text);
    model_free(m);
}

static void a_long_silence_forgets_nothing(void)
{
    model *m = model_with(150, NULL);
    float before = count_of(look(m), "t1w1");
    for (int story = 0; story < 40; story++)
        story_tell(m, START_S + 300 * YEAR_S, "alpha beta gamma");
    const lexicon *lex = model_preview(m, PREVIEW_THOROUGH).lexicon;
    CU_ASSERT(before > 0 && count_of(lex, "t1w1") == before);
    CU_ASSERT_EQUAL(lex->time_s, START_S + 300 * YEAR_S);
    CU_ASSERT_EQUAL(count_of(lex, "alpha"), 40);
    CU_ASSERT(all_finite(lex));
    CU_ASSERT_EQUAL(model_get_stats(m).terms_evicted, 0);
    model_free(m);
}

static void the_end_of_a_long_line_is_counted(void)
{
    model *m = model_with(0, NULL);
    buffer text = {0};
    story_write(&text, &(rng){3}, 0, 49950);
    for (int i = 0; i < 25; i++)
        buffer_printf(&text, "tail t0w%d ", i);
    story_tell(m, TIME_NONE, text.data);
    CU_ASSERT_EQUAL(count_of(look(m), "tail"), 25);
    buffer_free(&text);
    model_free(m);
}

static void stray_dates_decay_nothing_but_time_with_text_does(void)
{
    model_config config = story_config();
    model *m = model_new(&config, NULL);
    for (int story = 0; story < 64; story++)
        story_tell(m, START_S + (story >= 30 && story < 50 ? 89 * YEAR_S : 0), "marker");
    CU_ASSERT_EQUAL(count_of(look(m), "marker"), 64);
    CU_ASSERT_EQUAL(look(m)->time_s, START_S);
    for (int64_t day = 0; day <= 2 * YEAR_S / DAY_S; day++)
        story_tell(m, START_S + day * DAY_S, "later");
    CU_ASSERT_DOUBLE_EQUAL(count_of(look(m), "marker"), 16, 1);
    model_free(m);
}

static void an_unused_word_fades_but_stays(void)
{
    model *m = model_with(150, NULL);
    for (int64_t month = 0; month < 240; month++)
        story_tell(m, START_S + month * 30 * DAY_S, "alpha beta gamma");
    const lexicon *lex = model_preview(m, PREVIEW_THOROUGH).lexicon;
    CU_ASSERT(count_of(lex, "t1w1") > 0 && count_of(lex, "t1w1") < 1);
    CU_ASSERT(all_finite(lex));
    model_free(m);
}

static void an_invited_phrase_enters_at_its_next_use(void)
{
    model *m = model_with(150, NULL);
    model_admit(m, span_of("fiscal_cliff"));
    story_tell(m, START_S, "a fiscal cliff and a debt ceiling");
    CU_ASSERT_EQUAL(count_of(look(m), "fiscal_cliff"), 1);
    CU_ASSERT_EQUAL(count_of(look(m), "debt"), 0);
    model_free(m);
}

static buffer bytes_of(const lexicon *lex)
{
    buffer bytes = {0};
    sink s = sink_to_buffer(&bytes);
    lexicon_put(&s, lex);
    return bytes;
}

static void a_copy_that_takes_only_the_moved_vectors_equals_the_lexicon(void)
{
    model *m = model_with(1000, NULL);
    lexicon copy = {0};
    lexicon_copy(&copy, model_learn(m).lexicon, NULL, 0);
    for (int n = 0; n < 8; n++) {
        story_tell(m, START_S, "t3w11 t3w12 newcomer t3w13 t1w2 t1w3");
        round_view round = model_learn(m);
        CU_ASSERT(round.moved_count < round.lexicon->term_count);
        lexicon_copy(&copy, round.lexicon, round.moved, round.moved_count);
        buffer ours = bytes_of(&copy), theirs = bytes_of(round.lexicon);
        CU_ASSERT(span_equal(buffer_span(&ours), buffer_span(&theirs)));
        buffer_free(&ours);
        buffer_free(&theirs);
    }
    CU_ASSERT(count_of(&copy, "newcomer") > 0);
    lexicon_free_copy(&copy);
    model_free(m);
}

static void a_sum_of_directions_equals_the_directions_summed(void)
{
    model *m = model_with(300, NULL);
    const lexicon *lex = look(m);
    float target[DIMENSIONS_MAX], direction[DIMENSIONS_MAX], quick[DIMENSIONS_MAX],
        plain[DIMENSIONS_MAX] = {0};
    direction_of(lex, "t1w1", target);
    direction_sum sum;
    direction_sum_begin(&sum, lex, target, quick);
    REQUIRE(lex->term_count > 2 * DIRECTIONS_HELD);
    for (uint32_t term = 0; term < lex->term_count; term++) {
        lexicon_direction(lex, term, direction);
        vector_add(plain, (float)(term % 3), direction, lex->dimensions);
        term_direction d = direction_sum_measure(&sum, term);
        direction_sum_add(&sum, &d, (float)(term % 3));
        CU_ASSERT_DOUBLE_EQUAL(d.cosine, vector_dot(direction, target, lex->dimensions), 1e-4);
    }
    direction_sum_end(&sum);
    vector_add(quick, -1, plain, lex->dimensions);
    CU_ASSERT(vector_peak(quick, lex->dimensions) < 1e-3f);
    model_free(m);
}

static void a_phrase_becomes_a_term_and_its_words_keep_their_uses(void)
{
    model *m = model_with(100, NULL);
    rng random = {4};
    buffer text = {0};
    for (int story = 0; story < 40; story++) {
        buffer_truncate(&text, 0);
        story_write(&text, &random, 5, 20);
        buffer_printf(&text, "fiscal cliff ");
        story_write(&text, &random, 5, 20);
        story_tell(m, START_S, text.data);
    }
    const lexicon *lex = model_preview(m, PREVIEW_THOROUGH).lexicon;
    CU_ASSERT_EQUAL(count_of(lex, "fiscal_cliff"), 40);
    CU_ASSERT_EQUAL(count_of(lex, "cliff"), 40);
    CU_ASSERT(cosine(lex, "fiscal_cliff", "t5w1") > cosine(lex, "fiscal_cliff", "t6w1") + 0.2f);
    buffer_free(&text);
    model_free(m);
}

static void bytes_cut_short_are_refused(void)
{
    model_config config = story_config();
    model *m = model_with(80, NULL);
    buffer state = saved(m), view = {0};
    sink to_view = sink_to_buffer(&view);
    lexicon_put(&to_view, look(m));
    lexicon lex;
    REQUIRE(lexicon_view(buffer_span(&view), &lex, NULL) == OK);
    CU_ASSERT_EQUAL(count_of(&lex, "t1w1"), count_of(look(m), "t1w1"));
    rng random = {5};
    for (int trial = 0; trial < 30; trial++) {
        source in = source_of((span){state.data, rng_below(&random, (uint32_t)state.size)});
        CU_ASSERT_PTR_NULL(model_load(&config, NULL, &in));
        CU_ASSERT_EQUAL(lexicon_view((span){view.data, rng_below(&random, (uint32_t)view.size)}, &lex, NULL),
                        ERR_CORRUPT);
    }
    buffer_free(&state);
    buffer_free(&view);
    model_free(m);
}

SUITE(CASE(a_word_of_two_topics_has_an_atom_of_each), CASE(threads_previews_and_restarts_leave_no_trace),
      CASE(a_word_used_once_a_round_gets_in), CASE(a_word_enters_with_the_contexts_of_its_earlier_uses),
      CASE(a_new_word_gets_in_after_a_million_one_off_tokens),
      CASE(five_words_repeated_for_ten_million_tokens_stay_finite), CASE(a_long_silence_forgets_nothing),
      CASE(an_unused_word_fades_but_stays), CASE(an_invited_phrase_enters_at_its_next_use),
      CASE(the_end_of_a_long_line_is_counted), CASE(stray_dates_decay_nothing_but_time_with_text_does),
      CASE(a_phrase_becomes_a_term_and_its_words_keep_their_uses), CASE(bytes_cut_short_are_refused),
      CASE(a_copy_that_takes_only_the_moved_vectors_equals_the_lexicon),
      CASE(a_sum_of_directions_equals_the_directions_summed));
