#include "learn/sketch/admission.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/ranking.h"
#include "base/scan.h"

#include <math.h>

float admission_cut(double tokens)
{
    return (float)CLAMP(sqrt(tokens) / 230, 5, 40);
}

void invitations_add(invitations *list, span spelling)
{
    uint64_t key = 0;
    size_t count = 0;
    while (spelling.size) {
        uint64_t word = hash_bytes(span_split(&spelling, '_'));
        list->keys[word % INVITATIONS] = word;
        key = count++ ? hash_pair(key, word) : word;
    }
    if (count == 2)
        list->keys[key % INVITATIONS] = key;
}

/* Uses in the round buffer, for each known term and then each OOV word. A float cannot count by ones for
 * long. */
typedef struct {
    uint32_t uses, capitals;
} tally;

static uint32_t slot_of(uint32_t code, uint32_t known_count)
{
    return code & OOV_FLAG ? known_count + (code ^ OOV_FLAG) : code;
}

static tally *tally_round(const round_buffer *d, uint32_t known_count)
{
    tally *tallies = NEW(tally, known_count + d->oov_words.count);
    for (uint32_t n = 0; n < d->text.sentence_count; n++) {
        const chunk_sentence *s = &d->text.sentences[n];
        for (uint32_t i = s->first_token; i < s->first_token + s->token_count; i++) {
            tally *t = &tallies[slot_of(d->tokens[i], known_count)];
            t->uses++;
            t->capitals += chunk_capital_tells(&d->text, s, i);
        }
    }
    return tallies;
}

static uint32_t admit_oov_word(const admission *a, const vocabulary *oov_words, uint32_t oov_word, tally seen)
{
    uint64_t hash = oov_words->hashes[oov_word];
    uint32_t waited = misra_gries_count(a->words, hash), term = TERM_NONE;
    bool is_wanted = (float)(waited + seen.uses) >= a->cut || invitations_hold(a->invited, hash);
    if (is_wanted && a->terms->count < a->capacity) {
        term = vocabulary_add(a->terms, vocabulary_spelling(oov_words, oov_word), hash,
                              oov_words->kinds[oov_word]);
        a->terms->counts[term] = (float)waited;
        a->terms->capitals[term] = (float)waited * (float)seen.capitals / (float)MAX(seen.uses, 1);
    }
    if (!a->trial && term == TERM_NONE)
        misra_gries_add(a->words, hash, seen.uses);
    else if (!a->trial)
        misra_gries_remove(a->words, hash);
    return term;
}

void admit_words(const admission *a, round_buffer *d, const renumbering *change)
{
    enum { LOOK_AHEAD = 8 };
    uint32_t known_count = change ? change->old_count : a->terms->count;
    uint32_t slot_count = known_count + d->oov_words.count;
    tally *tallies = tally_round(d, known_count);
    uint32_t *terms = NEW(uint32_t, slot_count);
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        if (slot >= known_count && slot + LOOK_AHEAD < slot_count)
            misra_gries_prefetch(a->words, d->oov_words.hashes[slot + LOOK_AHEAD - known_count]);
        if (slot >= known_count)
            terms[slot] = admit_oov_word(a, &d->oov_words, slot - known_count, tallies[slot]);
        else
            terms[slot] = change ? change->numbers[slot] : slot;
        if (terms[slot] != TERM_NONE) {
            a->terms->counts[terms[slot]] += (float)tallies[slot].uses;
            a->terms->capitals[terms[slot]] += (float)tallies[slot].capitals;
        }
    }
    RESIZE(d->text.words, d->text.token_count);
    for (uint32_t i = 0; i < d->text.token_count; i++)
        d->text.words[i] = terms[slot_of(d->tokens[i], known_count)];
    free(terms);
    free(tallies);
}

bool choose_leavers(const admission *a, const round_buffer *d, uint32_t *numbers, renumbering *change,
                    float *highest)
{
    const vocabulary *v = a->terms;
    /* Clearing a tenth at a time keeps room for newcomers, and keeps renumbering rare. */
    if (v->count <= a->capacity / 20 * 19)
        return false;
    uint32_t staying_max = a->capacity / 20 * 17;
    tally *tallies = tally_round(d, v->count);
    ranked *order = NEW(ranked, v->count);
    for (uint32_t term = 0; term < v->count; term++)
        order[term] = (ranked){term, v->counts[term] + (float)tallies[term].uses};
    ranked_sort(order, v->count);
    *highest = 0;
    for (uint32_t rank = 0; rank < v->count; rank++) {
        bool stays = rank < staying_max;
        numbers[order[rank].id] = stays ? 0 : TERM_NONE;
        *highest = stays ? 0 : MAX(*highest, order[rank].score);
    }
    *change = (renumbering){numbers, v->count, 0};
    for (uint32_t term = 0; term < v->count; term++)
        if (numbers[term] != TERM_NONE)
            numbers[term] = change->new_count++;
    free(order);
    free(tallies);
    return change->new_count < change->old_count;
}
