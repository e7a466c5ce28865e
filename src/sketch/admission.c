#include "sketch/admission.h"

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

/* Uses in the draft, for each known term and then each stranger. A float cannot count by ones for long. */
typedef struct {
    uint32_t uses, capitals;
} tally;

static uint32_t slot_of(uint32_t code, uint32_t known_count)
{
    return code & DRAFT_STRANGER ? known_count + (code ^ DRAFT_STRANGER) : code;
}

static tally *tally_draft(const draft *d, uint32_t known_count)
{
    tally *tallies = NEW(tally, known_count + d->strangers.count);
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

static uint32_t admit_stranger(const admission *a, const vocabulary *strangers, uint32_t stranger, tally seen)
{
    uint64_t hash = strangers->hashes[stranger];
    uint32_t waited = waiting_count(a->words, hash), term = TERM_NONE;
    bool is_wanted = (float)(waited + seen.uses) >= a->cut || invitations_hold(a->invited, hash);
    if (is_wanted && a->terms->count < a->capacity) {
        term = vocabulary_add(a->terms, vocabulary_spelling(strangers, stranger), hash,
                              strangers->kinds[stranger]);
        a->terms->counts[term] = (float)waited;
        a->terms->capitals[term] = (float)waited * (float)seen.capitals / (float)MAX(seen.uses, 1);
    }
    if (!a->trial && term == TERM_NONE)
        waiting_add(a->words, hash, seen.uses);
    else if (!a->trial)
        waiting_remove(a->words, hash);
    return term;
}

void admit_words(const admission *a, draft *d, const renumbering *change)
{
    enum { LOOK_AHEAD = 8 };
    uint32_t known_count = change ? change->old_count : a->terms->count;
    uint32_t slot_count = known_count + d->strangers.count;
    tally *tallies = tally_draft(d, known_count);
    uint32_t *terms = NEW(uint32_t, slot_count);
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        if (slot >= known_count && slot + LOOK_AHEAD < slot_count)
            waiting_prefetch(a->words, d->strangers.hashes[slot + LOOK_AHEAD - known_count]);
        if (slot >= known_count)
            terms[slot] = admit_stranger(a, &d->strangers, slot - known_count, tallies[slot]);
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

bool choose_leavers(const admission *a, const draft *d, uint32_t *numbers, renumbering *change,
                    float *highest)
{
    const vocabulary *v = a->terms;
    /* Clearing a tenth at a time keeps room for newcomers, and keeps renumbering rare. */
    if (v->count <= a->capacity / 20 * 19)
        return false;
    uint32_t staying_max = a->capacity / 20 * 17;
    tally *tallies = tally_draft(d, v->count);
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
