/* Inducing, reviewing and teaching a word's senses. */
#include "base/memory.h"
#include "base/scan.h"
#include "meaning/senses/changepoint.h"
#include "meaning/senses/forms.h"
#include "meaning/senses/reconcile.h"
#include "meaning/senses/sense_id.h"
#include "meaning/senses/taught_sense.h"
#include "meaning/senses/wsi.h"
#include "support/planted.h"
#include "support/suite.h"

#include <math.h>
#include <stdio.h>

enum { USES = 200 };

/* A word's uses, and the senses that are induced from them. */
typedef struct {
    background text;
    encoder encoder;
    use_context items[2 * USES];
    size_t count;
    encoded_uses uses;
    lexeme *lexeme;
    tagger *tagger;
    rng random;
} study;

static study *study_new(const char *word)
{
    study *s = NEW(study, 1);
    background_measure(&s->text, planted());
    encoder_focus(&s->encoder, &s->text, span_of(word), &(bag){0});
    s->random = (rng){7};
    return s;
}

/* They are dated a day apart, in the order of adding. */
static void add_uses(study *s, const char *form, unsigned topic, size_t count)
{
    for (; count > 0; count--, s->count++) {
        s->items[s->count] = use_in(&s->random, form, topic);
        s->items[s->count].borrowed = !span_equal(span_of(form), s->encoder.spelling);
        s->items[s->count].time_s = (int64_t)s->count * DAY_S;
    }
    encoded_uses_free(&s->uses);
    s->uses = encoder_embed_all(&s->encoder, s->items, s->count);
}

/* Gives new senses ids, and reads the lexeme again. */
static void refresh(study *s)
{
    for (size_t k = 0; k < s->lexeme->count; k++)
        if (!s->lexeme->senses[k].id)
            s->lexeme->senses[k].id = memory_printf("%s#n%zu", s->lexeme->word, k);
    tagger_free(s->tagger);
    s->tagger = tagger_new(&s->text, s->lexeme);
}

static study *review(study *s)
{
    lexeme *fresh = wsi_induce(&s->encoder, &(bag){0}, &s->uses);
    if (s->lexeme) {
        reconcile(s->lexeme, fresh, &s->text, &s->uses);
        lexeme_free(fresh);
    } else {
        s->lexeme = fresh;
    }
    refresh(s);
    return s;
}

/* The last `minor_count` uses are of the minor topic. */
static study *senses_from(const char *word, unsigned major, unsigned minor, size_t minor_count)
{
    study *s = study_new(word);
    add_uses(s, word, major, USES - minor_count);
    add_uses(s, word, minor, minor_count);
    return review(s);
}

static study *senses_unheard(const char *word)
{
    study *s = study_new(word);
    add_uses(s, word, 0, 0);
    return review(s);
}

static void study_free(study *s)
{
    tagger_free(s->tagger);
    lexeme_free(s->lexeme);
    encoded_uses_free(&s->uses);
    free(s);
}

static bool is_about(const study *s, size_t index, unsigned topic)
{
    size_t fitting = 0, count = 0;
    for (span rest = span_of(tagger_sense(s->tagger, index)->words); rest.size; count++)
        fitting += topic_of(lexicon_find(planted(), span_split(&rest, ' '))) == topic;
    return count >= 10 && fitting + 1 >= count;
}

/* How many of so many new uses in a topic get the sense. */
static size_t tagged(study *s, unsigned topic, int index, size_t count)
{
    size_t agreeing = 0;
    for (; count > 0; count--) {
        use_context use = use_in(&s->random, s->lexeme->word, topic);
        agreeing += tagger_tag(s->tagger, &use).index == index;
    }
    return agreeing;
}

static void two_meanings_give_two_senses(void)
{
    study *s = senses_from("bank", 0, 1, 60);
    REQUIRE(tagger_count(s->tagger) == 2);
    CU_ASSERT(is_about(s, 0, 0) && is_about(s, 1, 1));
    CU_ASSERT(tagged(s, 0, 0, 50) >= 49 && tagged(s, 1, 1, 50) >= 49);
    const sense *first = tagger_sense(s->tagger, 0), *second = tagger_sense(s->tagger, 1);
    CU_ASSERT(first->weight > second->weight && second->weight > 0.3f);
    study_free(s);
}

