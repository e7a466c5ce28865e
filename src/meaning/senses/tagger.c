#include "meaning/senses/tagger.h"

#include "base/memory.h"
#include "meaning/senses/mixture.h"
#include "meaning/senses/seeds.h"

#include <math.h>

static const float SIGNATURE_PART = 0.7f; /* Beside the mean of a prototype's uses, which may be few. */
static const float RUNNER_UP_PART = 0.55f;

/* The fit is in log odds, less a constant that each lexeme has for itself. */
static const float FIT_COSINE = 8, FIT_CASING = 0.4f, FIT_BESIDE = 0.5f;
/* A few sentences cannot show all that goes with a sense, so a lesson is given a start. */
static const float FIT_TAUGHT = 1.5f, SCORE_TAUGHT = 1.5f;
static const float BESIDE_SMOOTHING = 0.3f, EDGE_FREQUENCY = 0.08f;

/* An onset is the first clear use in a sample, so the true first may be a little earlier. */
static const int64_t ONSET_GRACE_S = 21 * DAY_S;

/* Temperature scaling (Guo et al., ICML 2017) turns scores into a confidence. */
static const float TEMPERING = 0.7f, FIT_SHARPNESS = 1.5f;
static const float BAR_ODDS =
    1; /* A use at the bar more likely has the sense than not: the bar errs on the side of silence. */

typedef struct {
    const prototype *stored;
    int place, index;
    float direction[DIMENSIONS_MAX];
} centroid;

struct tagger {
    const lexeme *lexeme;
    encoder encoder;
    int places[SENSES_MAX];
    float (*directions)[DIMENSIONS_MAX]; /* Beside them. */
    size_t count;
    centroid *centroids;
    size_t centroid_count;
};

void prototype_direction(const encoder *e, const prototype *p, float *out)
{
    float signature[DIMENSIONS_MAX];
    encoder_embed_bag(e, &p->contexts, out);
    background_embed(e->text, &p->signature, 0, signature);
    vector_add(out, SIGNATURE_PART, signature, e->lex->dimensions);
    vector_normalise(out, e->lex->dimensions);
}

static void add_centroids(tagger *t, int place)
{
    const sense *s = &t->lexeme->senses[place];
    RESIZE(t->centroids, t->centroid_count + s->prototype_count);
    for (size_t i = 0; i < s->prototype_count; i++) {
        centroid *c = &t->centroids[t->centroid_count++];
        c->stored = &s->prototypes[i];
        c->place = place;
        c->index = tagger_index(t, place);
        prototype_direction(&t->encoder, c->stored, c->direction);
        vector_add(t->directions[c->index], 1 + c->stored->size, c->direction, t->encoder.lex->dimensions);
    }
}

tagger *tagger_new(const background *text, const lexeme *x)
{
    tagger *t = NEW(tagger, 1);
    t->lexeme = x;
    encoder_focus(&t->encoder, text, span_of(x->word), &x->nearest);
    for (int place = 0; place < (int)x->count; place++)
        if (x->senses[place].successor == SENSE_NONE)
            t->places[t->count++] = place;
    t->directions = memory_zeroed(t->count, sizeof *t->directions);
    for (int place = 0; place < (int)x->count; place++)
        add_centroids(t, place);
    for (size_t k = 0; k < t->count; k++)
        vector_normalise(t->directions[k], text->lex->dimensions);
    return t;
}

void tagger_free(tagger *t)
{
    if (!t)
        return;
    free(t->directions);
    free(t->centroids);
    free(t);
}

size_t tagger_count(const tagger *t)
{
    return t->count;
}

int tagger_place(const tagger *t, size_t index)
{
    return t->places[index];
}

int tagger_index(const tagger *t, int place)
{
    int root = lexeme_root(t->lexeme, place), index = 0;
    while (t->places[index] != root)
        index++;
    return index;
}

const sense *tagger_sense(const tagger *t, size_t index)
{
    return &t->lexeme->senses[t->places[index]];
}

const encoder *tagger_encoder(const tagger *t)
{
    return &t->encoder;
}

