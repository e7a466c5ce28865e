/* Some suspects look like every word, so each score is taken less its mean over words drawn at random, as in
 * the paper. We add one kind of evidence that it lacks: whether the clues stand near the word in its sampled
 * uses, which catches senses too rare to have left a mark on the vector. */
#include "meaning/senses/lineup.h"

#include "base/memory.h"
#include "meaning/senses/encoder.h"
#include "meaning/senses/forms.h"

#include <math.h>

enum { BYSTANDERS = 64, STUDIED_ATOMS_MAX = (1 + FORMS_MAX) * CODE_SIZE, NOMINEES = 2 };
static const float FORM_PART = 0.5f; /* Of a form's vector, beside the word's own. */

typedef enum { SIGN_VECTOR, SIGN_FORMS, SIGN_BEST_FORM, SIGN_BEST_ATOM, SIGN_COMPANY, SIGN_COUNT } sign;

/* What each counts for with JUDGE_USES. */
static const float sign_weights[SIGN_COUNT] = {
    [SIGN_FORMS] = 1, [SIGN_BEST_FORM] = 0.3f, [SIGN_BEST_ATOM] = 0.2f, [SIGN_COMPANY] = 0.035f};

struct lineup {
    const lexicon *lex;
    const suspect *suspects;
    size_t count;
    witness_fn *call;
    void *state;
    float *portraits;                      /* A unit row for each suspect. */
    float *usual[SIGN_COUNT], *usual_atom; /* Means over the bystanders, and over the atoms. */

    /* Of the word being studied. */
    uint32_t owner;
    float *signs[SIGN_COUNT];
    uint32_t atoms[STUDIED_ATOMS_MAX];
    size_t atom_count;
};

static float resemblance(const lineup *l, size_t who, const float *direction)
{
    return vector_dot(l->portraits + who * l->lex->dimensions, direction, l->lex->dimensions);
}

static void study_vectors(lineup *l, const uint32_t *forms, size_t form_count)
{
    size_t n = l->lex->dimensions;
    float direction[DIMENSIONS_MAX], blend[DIMENSIONS_MAX] = {0};
    for (size_t f = 0; f < form_count; f++) {
        lexicon_direction(l->lex, forms[f], direction);
        vector_add(blend, f == 0 ? 1 : FORM_PART, direction, n);
        for (size_t who = 0; who < l->count; who++) {
            float cosine = resemblance(l, who, direction), *best = &l->signs[SIGN_BEST_FORM][who];
            if (f == 0)
                *best = l->signs[SIGN_VECTOR][who] = cosine;
            *best = fmaxf(*best, cosine);
        }
    }
    vector_normalise(blend, n);
    for (size_t who = 0; who < l->count; who++)
        l->signs[SIGN_FORMS][who] = resemblance(l, who, blend);
}

static void study_atoms(lineup *l, const uint32_t *forms, size_t form_count)
{
    l->atom_count = 0;
    for (size_t i = 0; i < form_count * CODE_SIZE; i++) {
        uint16_t atom = l->lex->code_atoms[(size_t)forms[i / CODE_SIZE] * CODE_SIZE + i % CODE_SIZE];
        if (atom != ATOM_NONE)
            l->atoms[l->atom_count++] = atom;
    }
    for (size_t who = 0; who < l->count; who++) {
        float best = 0;
        for (size_t i = 0; i < l->atom_count; i++)
            best = fmaxf(best, resemblance(l, who, lexicon_atom(l->lex, l->atoms[i])));
        l->signs[SIGN_BEST_ATOM][who] = best;
    }
}

/* The smoothed pointwise mutual information of a suspect's clues with the word, summed. */
static void study_company(lineup *l, const uint32_t *forms, size_t form_count)
{
    const lexicon *lex = l->lex;
    use_context *uses = NEW(use_context, WITNESSES_MAX);
    float *company = NEW(float, lex->term_count), total = 0;
    for (size_t f = 0; f < form_count; f++)
        for (size_t i = 0, count = l->call(l->state, forms[f], uses); i < count; i++)
            for (uint32_t at = 0; at < uses[i].word_count; at++) {
                company[uses[i].words[at]] += context_nearness(&uses[i], at);
                total += context_nearness(&uses[i], at);
            }
    for (size_t who = 0; who < l->count; who++) {
        const suspect *s = &l->suspects[who];
        l->signs[SIGN_COMPANY][who] = 0;
        for (const uint32_t *clue = s->clues; clue < s->clues + s->clue_count; clue++) {
            float expected = (float)(total * lex->counts[*clue] / fmax(lex->tokens, 1));
            l->signs[SIGN_COMPANY][who] += logf((company[*clue] + 0.5f) / (expected + 0.5f));
        }
    }
    free(uses);
    free(company);
}

void lineup_study(lineup *l, uint32_t term, uint32_t owner)
{
    uint32_t forms[1 + FORMS_MAX] = {term};
    size_t form_count = 1 + forms_find(l->lex, term, forms + 1);
    l->owner = owner;
    study_vectors(l, forms, form_count);
    study_atoms(l, forms, form_count);
    study_company(l, forms, form_count);
}

