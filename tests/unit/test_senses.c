/* Senses, on vectors with planted answers: each word is its topic's direction plus noise. */
#include "base/memory.h"
#include "base/scan.h"
#include "input/text/tokenizer.h"
#include "learn/model/imported_model.h"
#include "meaning/senses/atom_browser.h"
#include "meaning/senses/bigrams.h"
#include "meaning/senses/changepoint.h"
#include "meaning/senses/examples.h"
#include "meaning/senses/forms.h"
#include "meaning/senses/lineup.h"
#include "meaning/senses/neighbours.h"
#include "meaning/senses/reconcile.h"
#include "meaning/senses/sense_id.h"
#include "meaning/senses/taught_sense.h"
#include "meaning/senses/wsi.h"
#include "support/stories.h"
#include "support/suite.h"

#include <math.h>
#include <stdio.h>

enum { SIZE = 128, FILLERS = 40, USES = 200, NO_TOPIC = 99, SYNONYMS = 12 };

static float topics[STORY_TOPICS][SIZE];

static void plant(imported_model *f, rng *random, const char *word, const float *weights, float noise)
{
    float v[SIZE];
    for (size_t d = 0; d < SIZE; d++)
        v[d] = noise * rng_normal(random) / sqrtf(SIZE);
    for (size_t t = 0; t < STORY_TOPICS; t++)
        vector_add(v, weights[t], topics[t], SIZE);
    REQUIRE(imported_model_add(f, span_of(word), v));
}

static const lexicon *planted(void)
{
    static imported_model *f;
    static const lexicon *lex;
    if (lex)
        return lex;
    rng random = {5};
    char word[32];
    for (size_t t = 0; t < STORY_TOPICS; t++) {
        for (size_t d = 0; d < SIZE; d++)
            topics[t][d] = rng_normal(&random);
        vector_normalise(topics[t], SIZE);
    }
    f = imported_model_new(SIZE);
    for (unsigned i = 0; i < FILLERS + STORY_TOPICS * TOPIC_WORDS; i++) {
        float weights[STORY_TOPICS] = {0};
        unsigned topic = (i - FILLERS) % STORY_TOPICS;
        weights[topic] = i >= FILLERS;
        snprintf(word, sizeof word, "f%u", i);
        if (i >= FILLERS)
            snprintf(word, sizeof word, "t%uw%u", topic, (i - FILLERS) / STORY_TOPICS);
        plant(f, &random, word, weights, 0.7f);
    }
    plant(f, &random, "bank", (float[STORY_TOPICS]){[0] = 1, [1] = 0.7f}, 0.3f);
    plant(f, &random, "banks", (float[STORY_TOPICS]){[1] = 1, [7] = 1}, 0.3f);
    plant(f, &random, "seal", (float[STORY_TOPICS]){[3] = 1, [4] = 0.25f}, 0.3f);
    plant(f, &random, "comet", (float[STORY_TOPICS]){[2] = 1}, 0.3f);
    plant(f, &random, "west_bank", (float[STORY_TOPICS]){[6] = 1}, 0.3f);
    plant(f, &random, "west_banks", (float[STORY_TOPICS]){[5] = 1}, 0.3f);
    for (unsigned i = 0; i < SYNONYMS; i++) {
        snprintf(word, sizeof word, "season%u", i);
        plant(f, &random, word, (float[STORY_TOPICS]){[10] = 1, [11] = 1}, 0.3f);
    }
    return lex = imported_model_learn(f, 1, NULL);
}

static uint32_t term_of(const char *word)
{
    uint32_t term = lexicon_find(planted(), span_of(word));
    REQUIRE(term != TERM_NONE);
    return term;
}

static unsigned topic_of(uint32_t term)
{
    span word = lexicon_spelling(planted(), term);
    return word.data[0] == 't' ? (unsigned)strtoul(word.data + 1, NULL, 10) : NO_TOPIC;
}

static use_context read_use(const char *word, const char *text)
{
    tokenizer *t = tokenizer_new();
    tokenized_text r = {0};
    tokenizer_read(t, (span){0}, span_of(text), &r);
    use_context c = context_at(planted(), &r, context_locate(&r, span_of(word), 0));
    tokenized_text_free(&r);
    tokenizer_free(t);
    return c;
}

static use_context use_in(rng *random, const char *word, unsigned topic)
{
    buffer text = {0};
    story_write(&text, random, topic, 5);
    buffer_printf(&text, "f1 %s f%u ", word, rng_below(random, FILLERS));
    story_write(&text, random, topic, 5);
    use_context c = read_use(word, text.data);
    buffer_free(&text);
    return c;
}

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