const float *tagger_direction(const tagger *t, size_t index)
{
    return t->directions[index];
}

size_t tagger_atoms(const tagger *t, size_t index, uint64_t *out)
{
    const lexicon *lex = t->encoder.lex;
    near_atoms near = leanings_of(&t->encoder);
    ranked own[SENSE_ATOMS_MAX];
    ranking best = {own, SENSE_ATOMS_MAX, 0};
    for (const ranked *atom = near.atoms; atom < near.atoms + near.count; atom++) {
        float cosines[SENSES_MAX];
        for (size_t k = 0; k < t->count; k++)
            cosines[k] = vector_dot(lexicon_atom(lex, atom->id), t->directions[k], lex->dimensions);
        if (vector_argmax(cosines, t->count) == index)
            ranking_offer(&best, atom->id, cosines[index] + atom->score);
    }
    free(near.atoms);
    size_t count = 0;
    for (; count < best.count && own[count].score >= RUNNER_UP_PART * own[0].score; count++)
        out[count] = lex->atom_ids[own[count].id];
    return count;
}

static void embed_words(const tagger *t, span words, float *out)
{
    bag b = bag_of_words(words);
    background_embed(t->encoder.text, &b, 0, out);
    bag_free(&b);
}

int tagger_match_words(const tagger *t, span words, float *cosine)
{
    float wanted[DIMENSIONS_MAX], own[DIMENSIONS_MAX], cosines[SENSES_MAX] = {0};
    embed_words(t, words, wanted);
    for (size_t k = 0; k < t->count; k++) {
        embed_words(t, span_of(tagger_sense(t, k)->words), own);
        cosines[k] = vector_dot(wanted, own, t->encoder.lex->dimensions);
    }
    size_t best = vector_argmax(cosines, t->count);
    *cosine = cosines[best];
    return t->count ? (int)best : SENSE_NONE;
}

/* The smoothed pointwise mutual information of the word with the tokens beside it, from the sample less
 * `left_out` such uses. */
static float association(const tagger *t, const use_context *use, float left_out)
{
    const lexicon *lex = t->encoder.lex;
    float sum = 0;
    for (int side = 0; side < FLANKS; side++) {
        uint32_t word = lexicon_find_hash(lex, use->beside[side]);
        float frequency = !use->beside[side]  ? EDGE_FREQUENCY
                          : word == TERM_NONE ? 0
                                              : (float)(lex->counts[word] / fmax(lex->tokens, 1));
        float seen = fmaxf(bag_weight(&t->lexeme->beside[side], use->beside[side]) - left_out, 0);
        sum += logf((seen + BESIDE_SMOOTHING) / (t->lexeme->sampled * frequency + BESIDE_SMOOTHING));
    }
    return sum;
}

float tagger_fit_apart(const tagger *t, const use_context *use, float cosine, float capitals)
{
    return FIT_COSINE * cosine + FIT_CASING * casing_odds(capitals, use->typed) +
           FIT_BESIDE * association(t, use, 1);
}

typedef struct {
    float score, cosine, fit;
    int place;
    size_t prototype;
} match;

/* For each sense, with its likeliest prototype, and the best fit with any. */
static void find_matches(const tagger *t, const use_context *use, const float *vector, int64_t time_s,
                         match *out)
{
    float beside = FIT_BESIDE * association(t, use, 0);
    for (size_t k = 0; k < t->count; k++)
        out[k] = (match){-INFINITY, .fit = -INFINITY, .place = t->places[k]};
    for (const centroid *c = t->centroids; c < t->centroids + t->centroid_count; c++) {
        const prototype *p = c->stored;
        float cosine = vector_dot(vector, c->direction, t->encoder.lex->dimensions);
        match m = {cluster_score(cosine, p->size, p->capitals, use->typed) +
                       (p->kind == PROTOTYPE_TAUGHT ? SCORE_TAUGHT : 0),
                   cosine,
                   FIT_COSINE * cosine + FIT_CASING * casing_odds(p->capitals, use->typed) + beside +
                       (p->kind == PROTOTYPE_TAUGHT ? FIT_TAUGHT : 0),
                   c->place, (size_t)(p - t->lexeme->senses[c->place].prototypes)};
        bool is_early = time_s != TIME_NONE && time_s + ONSET_GRACE_S < t->lexeme->senses[c->place].onset_s;
        if (is_early && m.fit < t->lexeme->fit_typical)
            continue;
        match *best = &out[c->index];
        float fit = fmaxf(m.fit, best->fit);
        *best = m.score > best->score ? m : *best;
        best->fit = fit;
    }
}

