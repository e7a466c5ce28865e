#include "senses/senses.h"

#include "base/memory.h"
#include "senses/survey.h"

#include <inttypes.h>
#include <math.h>

static const float TWIN_COSINE = 0.5f, WEIGHT_MIN = 0.2f, FIT_MIN = 0.05f, SHARPNESS = 20;

struct senses {
    const lexicon *lex;
    uint32_t term;
    size_t count;
    sense items[SENSES_MAX];
    float directions[SENSES_MAX][DIMENSIONS_MAX];
};

static void add_born(senses *s, const born_sense *born)
{
    float direction[DIMENSIONS_MAX];
    for (size_t i = 0; i < born->cue_count; i++) {
        lexicon_direction(s->lex, born->cues[i].id, direction);
        vector_add(s->directions[s->count], born->cues[i].score, direction, s->lex->dimensions);
    }
    if (vector_normalise(s->directions[s->count], s->lex->dimensions) > 0)
        s->items[s->count++].born = born->number;
}

static void add_atom(senses *s, uint32_t atom, float weight)
{
    size_t k = 0, n = s->lex->dimensions;
    while (k < s->count && vector_dot(s->directions[k], lexicon_atom(s->lex, atom), n) < TWIN_COSINE)
        k++;
    if (k == s->count)
        memcpy(s->directions[s->count++], lexicon_atom(s->lex, atom), n * sizeof(float));
    s->items[k].atoms[s->items[k].atom_count++] = s->lex->atom_ids[atom];
    s->items[k].weight += weight;
}

typedef struct {
    const senses *senses;
    ranking words[SENSES_MAX];
} description;

static void offer_word(void *state, uint32_t term, const float *cosines)
{
    description *d = state;
    for (size_t k = 0; k < d->senses->count && term != d->senses->term; k++)
        ranking_offer(&d->words[k], term, cosines[k]);
}

static void describe(senses *s)
{
    const lexicon *lex = s->lex;
    ranked words[SENSES_MAX][SENSE_WORDS];
    description d = {.senses = s};
    float *rows = NEW(float, s->count * lex->dimensions);
    for (size_t k = 0; k < s->count; k++) {
        d.words[k] = (ranking){words[k], SENSE_WORDS, 0};
        memcpy(rows + k * lex->dimensions, s->directions[k], lex->dimensions * sizeof *rows);
    }
    survey(lex, rows, s->count, offer_word, &d);
    free(rows);
    for (size_t k = 0; k < s->count; k++) {
        sense *item = &s->items[k];
        buffer label = {0};
        buffer_append(&label, "", 0);
        for (; item->word_count < d.words[k].count; item->word_count++) {
            uint32_t word = item->words[item->word_count] = words[k][item->word_count].id;
            if (item->word_count < SENSE_LABEL_WORDS)
                buffer_printf(&label, "%s%.*s", label.size ? ", " : "",
                              SPAN_ARGS(lexicon_spelling(lex, word)));
        }
        item->label = label.data;
        item->id = memory_printf("%.*s#%s%" PRIu64, SPAN_ARGS(lexicon_spelling(lex, s->term)),
                                 item->born ? "n" : "", item->born ? item->born : item->atoms[0]);
    }
}

senses *senses_find(const lexicon *lex, uint32_t term, const context *uses, size_t use_count,
                    const born_sense *born, size_t born_count)
{
    senses *s = NEW(senses, 1);
    s->lex = lex;
    s->term = term;
    for (size_t i = 0; i < born_count && s->count < SENSES_MAX - CODE_SIZE; i++)
        add_born(s, &born[i]);
    for (size_t i = 0, at = (size_t)term * CODE_SIZE; i < CODE_SIZE; i++, at++)
        if (lex->code_atoms[at] != ATOM_NONE && (i == 0 || lex->code_weights[at] >= WEIGHT_MIN))
            add_atom(s, lex->code_atoms[at], lex->code_weights[at]);
    describe(s);
    float total = 0;
    for (size_t k = 0; k < s->count; k++)
        total += s->items[k].weight;
    for (size_t i = 0; i < use_count; i++) {
        int index = senses_tag(s, &uses[i]).index;
        if (index != SENSE_NONE)
            s->items[index].uses++;
    }
    for (size_t k = 0; k < s->count; k++)
        s->items[k].share =
            use_count ? (float)s->items[k].uses / use_count : s->items[k].weight / fmaxf(total, 1e-6f);
    return s;
}

void senses_free(senses *s)
{
    for (size_t k = 0; s && k < s->count; k++) {
        free((char *)s->items[k].id);
        free((char *)s->items[k].label);
    }
    free(s);
}

size_t senses_count(const senses *s)
{
    return s->count;
}

const sense *senses_get(const senses *s, size_t index)
{
    return &s->items[index];
}

tagging senses_tag(const senses *s, const context *use)
{
    float v[DIMENSIONS_MAX], best = FIT_MIN, total = 0;
    context_embed(s->lex, use, v);
    vector_normalise(v, s->lex->dimensions);
    tagging t = {SENSE_NONE, 1, {0}};
    for (size_t k = 0; k < s->count; k++) {
        float fit = vector_dot(v, s->directions[k], s->lex->dimensions);
        total += t.chances[k] = expf(SHARPNESS * fit);
        if (fit > best) {
            best = fit;
            t.index = (int)k;
        }
    }
    vector_scale(t.chances, 1 / total, s->count);
    if (t.index != SENSE_NONE)
        t.confidence = t.chances[t.index];
    return t;
}

size_t senses_examples(const senses *s, size_t index, const context *uses, size_t use_count, uint32_t *out,
                       size_t limit)
{
    ranking best = {NEW(ranked, limit), limit, 0};
    for (uint32_t i = 0; i < use_count; i++) {
        tagging t = senses_tag(s, &uses[i]);
        if (t.index == (int)index)
            ranking_offer(&best, i, t.confidence);
    }
    for (size_t i = 0; i < best.count; i++)
        out[i] = best.items[i].id;
    free(best.items);
    return best.count;
}