static void one_meaning_gives_one_sense_though_its_topic_has_twin_atoms(void)
{
    REQUIRE(planted()->atom_count > 2 * STORY_TOPICS);
    for (unsigned topic = 0; topic < STORY_TOPICS; topic++) {
        char word[16];
        snprintf(word, sizeof word, "t%uw20", topic);
        study *heard = senses_from(word, topic, topic, 0), *unheard = senses_unheard(word);
        CU_ASSERT(tagger_count(heard->tagger) == 1 && is_about(heard, 0, topic));
        CU_ASSERT(tagger_count(unheard->tagger) == 1 && is_about(unheard, 0, topic));
        study_free(heard);
        study_free(unheard);
    }
}

static void two_subjects_are_one_sense_if_the_same_words_serve_in_both(void)
{
    study *s = senses_from("season0", 10, 11, 80);
    CU_ASSERT(tagger_count(s->tagger) == 1 && tagged(s, 10, 0, 50) + tagged(s, 11, 0, 50) >= 85);
    study_free(s);
}

/* The word is mostly used in topic 0, and its plural only in topic 1. */
static size_t senses_with_plural(size_t own_minor_count)
{
    study *s = study_new("bank");
    add_uses(s, "bank", 0, USES - own_minor_count);
    add_uses(s, "bank", 1, own_minor_count);
    add_uses(s, "banks", 1, USES / 2);
    size_t count = tagger_count(review(s)->tagger);
    study_free(s);
    return count;
}

static void the_plural_lends_evidence_but_has_no_sense_of_its_own(void)
{
    CU_ASSERT(senses_with_plural(6) == 2 && senses_with_plural(0) == 1);
    CU_ASSERT(forms_plural(planted(), term_of("bank")) == term_of("banks"));
    CU_ASSERT(forms_plural(planted(), term_of("west_bank")) == TERM_NONE);
}

static void a_rare_sense_is_found_and_an_unused_one_is_dropped(void)
{
    study *rare = senses_from("seal", 3, 4, 8), *unused = senses_from("bank", 0, 1, 0);
    CU_ASSERT(tagger_count(rare->tagger) == 2 && is_about(rare, 1, 4));
    CU_ASSERT(tagger_count(unused->tagger) == 1 && is_about(unused, 0, 0));
    study_free(rare);
    study_free(unused);
}

static void vectors_alone_give_the_senses(void)
{
    study *s = senses_unheard("bank");
    REQUIRE(tagger_count(s->tagger) == 2);
    CU_ASSERT(is_about(s, 0, 0) && is_about(s, 1, 1) && tagged(s, 1, 1, 10) == 10);
    study_free(s);
}

static void a_meaning_that_was_never_met_gets_no_sense(void)
{
    for (size_t minor_count = 0; minor_count <= 60; minor_count += 60) {
        study *s = senses_from("bank", 0, 1, minor_count);
        for (unsigned topic = 2; topic < STORY_TOPICS; topic++)
            CU_ASSERT(tagged(s, topic, SENSE_NONE, 10) >= 9);
        use_context unknown = read_use("bank", "zzz bank qqq");
        CU_ASSERT(tagger_tag(s->tagger, &unknown).index == SENSE_NONE);
        study_free(s);
    }
}

static void a_mixed_context_is_tagged_with_doubt(void)
{
    study *s = senses_from("bank", 0, 1, 100);
    use_context clear = use_in(&s->random, "bank", 0),
                mixed = read_use("bank", "t0w25 t1w25 f1 bank f2 t1w26 t0w26");
    CU_ASSERT(tagger_tag(s->tagger, &clear).confidence > 0.85f);
    CU_ASSERT(fabsf(tagger_tag(s->tagger, &mixed).chances[0] - 0.5f) < 0.4f);
    study_free(s);
}

