#include "meaning/senses/collocations.h"

#include "base/memory.h"
#include "meaning/senses/forms.h"

#include <math.h>

enum { PHRASES_MAX = 4, USES_MIN = 3 };
static const float SHARE_MIN = 0.03f;      /* Of the sense's uses. */
static const float LOYALTY_MIN = 0.6f;     /* The part of the phrase's uses that the sense has. */
static const float FREQUENCY_MAX = 4e-3f;  /* A commoner word makes no phrase. */
static const float ASSOCIATION_MIN = 5.2f; /* Pointwise mutual information, in nats. */
static const float EXTENSION_PART =
    0.8f; /* So many of its uses have the same further word, if that belongs. */

static float frequency_of(const lexicon *lex, uint32_t word)
{
    return (float)(lex->counts[word] / fmax(lex->tokens, 1));
}

static bool may_join(const lexicon *lex, uint32_t word)
{
    return word != TERM_NONE && frequency_of(lex, word) < FREQUENCY_MAX && !(lex->kinds[word] & TERM_NUMBER);
}

/* The word `distance` tokens to one side, if no punctuation comes between. */
static uint32_t joined_word(const use_context *use, int side, int distance)
{
    return use->joined[side] < distance ? TERM_NONE
                                        : context_word_at(use, side == LEFT ? -distance : distance);
}

static bool has_bigram(const mixture *m, size_t use, uint32_t bigram)
{
    int side = (int)(m->beside.keys[bigram] % FLANKS);
    const use_context *c = &m->uses->items[use];
    return m->flanks[use].sides[side] == bigram && c->joined[side] && !c->borrowed;
}

static float score_bigram(const lexicon *lex, const mixture *m, const cluster *c, uint32_t bigram)
{
    uint32_t word = m->beside.keys[bigram] / FLANKS;
    float own = 0, all = 0;
    for (size_t i = 0; i < m->uses->count && may_join(lex, word); i++) {
        all += has_bigram(m, i, bigram);
        own += has_bigram(m, i, bigram) && c->members[i] > 0.5f;
    }
    if (own < fmaxf(USES_MIN, SHARE_MIN * c->own_size) || own < LOYALTY_MIN * all)
        return 0;
    float association = logf(own / c->own_size / fmaxf(frequency_of(lex, word), 1e-6f));
    return association < ASSOCIATION_MIN ? 0 : own * association;
}

/* The word that nearly always comes next, as "dot" does before "com bubble". A majority vote finds it. */
static uint32_t extension_of(const lexicon *lex, const mixture *m, uint32_t bigram)
{
    int side = (int)(m->beside.keys[bigram] % FLANKS);
    uint32_t leader = TERM_NONE, lead = 0, agreeing = 0, all = 0;
    for (size_t i = 0; i < m->uses->count; i++) {
        if (!has_bigram(m, i, bigram))
            continue;
        uint32_t word = joined_word(&m->uses->items[i], side, 2);
        leader = lead ? leader : word;
        lead = word == leader ? lead + 1 : lead - 1;
        all++;
    }
    for (size_t i = 0; i < m->uses->count; i++)
        agreeing += has_bigram(m, i, bigram) && joined_word(&m->uses->items[i], side, 2) == leader;
    return (float)agreeing >= EXTENSION_PART * (float)all && may_join(lex, leader) ? leader : TERM_NONE;
}

static void append_phrase(buffer *out, const encoder *e, const mixture *m, uint32_t bigram)
{
    uint32_t key = m->beside.keys[bigram], further = extension_of(e->lex, m, bigram);
    span parts[] = {e->spelling, lexicon_spelling(e->lex, key / FLANKS),
                    further == TERM_NONE ? (span){0} : lexicon_spelling(e->lex, further)};
    size_t count = further == TERM_NONE ? 2 : 3;
    for (size_t i = 0; i < count; i++)
        buffer_printf(out, "%s%.*s",
                      i           ? " "
                      : out->size ? ","
                                  : "",
                      SPAN_ARGS(parts[key % FLANKS == LEFT ? count - 1 - i : i]));
}

/* Whether a better phrase has the same word, or a form of it. */
static bool repeats_better(const lexicon *lex, const mixture *m, const ranked *best, size_t place)
{
    for (size_t i = 0; i < place; i++)
        if (forms_related(lexicon_spelling(lex, m->beside.keys[best[i].id] / FLANKS),
                          lexicon_spelling(lex, m->beside.keys[best[place].id] / FLANKS)))
            return true;
    return false;
}

char *collocations_of(const encoder *e, const mixture *m, size_t index)
{
    ranked found[PHRASES_MAX];
    ranking best = {found, PHRASES_MAX, 0};
    for (uint32_t bigram = 0; bigram < m->beside.count; bigram++) {
        const cluster *c = m->clusters[index];
        float score = c->bigram_uses[bigram] >= USES_MIN ? score_bigram(e->lex, m, c, bigram) : 0;
        if (score > 0)
            ranking_offer(&best, bigram, score);
    }
    buffer phrases = {0};
    for (size_t i = 0; i < best.count; i++)
        if (!repeats_better(e->lex, m, found, i))
            append_phrase(&phrases, e, m, found[i].id);
    for (char *joint = phrases.data; joint && (joint = strchr(joint, '_'));)
        *joint = ' ';
    return phrases.data;
}
