#include "meaning/senses/merge_odds.h"

#include "base/memory.h"
#include "base/utf8.h"
#include "meaning/senses/forms.h"

#include <math.h>

enum { VAGUE_KIN = 60, CLAIMED_KIN = 20, BRIDGE_WORDS = 3 };

static const float BASE_ODDS = -4.25f;
static const float VAGUENESS_ODDS = 26;
static const float VAGUENESS_ODDS_MAX = 4;
static const float BARE_ATOM_ODDS = 2; /* Atoms are learned to differ, even where they mean the same. */
static const float CLAIM_ODDS = -7;
static const float USUAL_CLAIM = 0.66f;
static const float SHARE_ODDS = 0.15f;
static const float SHARE_UNIT = 0.01f;
static const float BRIDGE_ODDS = 4.7f;
static const float SUBJECT_ODDS = 3.7f;
static const float COLLOCATE_ODDS = 5;
static const float CASING_ODDS = -2.3f;
static const float SHORT_ODDS = 3.5f, LONG_ODDS = 6, USUAL_LETTERS = 6, LETTERS_MIN = 4, LETTERS_MAX = 9;

/* A term whose kin go with any subject does so too. */
static float kin_vagueness(const encoder *e, const related_terms *around)
{
    float vague = 0;
    for (size_t i = 0; i < MIN(around->count, VAGUE_KIN); i++)
        vague += background_finds_vague(e->text, around->terms[i].id) ? 1.0f / VAGUE_KIN : 0;
    return vague;
}

/* The mean cosine of the term's nearest kin with their nearest clusters. A homonym's kin each belong to one
 * of its subjects. Those of a word that only passes through many subjects belong to none. */
static float kin_claim(const related_terms *around, const mixture *m)
{
    size_t n = m->dimensions, count = MIN(around->count, CLAIMED_KIN);
    float claim = 0;
    for (size_t i = 0; i < count; i++) {
        float best = 0;
        for (size_t k = 0; k < m->count; k++)
            best = fmaxf(best, vector_dot(around->directions + i * n, m->clusters[k]->direction, n));
        claim += best / (float)count;
    }
    return claim;
}

static bool inflects(const encoder *e)
{
    for (uint32_t term = 0; term < e->lex->term_count; term++)
        if (term != e->term && forms_related(e->spelling, lexicon_spelling(e->lex, term)))
            return true;
    return false;
}

/* Short words have more meanings (Zipf, 1945). A long one has fewer only if it is an ordinary word, which
 * inflects, and not a name or a coinage. Only a script like that of English is measured so. */
static float length_odds(const encoder *e)
{
    if (utf8_length(e->spelling) != e->spelling.size)
        return 0;
    float length = logf(CLAMP((float)e->spelling.size, LETTERS_MIN, LETTERS_MAX) / USUAL_LETTERS);
    return length * (length <= 0 ? SHORT_ODDS : inflects(e) ? LONG_ODDS : 0);
}

float merge_odds_prior(const encoder *e, const related_terms *around, const mixture *m)
{
    return BASE_ODDS + length_odds(e) + fminf(VAGUENESS_ODDS * kin_vagueness(e, around), VAGUENESS_ODDS_MAX) +
           (m->uses->count < USES_ENOUGH ? BARE_ATOM_ODDS
                                         : CLAIM_ODDS * (kin_claim(around, m) - USUAL_CLAIM));
}

/* How well the same few words could stand for the term in both clusters, as another season's name does for a
 * season whether the subject is weather or war. Near 1 if they do as well as either cluster's own signature.
 */
static float bridge(const signature *g, const signature *h)
{
    ranked words[BRIDGE_WORDS];
    ranking best = {words, BRIDGE_WORDS, 0};
    for (uint32_t i = 0; i < SIGNATURE_KIN; i++)
        ranking_offer(&best, i, MIN(g->kin_bonds[i], h->kin_bonds[i]));
    float shared = 0, own = fmaxf(g->bond, h->bond);
    for (size_t i = 0; i < best.count; i++)
        shared += words[i].score / BRIDGE_WORDS;
    return own > 0 ? shared / own : 0;
}

/* The root of the chance that a use of each has the same telling word beside the term. */
static float shared_collocates(const bigrams *table, const cluster *c, const cluster *d)
{
    float pairs = 0;
    for (size_t i = 0; i < table->count; i++)
        pairs += table->telling[i] * c->bigram_uses[i] * d->bigram_uses[i];
    return sqrtf(pairs / fmaxf(c->size * d->size, 1));
}

float merge_odds_of(const mixture *m, const signature *signatures, size_t a, size_t b)
{
    const cluster *p = m->clusters[a], *q = m->clusters[b];
    float subject = (vector_dot(p->direction, signatures[b].direction, m->dimensions) +
                     vector_dot(q->direction, signatures[a].direction, m->dimensions)) /
                    2;
    /* A small cluster is left to prove itself or be dropped, rather than to blur a sense. */
    float share = fminf(p->size, q->size) / (float)(m->uses->count + 1);
    return BRIDGE_ODDS * bridge(&signatures[a], &signatures[b]) + SUBJECT_ODDS * subject +
           COLLOCATE_ODDS * shared_collocates(&m->beside, m->clusters[a], m->clusters[b]) +
           CASING_ODDS * fabsf(p->capitals - q->capitals) + SHARE_ODDS * log1pf(share / SHARE_UNIT);
}