static void a_sense_that_came_late_has_an_onset(void)
{
    study *s = senses_from("bank", 0, 1, 60);
    CU_ASSERT(tagger_sense(s->tagger, 0)->onset_s == TIME_NONE);
    int64_t late_days = tagger_sense(s->tagger, 1)->onset_s / DAY_S - (USES - 60);
    CU_ASSERT(late_days >= 0 && late_days <= 5);
    use_context doubtful = read_use("bank", "t0w25 t1w24 t1w25 bank t1w26 t1w27");
    CU_ASSERT(tagger_tag(s->tagger, &doubtful).nearest == 1);
    doubtful.time_s = DAY_S;
    CU_ASSERT(tagger_tag(s->tagger, &doubtful).nearest == 0);
    study_free(s);
}

static void a_review_keeps_ids_adds_senses_and_drops_none(void)
{
    study *s = senses_from("bank", 0, 1, 0);
    add_uses(s, "bank", 1, USES);
    REQUIRE(tagger_count(review(s)->tagger) == 2);
    CU_ASSERT(is_about(s, 0, 0) && is_about(s, 1, 1));
    s->count = 0;
    add_uses(s, "bank", 1, USES);
    for (int round = 0; round < 3; round++)
        REQUIRE(tagger_count(review(s)->tagger) == 2);
    CU_ASSERT(s->lexeme->count == 2 && tagged(s, 0, 0, 20) >= 18 && tagged(s, 1, 1, 20) >= 18);
    study_free(s);
}

/* The lexeme starts with the same sense twice. */
static void twins_are_merged_unless_a_user_has_taken_one_up(void)
{
    for (int is_followed = 0; is_followed < 2; is_followed++) {
        study *s = senses_from("comet", 2, 2, 0);
        sense *twin = lexeme_add(s->lexeme);
        sense_add_prototype(twin, prototype_copy(s->lexeme->senses->prototypes));
        twin->is_followed = is_followed;
        review(review(s));
        twin = &s->lexeme->senses[1];
        CU_ASSERT(twin->successor == (is_followed ? SENSE_NONE : 0) && twin->merge_is_untold == !is_followed);
        CU_ASSERT(tagger_index(s->tagger, lexeme_find(s->lexeme, span_of("comet#n1"))) == is_followed);
        study_free(s);
    }
}

static void a_review_takes_no_sentences_from_a_named_sense(void)
{
    study *s = senses_from("bank", 0, 1, 0);
    add_uses(s, "bank", 1, 60);
    sense *named = s->lexeme->senses;
    named->name = memory_printf("both");
    named->prototypes->kind = PROTOTYPE_PINNED;
    for (size_t i = 0; i < s->count; i += 2)
        bag_add(&named->prototypes->remembered, s->items[i].fingerprint, 1);
    prototype_settle_memory(named->prototypes, TURN_SEEN);
    CU_ASSERT(tagger_count(review(s)->tagger) == 1);
    CU_ASSERT(tagger_tag(s->tagger, &s->items[USES]).index == 0);
    study_free(s);
}

static int teach(study *s, unsigned topic)
{
    add_uses(s, s->lexeme->word, topic, 5);
    int place = taught_sense_teach(s->lexeme, &s->encoder, &s->uses, 5, SENSE_NONE);
    s->count -= 5;
    refresh(s);
    return place;
}

static void a_lesson_splits_a_sense_and_undoing_it_joins_them_again(void)
{
    study *s = senses_from("season0", 10, 11, 60);
    REQUIRE(teach(s, 11) == 1);
    CU_ASSERT(tagged(s, 10, 0, 20) >= 18 && tagged(s, 11, 1, 20) >= 18);
    CU_ASSERT(!taught_sense_undo(s->lexeme, &s->text, 0) && taught_sense_undo(s->lexeme, &s->text, 1));
    refresh(s);
    CU_ASSERT(tagger_count(s->tagger) == 1 && tagger_index(s->tagger, 1) == 0 && tagged(s, 11, 0, 20) >= 16);
    study_free(s);
}

static void a_lesson_names_a_known_meaning_and_adds_an_unknown_one(void)
{
    study *s = senses_from("bank", 0, 1, 60);
    CU_ASSERT(teach(s, 1) == 1 && teach(s, 7) == 2);
    CU_ASSERT(tagged(s, 0, 0, 20) >= 19 && tagged(s, 1, 1, 20) >= 19 && tagged(s, 7, 2, 20) >= 18);
    study_free(s);
}