static void neighbours_share_the_topic(void)
{
    ranked near[10];
    ranking best = {near, COUNT_OF(near), 0};
    float target[DIMENSIONS_MAX];
    lexicon_unit_vector(planted(), term_of("t8w3"), target);
    neighbours_of_vector(planted(), target, term_of("t8w3"), &best);
    for (size_t i = 0; i < COUNT_OF(near); i++)
        CU_ASSERT(topic_of(near[i].id) == 8 && near[i].id != term_of("t8w3"));
}

static void an_atom_page_matches_the_plain_formula(void)
{
    lexicon two = *planted(), *lex = &two;
    float rows[2][SIZE];
    memcpy(rows[0], lexicon_atom(lex, lex->code_atoms[term_of("t8w3") * CODE_SIZE]), sizeof rows[0]);
    lexicon_direction(lex, term_of("f5"), rows[1]);
    two.atoms = rows[0];
    uint32_t atoms[] = {0, 1};
    atom_page pages[2];
    atom_browser_describe(lex, atoms, 2, pages);
    double total = 0, top = 0;
    for (uint32_t term = 0; term < lex->term_count; term++) {
        float direction[SIZE];
        lexicon_direction(lex, term, direction);
        double odds = sqrt(1.0 + lex->counts[term]) * context_weight(lex, term) *
                      exp(sqrt(SIZE) * vector_dot(direction, lexicon_atom(lex, atoms[0]), SIZE));
        total += odds;
        top = fmax(top, odds);
    }
    CU_ASSERT_DOUBLE_EQUAL(pages[0].probabilities[0], top / total, 1e-4);
    CU_ASSERT(topic_of(pages[0].words[0].id) == 8 && !pages[0].junk && pages[1].junk);
}

static void meta_atoms_recover_planted_groups_of_atoms(void)
{
    enum { GROUPS = 4, ATOMS = 80 };
    lexicon lex = *planted();
    float *atoms = NEW(float, ATOMS *SIZE);
    uint64_t ids[ATOMS];
    rng random = {2};
    for (size_t a = 0; a < ATOMS; a++) {
        ids[a] = a + 1;
        for (size_t d = 0; d < SIZE; d++)
            atoms[a * SIZE + d] = topics[8 + a % GROUPS][d] + rng_normal(&random) / sqrtf(SIZE);
        vector_normalise(atoms + a * SIZE, SIZE);
    }
    lex.atoms = atoms;
    lex.atom_ids = ids;
    lex.atom_count = ATOMS;
    meta_atoms m = meta_atoms_learn(&lex);
    atom_page *pages = NEW(atom_page, m.count);
    meta_atoms_describe(&lex, &m, pages);
    size_t right = 0;
    for (size_t a = 0; a < ATOMS; a++)
        right += topic_of(pages[m.parents[a * ATLAS_PARENTS]].words[0].id) == 8 + a % GROUPS;
    CU_ASSERT(m.count == 8 && right == ATOMS);
    meta_atoms_free(&m);
    free(pages);
    free(atoms);
}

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

SUITE(CASE(two_meanings_give_two_senses), CASE(one_meaning_gives_one_sense_though_its_topic_has_twin_atoms),
      CASE(two_subjects_are_one_sense_if_the_same_words_serve_in_both),
      CASE(the_plural_lends_evidence_but_has_no_sense_of_its_own),
      CASE(bigrams_are_repeated_neighbours_on_one_side),
      CASE(a_rare_sense_is_found_and_an_unused_one_is_dropped), CASE(vectors_alone_give_the_senses),
      CASE(a_meaning_that_was_never_met_gets_no_sense), CASE(a_mixed_context_is_tagged_with_doubt),
      CASE(a_sense_that_came_late_has_an_onset), CASE(a_review_keeps_ids_adds_senses_and_drops_none),
      CASE(twins_are_merged_unless_a_user_has_taken_one_up),
      CASE(a_review_takes_no_sentences_from_a_named_sense),
      CASE(a_lesson_splits_a_sense_and_undoing_it_joins_them_again),
      CASE(a_lesson_names_a_known_meaning_and_adds_an_unknown_one),
      CASE(a_label_has_phrases_first_and_no_word_twice), CASE(a_damaged_lexeme_is_refused_or_safe_to_use),
      CASE(an_id_is_read_as_it_is_spelt), CASE(a_changepoint_falls_between_days_where_the_rate_changes),
      CASE(no_two_examples_are_copies), CASE(a_context_has_its_places_and_casing),
      CASE(a_context_is_the_same_alone_as_in_its_story), CASE(forms_are_regular_inflections),
      CASE(neighbours_share_the_topic), CASE(an_atom_page_matches_the_plain_formula),
      CASE(meta_atoms_recover_planted_groups_of_atoms), CASE(the_lineup_uses_forms_and_company));
