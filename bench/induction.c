/* How often a frequent word is among the ten nearest to the vector that is induced from a few of its uses.
 * The words are held out: they have no part in the map, and none in their own contexts. Usage: induction
 * FOLDER [USES] */
#include "keep/archive/induced_vector.h"
#include "program.h"

#include "keep/store/snapshot.h"
#include "meaning/senses/neighbours.h"

enum { FREQUENT_WORDS = 5000, TESTED_WORDS = 500, NEAREST = 10 };

static void require(status st, const error *err)
{
    if (st != OK)
        give_up("induction", err->message);
}

/* Every tenth of the most frequent words. */
static size_t choose_words(const lexicon *lex, uint32_t *out)
{
    ranked frequent[FREQUENT_WORDS];
    ranking best = {frequent, FREQUENT_WORDS, 0};
    for (uint32_t term = 0; term < lex->term_count; term++)
        if (!lex->kinds[term])
            ranking_offer(&best, term, lex->counts[term]);
    size_t count = 0;
    for (size_t rank = 0; rank < best.count; rank += FREQUENT_WORDS / TESTED_WORDS)
        out[count++] = frequent[rank].id;
    return count;
}

/* NEAREST if it is not among them. */
static size_t rank_when_induced(corpus *c, const lexicon *lex, const alacarte *map, uint32_t word,
                                size_t uses)
{
    error err;
    use_sample sample;
    float vector[DIMENSIONS_MAX];
    require(use_sample_draw(c, lexicon_spelling(lex, word), &ALL_STORIES, uses, 1, &sample, &err), &err);
    require(induce_vector(c, lexicon_spelling(lex, word), &sample, lex, map, vector, &err), &err);
    use_sample_free(&sample);
    ranked nearest[NEAREST];
    ranking best = {nearest, NEAREST, 0};
    neighbours_of_vector(lex, vector, TERM_NONE, &best);
    size_t rank = 0;
    while (rank < best.count && nearest[rank].id != word)
        rank++;
    return rank;
}

int main(int argc, char **argv)
{
    if (argc < 2 || argc > 3)
        give_up("usage", "induction FOLDER [USES]");
    size_t uses = argc > 2 ? number_argument(argv[2], 1, 100000) : 50, first = 0, near = 0;
    error err;
    snapshot *model;
    corpus *c;
    require(snapshot_open(argv[1], &model, &err), &err);
    require(corpus_open(argv[1], &c, &err), &err);
    require(corpus_begin(c, &err), &err);

    const lexicon *lex = snapshot_lexicon(model);
    uint32_t words[TESTED_WORDS];
    size_t count = choose_words(lex, words);
    float *counts = COPY(lex->counts, lex->term_count);
    for (size_t i = 0; i < count; i++)
        counts[words[i]] = 0;
    lexicon without = *lex;
    without.counts = counts;
    double began_s = cpu_clock_s();
    alacarte *map = alacarte_new(&without);
    double map_s = cpu_clock_s() - began_s;

    for (size_t i = 0; i < count; i++) {
        size_t rank = rank_when_induced(c, lex, map, words[i], uses);
        first += rank == 0;
        near += rank < NEAREST;
    }
    printf("%zu words from %zu uses: %.1f%% among the %d nearest, %.1f%% the nearest; the map took %.0f ms\n",
           count, uses, 100.0 * (double)near / (double)count, NEAREST, 100.0 * (double)first / (double)count,
           1000 * map_s);
    alacarte_free(map);
    free(counts);
    corpus_end(c);
    corpus_close(c);
    snapshot_close(model);
    return 0;
}
