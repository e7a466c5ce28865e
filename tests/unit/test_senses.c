/* Senses, on vectors with planted answers: each word is its topic's direction plus noise. */
#include "base/memory.h"
#include "model/foreign.h"
#include "senses/atlas.h"
#include "senses/collocates.h"
#include "senses/forms.h"
#include "senses/lineup.h"
#include "senses/neighbours.h"
#include "senses/senses.h"
#include "support/stories.h"
#include "support/suite.h"
#include "text/tokenizer.h"

#include <math.h>
#include <stdio.h>

enum { SIZE = 128, FILLERS = 40, USES = 200, NO_TOPIC = 99, SYNONYMS = 12 };

static float topics[STORY_TOPICS][SIZE];

static void plant(foreign *f, rng *random, const char *word, const float *weights, float noise)
{
    float v[SIZE];
    for (size_t d = 0; d < SIZE; d++)
        v[d] = noise * rng_normal(random) / sqrtf(SIZE);
    for (size_t t = 0; t < STORY_TOPICS; t++)
        vector_add(v, weights[t], topics[t], SIZE);
    REQUIRE(foreign_add(f, span_of(word), v));
}

static const lexicon *planted(void)
{
    static foreign *f;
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
    f = foreign_new(SIZE);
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
    return lex = foreign_learn(f, 1, NULL);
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

static context read_use(const char *word, const char *text)
{
    tokenizer *t = tokenizer_new();
    reading r = {0};
    tokenizer_read(t, (span){0}, span_of(text), &r);
    context c = context_of(planted(), term_of(word), &r);
    reading_free(&r);
    tokenizer_free(t);
    return c;
}

static context use_in(rng *random, const char *word, unsigned topic)
{
    buffer text = {0};
    story_write(&text, random, topic, 5);
    buffer_printf(&text, "f1 %s f%u ", word, rng_below(random, FILLERS));
    story_write(&text, random, topic, 5);
    context c = read_use(word, text.data);
    buffer_free(&text);
    return c;
}

/* The last `minor_count` uses are of the minor topic. */
static senses *senses_from(const char *word, unsigned major, unsigned minor, size_t minor_count,
                           const born_sense *born)
{
    rng random = {minor_count};
    context *uses = NEW(context, USES);
    for (size_t i = 0; i < USES; i++)
        uses[i] = use_in(&random, word, i < USES - minor_count ? major : minor);
    senses *s = senses_find(planted(), term_of(word), uses, USES, born, born != NULL);
    free(uses);
    return s;
}

static bool is_about(const sense *s, unsigned topic)
{
    size_t fitting = 0;
    for (size_t i = 0; i < s->word_count; i++)
        fitting += topic_of(s->words[i]) == topic;
    return s->word_count == SENSE_WORDS && fitting >= SENSE_WORDS - 1;
}

static void two_meanings_give_two_senses_with_their_shares(void)
{
    senses *s = senses_from("bank", 0, 1, 60, NULL);
    REQUIRE(senses_count(s) == 2);
    const sense *first = senses_get(s, 0), *second = senses_get(s, 1);
    CU_ASSERT(is_about(first, 0) && is_about(second, 1));
    CU_ASSERT_DOUBLE_EQUAL(first->share, 0.7, 0.02);
    CU_ASSERT_DOUBLE_EQUAL(second->share, 0.3, 0.02);
    CU_ASSERT(first->weight > second->weight && second->weight > 0.3f);
    CU_ASSERT(strncmp(first->id, "bank#", 5) == 0 && strtoull(first->id + 5, NULL, 10) == first->atoms[0]);
    CU_ASSERT(strncmp(second->label, "t1w", 3) == 0);
    senses_free(s);
}

static void one_meaning_gives_one_sense_though_its_topic_has_twin_atoms(void)
{
    REQUIRE(planted()->atom_count > 2 * STORY_TOPICS);
    for (unsigned topic = 0; topic < STORY_TOPICS; topic++) {
        char word[16];
        snprintf(word, sizeof word, "t%uw20", topic);
        senses *heard = senses_from(word, topic, topic, 0, NULL);
        senses *unheard = senses_find(planted(), term_of(word), NULL, 0, NULL, 0);
        CU_ASSERT(senses_count(heard) == 1 && is_about(senses_get(heard, 0), topic));
        CU_ASSERT(senses_count(unheard) == 1 && is_about(senses_get(unheard, 0), topic));
        senses_free(heard);
        senses_free(unheard);
    }
}

static void two_subjects_are_one_sense_if_the_same_words_serve_in_both(void)
{
    senses *s = senses_from("season0", 10, 11, 80, NULL);
    REQUIRE(senses_count(s) == 1);
    CU_ASSERT(senses_get(s, 0)->share > 0.95f);
    senses_free(s);
}

/* The word is mostly used in topic 0, and its plural only in topic 1. */
static senses *senses_with_plural(size_t own_minor_count)
{
    enum { BORROWED = USES / 2 };
    rng random = {4};
    context *uses = NEW(context, USES + BORROWED);
    for (size_t i = 0; i < USES + BORROWED; i++) {
        uses[i] = use_in(&random, i < USES ? "bank" : "banks", i >= USES - own_minor_count);
        uses[i].borrowed = i >= USES;
    }
    senses *s = senses_find(planted(), term_of("bank"), uses, USES + BORROWED, NULL, 0);
    free(uses);
    return s;
}

static void the_plural_lends_evidence_but_no_share_and_no_sense_of_its_own(void)
{
    senses *rare = senses_with_plural(6), *absent = senses_with_plural(0);
    REQUIRE(senses_count(rare) == 2);
    CU_ASSERT(is_about(senses_get(rare, 1), 1) && senses_get(rare, 1)->uses == 6);
    CU_ASSERT_DOUBLE_EQUAL(senses_get(rare, 0)->share, 0.97, 0.01);
    CU_ASSERT(senses_count(absent) == 1);
    CU_ASSERT(forms_plural(planted(), term_of("bank")) == term_of("banks"));
    CU_ASSERT(forms_plural(planted(), term_of("west_bank")) == TERM_NONE);
    senses_free(rare);
    senses_free(absent);
}

static void collocates_are_repeated_neighbours_on_one_side(void)
{
    context uses[] = {read_use("bank", "t0w1 bank t0w2"), read_use("bank", "t0w1 bank t0w3"),
                      read_use("bank", "t0w2 bank t0w1"), read_use("bank", "t0w1 unknown bank")};
    collocates table;
    collocates_gather(&table, planted(), uses, COUNT_OF(uses));
    CU_ASSERT(table.count == 1);
    for (size_t i = 0; i < COUNT_OF(uses); i++) {
        flanks found = collocates_find(&table, &uses[i]);
        CU_ASSERT(found.sides[0] == (i < 2 ? 0 : COLLOCATE_NONE) && found.sides[1] == COLLOCATE_NONE);
    }
}

static void a_rare_sense_is_found_and_an_unused_one_is_dropped(void)
{
    senses *rare = senses_from("seal", 3, 4, 8, NULL), *unused = senses_from("bank", 0, 1, 0, NULL);
    CU_ASSERT(senses_count(rare) == 2 && is_about(senses_get(rare, 1), 4));
    CU_ASSERT(senses_count(unused) == 1 && is_about(senses_get(unused, 0), 0));
    senses_free(rare);
    senses_free(unused);
}

static void vectors_alone_give_the_senses(void)
{
    senses *s = senses_find(planted(), term_of("bank"), NULL, 0, NULL, 0);
    REQUIRE(senses_count(s) == 2);
    CU_ASSERT(is_about(senses_get(s, 0), 0) && is_about(senses_get(s, 1), 1));
    CU_ASSERT_DOUBLE_EQUAL(senses_get(s, 0)->share + senses_get(s, 1)->share, 1, 1e-5);
    context use = use_in(&(rng){1}, "bank", 1);
    CU_ASSERT(senses_tag(s, &use).index == 1);
    senses_free(s);
}

static void ids_outlast_a_change_in_the_uses(void)
{
    senses *before = senses_from("bank", 0, 1, 40, NULL), *after = senses_from("bank", 0, 1, 150, NULL);
    REQUIRE(senses_count(before) == 2 && senses_count(after) == 2);
    CU_ASSERT_STRING_EQUAL(senses_get(before, 0)->id, senses_get(after, 1)->id);
    CU_ASSERT_STRING_EQUAL(senses_get(before, 1)->id, senses_get(after, 0)->id);
    senses_free(before);
    senses_free(after);
}

static void an_id_stays_when_twin_atoms_change_places(void)
{
    lexicon lex = *planted();
    senses *before = senses_find(&lex, term_of("comet"), NULL, 0, NULL, 0);
    const sense *old = senses_get(before, 0);
    REQUIRE(old->atom_count >= 2);
    uint32_t rows[2] = {0};
    for (size_t i = 0; i < 2; i++)
        while (lex.atom_ids[rows[i]] != old->atoms[i])
            rows[i]++;
    float *atoms = COPY(lex.atoms, (size_t)lex.atom_count * SIZE);
    for (size_t i = 0; i < 2; i++)
        memcpy(atoms + (size_t)rows[i] * SIZE, lexicon_atom(&lex, rows[1 - i]), SIZE * sizeof *atoms);
    lex.atoms = atoms;
    senses *after = senses_find(&lex, term_of("comet"), NULL, 0, NULL, 0);
    CU_ASSERT_STRING_EQUAL(senses_get(after, 0)->id, old->id);
    senses_free(before);
    senses_free(after);
    free(atoms);
}

static void tagging_is_sure_of_clear_uses_and_names_none_for_others(void)
{
    senses *s = senses_from("bank", 0, 1, 60, NULL);
    rng random = {9};
    size_t nulls = 0;
    for (unsigned topic = 0; topic < STORY_TOPICS; topic++) {
        context use = use_in(&random, "bank", topic);
        tagging t = senses_tag(s, &use);
        CU_ASSERT(topic >= 2 || (t.index == (int)topic && t.confidence > 0.95f));
        nulls += t.index == SENSE_NONE;
    }
    CU_ASSERT(nulls >= STORY_TOPICS - 3);
    context mixed = read_use("bank", "t0w25 t1w25 bank t1w26 t0w26"),
            unknown = read_use("bank", "zzz bank qqq");
    CU_ASSERT(senses_tag(s, &mixed).index != SENSE_NONE && senses_tag(s, &mixed).confidence < 0.95f);
    CU_ASSERT(senses_tag(s, &unknown).index == SENSE_NONE && senses_tag(s, &unknown).confidence == 1);
    senses_free(s);
}

static void a_born_sense_is_shown_and_takes_the_atom_that_catches_up(void)
{
    ranked cues[] = {{term_of("t1w21"), 1}, {term_of("t1w22"), 1}, {term_of("t1w23"), 0.5f}};
    born_sense born = {17, cues, COUNT_OF(cues)};
    senses *fresh = senses_from("comet", 2, 1, 2, &born), *caught = senses_from("bank", 0, 1, 60, &born);
    REQUIRE(senses_count(fresh) == 2 && senses_count(caught) == 2);
    CU_ASSERT_STRING_EQUAL(senses_get(fresh, 1)->id, "comet#n17");
    CU_ASSERT(senses_get(fresh, 1)->uses == 2 && topic_of(senses_get(fresh, 1)->words[0]) == 1);
    CU_ASSERT_STRING_EQUAL(senses_get(caught, 1)->id, "bank#n17");
    CU_ASSERT(senses_get(caught, 1)->atom_count > 0 && is_about(senses_get(caught, 1), 1));
    senses_free(fresh);
    senses_free(caught);
}

static void examples_are_of_the_sense_and_no_two_are_copies(void)
{
    senses *s = senses_from("bank", 0, 1, 60, NULL);
    rng random = {3};
    context uses[6] = {read_use("bank", "t1w20 bank"), use_in(&random, "bank", 0),
                       use_in(&random, "bank", 1)};
    uses[3] = uses[4] = uses[2];
    uses[4].words[0] = term_of("t1w29");
    uses[5] = use_in(&random, "bank", 1);
    uint32_t chosen[6];
    size_t count = senses_examples(s, 1, uses, 6, chosen, 6);
    REQUIRE(count == 2 || count == 3);
    CU_ASSERT(MAX(chosen[0], chosen[1]) == 5 && MIN(chosen[0], chosen[1]) >= 2);
    CU_ASSERT(count == 2 || chosen[2] == 0);
    CU_ASSERT(senses_examples(s, 1, uses, 0, chosen, 6) == 0);
    senses_free(s);
}

static void a_context_has_its_places_and_casing(void)
{
    context c = read_use("bank", "Some t0w1 unknown Banks t0w2 here");
    REQUIRE(c.found && c.word_count == 2);
    CU_ASSERT(c.typed == CASING_CAPITAL && c.places[0] == -2 && c.places[1] == 1);
    CU_ASSERT(read_use("bank", "Some banks and a Bank").typed == CASING_CAPITAL);
    CU_ASSERT(read_use("bank", "Some bank here").typed == CASING_LOWER);
    CU_ASSERT(read_use("bank", "Over there. Bank here").typed == CASING_UNKNOWN);
    CU_ASSERT(read_use("bank", "The Bank of a Headline").typed == CASING_UNKNOWN);
    CU_ASSERT(read_use("bank", "all in lower bank case").typed == CASING_UNKNOWN);
    c = read_use("west_bank", "bank t0w1 west bank");
    CU_ASSERT(c.found && c.word_count == 2 && c.places[1] == -1);
    c = read_use("bank", "t0w1 bankrupt");
    CU_ASSERT(!c.found && c.word_count == 1);
    CU_ASSERT(!read_use("bank", "").found);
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
    atlas_describe(lex, atoms, 2, pages);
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
static size_t comet_witnesses(void *state, uint32_t term, context *out)
{
    size_t count = term == term_of("comet") ? 100 : 0;
    for (size_t i = 0; i < count; i++)
        out[i] = use_in(state, "comet", i % 2 ? 2 : 9);
    return count;
}

static bool picks_first(const parade *p, judge j, uint32_t suspects_as_bits)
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
    parade p;
    lineup_study(l, term_of("bank"), BANK);
    lineup_parade(l, 8, &random, &p);
    CU_ASSERT(p.count == 8 && p.guilty_count == 3 && picks_first(&p, JUDGE_USES, 1 << 0 | 1 << 1 | 1 << 7));
    CU_ASSERT(p.picks[JUDGE_VECTOR][0] == 0 && picks_first(&p, JUDGE_PAPER, 1 << 0 | 1 << 1 | 1 << 7));
    lineup_study(l, term_of("comet"), COMET);
    lineup_parade(l, 20, &random, &p);
    CU_ASSERT(p.count == STORY_TOPICS && picks_first(&p, JUDGE_USES, 1 << 2 | 1 << 9));
    lineup_free(l);
}

SUITE(CASE(two_meanings_give_two_senses_with_their_shares),
      CASE(one_meaning_gives_one_sense_though_its_topic_has_twin_atoms),
      CASE(two_subjects_are_one_sense_if_the_same_words_serve_in_both),
      CASE(the_plural_lends_evidence_but_no_share_and_no_sense_of_its_own),
      CASE(collocates_are_repeated_neighbours_on_one_side), CASE(an_id_stays_when_twin_atoms_change_places),
      CASE(a_rare_sense_is_found_and_an_unused_one_is_dropped), CASE(vectors_alone_give_the_senses),
      CASE(ids_outlast_a_change_in_the_uses), CASE(tagging_is_sure_of_clear_uses_and_names_none_for_others),
      CASE(a_born_sense_is_shown_and_takes_the_atom_that_catches_up),
      CASE(examples_are_of_the_sense_and_no_two_are_copies), CASE(a_context_has_its_places_and_casing),
      CASE(forms_are_regular_inflections), CASE(neighbours_share_the_topic),
      CASE(an_atom_page_matches_the_plain_formula), CASE(meta_atoms_recover_planted_groups_of_atoms),
      CASE(the_lineup_uses_forms_and_company));