static void a_label_has_phrases_first_and_no_word_twice(void)
{
    sense s = {.phrases = (char[]){"housing bubble,tech bubble,bubble burst"},
               .words = (char[]){"housing prices real_estate tech market crash"}};
    char *label = sense_label(&s);
    CU_ASSERT_STRING_EQUAL(label, "housing bubble, tech bubble; prices, real estate, market");
    free(label);
}

static void a_damaged_lexeme_is_refused_or_safe_to_use(void)
{
    study *s = senses_unheard("bank");
    buffer bytes = {0};
    sink out = sink_to_buffer(&bytes);
    lexeme_put(&out, s->lexeme);
    size_t refused = 0;
    for (size_t at = 0; at < bytes.size; at++) {
        bytes.data[at] ^= (char)0xff;
        source in = source_of(buffer_span(&bytes));
        lexeme *x = lexeme_get(&in, span_of("bank"));
        bytes.data[at] ^= (char)0xff;
        refused += !x;
        tagger *t = x ? tagger_new(&s->text, x) : NULL;
        CU_ASSERT(!t || tagger_count(t) >= 1);
        tagger_free(t);
        lexeme_free(x);
    }
    CU_ASSERT(refused > 0 && refused < bytes.size);
    buffer_free(&bytes);
    study_free(s);
}

static void an_id_is_read_as_it_is_spelt(void)
{
    static const char *const ids[] = {"bank#812", "c##n17", "bank#n812p0", "deep_state#t3"};
    static const char *const others[] = {"bank",     "#1",       "bank#", "bank#n",
                                         "bank#1p2", "bank#n1p", "c#",    "bank#1x"};
    sense_id id;
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        REQUIRE(sense_id_parse(span_of(ids[i]), &id));
        char *spelled = sense_id_spell(id);
        CU_ASSERT_STRING_EQUAL(spelled, ids[i]);
        free(spelled);
    }
    for (size_t i = 0; i < COUNT_OF(others); i++)
        CU_ASSERT(!sense_id_parse(span_of(others[i]), &id));
}

static void a_changepoint_falls_between_days_where_the_rate_changes(void)
{
    trial trials[100];
    for (int i = 0; i < 100; i++)
        trials[99 - i] = (trial){i * DAY_S / 2, i >= 70 && i % 5 != 4};
    changepoint c = changepoint_find(trials, 100, TIME_MIN, 5);
    CU_ASSERT(c.time_s == 35 * DAY_S && c.before.hits == 0 && c.after.hits == 24 && c.after.trials == 30);
    CU_ASSERT(changepoint_find(trials, 100, 40 * DAY_S, 5).time_s == 40 * DAY_S);
    CU_ASSERT(changepoint_find(trials, 100, TIME_MIN, 51).evidence == 0);
}

SUITE(CASE(two_meanings_give_two_senses), CASE(one_meaning_gives_one_sense_though_its_topic_has_twin_atoms),
      CASE(two_subjects_are_one_sense_if_the_same_words_serve_in_both),
      CASE(the_plural_lends_evidence_but_has_no_sense_of_its_own),
      CASE(a_rare_sense_is_found_and_an_unused_one_is_dropped), CASE(vectors_alone_give_the_senses),
      CASE(a_meaning_that_was_never_met_gets_no_sense), CASE(a_mixed_context_is_tagged_with_doubt),
      CASE(a_sense_that_came_late_has_an_onset), CASE(a_review_keeps_ids_adds_senses_and_drops_none),
      CASE(twins_are_merged_unless_a_user_has_taken_one_up),
      CASE(a_review_takes_no_sentences_from_a_named_sense),
      CASE(a_lesson_splits_a_sense_and_undoing_it_joins_them_again),
      CASE(a_lesson_names_a_known_meaning_and_adds_an_unknown_one),
      CASE(a_label_has_phrases_first_and_no_word_twice), CASE(a_damaged_lexeme_is_refused_or_safe_to_use),
      CASE(an_id_is_read_as_it_is_spelt), CASE(a_changepoint_falls_between_days_where_the_rate_changes));