static tagging classify(const tagger *t, const use_context *use, const float *vector, int64_t time_s)
{
    tagging tag = {SENSE_NONE, SENSE_NONE, SENSE_NONE, .confidence = 1};
    match matches[SENSES_MAX];
    find_matches(t, use, vector, time_s, matches);
    float scores[SENSES_MAX];
    for (size_t k = 0; k < t->count; k++)
        scores[k] = TEMPERING * matches[k].score;
    size_t best = vector_argmax(scores, t->count);
    if (!t->count || isinf(scores[best]))
        return tag;
    scores_to_chances(scores, t->count);
    memcpy(tag.chances, scores, t->count * sizeof *scores);
    tag.nearest = (int)best;
    tag.place = matches[best].place;
    tag.prototype = matches[best].prototype;
    tag.score = matches[best].score;
    tag.cosine = matches[best].cosine;
    tag.fit = matches[best].fit;
    if (!(vector_dot(vector, vector, t->encoder.lex->dimensions) > 0))
        return tag;
    float some_fits = 1 / (1 + expf(FIT_SHARPNESS * (t->lexeme->fit_min - tag.fit) - BAR_ODDS));
    tag.index = tag.fit > t->lexeme->fit_min ? tag.nearest : SENSE_NONE;
    tag.confidence = tag.index == SENSE_NONE ? 1 - some_fits : some_fits * tag.chances[best];
    return tag;
}

tagging tagger_classify(const tagger *t, const use_context *use, const float *vector)
{
    return classify(t, use, vector, TIME_NONE);
}

/* The place of the sense that remembers the use with the latest turn, which is 0 if none does. */
static ranked recall(const tagger *t, const use_context *use)
{
    ranked keeper = {0, 0};
    for (const centroid *c = t->centroids; c < t->centroids + t->centroid_count; c++) {
        float turn = bag_weight(&c->stored->remembered, use->fingerprint);
        if (turn > keeper.score)
            keeper = (ranked){(uint32_t)c->place, turn};
    }
    return keeper;
}

int tagger_recall(const tagger *t, const use_context *use)
{
    ranked keeper = recall(t, use);
    return keeper.score > 0 ? (int)keeper.id : SENSE_NONE;
}

static bool is_by_lesson(const tagger *t, const tagging *tag)
{
    return tag->index != SENSE_NONE &&
           t->lexeme->senses[tag->place].prototypes[tag->prototype].kind == PROTOTYPE_TAUGHT;
}

/* Where the models would have it otherwise, the user has the last word. A lesson is the user's word too, and
 * may take a use that was only seen in another sense: that is how a named sense is split. */
tagging tagger_tag_encoded(const tagger *t, const use_context *use, const float *vector)
{
    tagging tag = classify(t, use, vector, use->time_s);
    ranked keeper = recall(t, use);
    if (!(keeper.score > 0) || (keeper.score <= TURN_SEEN && is_by_lesson(t, &tag)))
        return tag;
    int index = tagger_index(t, (int)keeper.id);
    if (index == tag.index && keeper.score <= TURN_SEEN)
        return tag;
    tagging kept = {index, index, (int)keeper.id, .confidence = 1,
                    .cosine = index == tag.index ? tag.cosine : 0};
    kept.chances[index] = 1;
    return kept;
}

tagging tagger_tag(const tagger *t, const use_context *use)
{
    float vector[DIMENSIONS_MAX], weights[CONTEXT_WORDS_MAX];
    encoder_embed(&t->encoder, use, vector, weights);
    return tagger_tag_encoded(t, use, vector);
}