static void draw_portraits(lineup *l)
{
    const lexicon *lex = l->lex;
    size_t n = lex->dimensions;
    float mean_atom[DIMENSIONS_MAX] = {0};
    for (uint32_t atom = 0; atom < lex->atom_count; atom++)
        vector_add(mean_atom, 1 / (float)lex->atom_count, lexicon_atom(lex, atom), n);
    background text;
    background_measure(&text, lex);
    for (size_t who = 0; who < l->count; who++) {
        const suspect *s = &l->suspects[who];
        bag clues = {0};
        for (uint32_t i = 0; i < s->clue_count; i++)
            bag_add(&clues, lex->hashes[s->clues[i]], powf(context_weight(lex, s->clues[i]), 2));
        bag_close(&clues, CLUES_MAX);
        background_embed(&text, &clues, 1, l->portraits + who * n);
        bag_free(&clues);
        l->usual_atom[who] = resemblance(l, who, mean_atom);
    }
}

/* Bystanders are words drawn as often as they tell something in running text, names aside. */
static void study_bystanders(lineup *l)
{
    const lexicon *lex = l->lex;
    ranked drawn[BYSTANDERS];
    ranking best = {drawn, BYSTANDERS, 0};
    for (uint32_t term = 0; term < lex->term_count; term++)
        if (lex->kinds[term] == 0)
            ranking_offer(&best, term,
                          (lex->counts[term] - lex->capitals[term]) * powf(context_weight(lex, term), 4) /
                              -logf(hash_unit(hash_mix(lex->hashes[term])) + 1e-9f));
    for (size_t i = 0; i < best.count; i++) {
        lineup_study(l, drawn[i].id, 0);
        for (int s = 0; s < SIGN_COUNT; s++)
            vector_add(l->usual[s], 1 / (float)best.count, l->signs[s], l->count);
    }
}

lineup *lineup_new(const lexicon *lex, const suspect *suspects, size_t count, witness_fn *call, void *state)
{
    lineup *l = NEW(lineup, 1);
    *l = (lineup){lex,
                  suspects,
                  count,
                  call,
                  state,
                  NEW(float, count * lex->dimensions),
                  .usual_atom = NEW(float, count)};
    for (int s = 0; s < SIGN_COUNT; s++) {
        l->usual[s] = NEW(float, count);
        l->signs[s] = NEW(float, count);
    }
    draw_portraits(l);
    study_bystanders(l);
    return l;
}

void lineup_free(lineup *l)
{
    if (!l)
        return;
    for (int s = 0; s < SIGN_COUNT; s++) {
        free(l->usual[s]);
        free(l->signs[s]);
    }
    free(l->portraits);
    free(l->usual_atom);
    free(l);
}

static void draw_parade(const lineup *l, size_t size, rng *random, lineup_panel *out)
{
    uint32_t *order = NEW(uint32_t, l->count);
    for (uint32_t who = 0; who < l->count; who++)
        order[who] = who;
    rng_shuffle(random, order, l->count);
    out->count = 0;
    for (size_t i = 0; i < l->count && out->count < size; i++)
        if (l->suspects[order[i]].owner == l->owner)
            out->shown[out->count++] = order[i];
    out->guilty_count = out->count;
    for (size_t i = 0; i < l->count && out->count < size; i++)
        if (l->suspects[order[i]].owner != l->owner)
            out->shown[out->count++] = order[i];
    rng_shuffle(random, out->shown, out->count);
    free(order);
}

static float sign_of(const lineup *l, sign s, uint32_t who)
{
    return l->signs[s][who] - l->usual[s][who];
}

/* Each atom nominates its two best suspects, and a suspect keeps its best score. The rest follow. */
static void score_as_the_paper(const lineup *l, const lineup_panel *p, ranked *scores)
{
    enum { UNNOMINATED = -10 };
    for (uint32_t i = 0; i < p->count; i++)
        scores[i].score = UNNOMINATED + sign_of(l, SIGN_VECTOR, p->shown[i]);
    for (const uint32_t *atom = l->atoms; atom < l->atoms + l->atom_count; atom++) {
        ranked nominees[NOMINEES];
        ranking best = {nominees, NOMINEES, 0};
        for (uint32_t i = 0; i < p->count; i++) {
            uint32_t who = p->shown[i];
            ranking_offer(&best, i,
                          resemblance(l, who, lexicon_atom(l->lex, *atom)) - l->usual_atom[who] +
                              sign_of(l, SIGN_VECTOR, who));
        }
        for (const ranked *r = nominees; r < nominees + best.count; r++)
            scores[r->id].score = fmaxf(scores[r->id].score, r->score);
    }
}

void lineup_parade(const lineup *l, size_t size, rng *random, lineup_panel *out)
{
    draw_parade(l, MIN(size, LINEUP_MAX), random, out);
    ranked scores[JUDGE_COUNT][LINEUP_MAX];
    for (uint32_t i = 0; i < out->count; i++) {
        scores[JUDGE_USES][i] = scores[JUDGE_PAPER][i] = (ranked){i, 0};
        scores[JUDGE_VECTOR][i] = (ranked){i, sign_of(l, SIGN_VECTOR, out->shown[i])};
        for (sign s = 0; s < SIGN_COUNT; s++)
            scores[JUDGE_USES][i].score += sign_weights[s] * sign_of(l, s, out->shown[i]);
    }
    score_as_the_paper(l, out, scores[JUDGE_PAPER]);
    for (judge j = 0; j < JUDGE_COUNT; j++) {
        ranked_sort(scores[j], out->count);
        for (size_t i = 0; i < out->count; i++)
            out->picks[j][i] = out->shown[scores[j][i].id];
    }
}
