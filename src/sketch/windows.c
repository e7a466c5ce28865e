#include "sketch/windows.h"

#include "base/hash.h"
#include "base/memory.h"

#include <math.h>

static const double THINNING_SHARE = 4e-5;
static const double THINNING_COUNT_MIN = 100; /* In a small corpus every word has a large share. */

typedef struct {
    uint32_t term;
    window place;
} use;

typedef struct {
    const chunk *text;
    float *keep_chances;
    rng random;
    uint32_t *kept, kept_count;
    use *phrase_uses;
    size_t phrase_use_count, phrase_use_capacity;
} thinning;

static void add_blanks(thinning *t, uint32_t blank)
{
    for (int i = 0; i < WINDOW; i++)
        t->kept[t->kept_count++] = blank;
}

static void thin_sentence(thinning *t, const chunk_sentence *s)
{
    uint32_t phrase = TERM_NONE, phrase_start = 0; /* The phrase that began at the token before. */
    for (uint32_t i = s->first_token; i < s->first_token + s->token_count; i++) {
        uint32_t word = t->text->words[i], start = t->kept_count;
        t->kept[t->kept_count] = word;
        t->kept_count += word != TERM_NONE && rng_unit(&t->random) < t->keep_chances[word];
        if (phrase != TERM_NONE) {
            RESERVE(t->phrase_uses, t->phrase_use_capacity, t->phrase_use_count + 1);
            t->phrase_uses[t->phrase_use_count++] = (use){phrase, {phrase_start, t->kept_count}};
        }
        phrase = t->text->phrases[i];
        phrase_start = start;
    }
}

/* A counting sort of every use by its term. */
static void index_uses(windows *w, const thinning *t)
{
    w->starts = NEW(uint32_t, w->term_count + 3);
    uint32_t *sizes = w->starts + 2, *next = w->starts + 1;
    for (uint32_t i = 0; i < t->kept_count; i++)
        sizes[t->kept[i]]++;
    for (size_t i = 0; i < t->phrase_use_count; i++)
        sizes[t->phrase_uses[i].term]++;
    for (uint32_t term = 0; term < w->term_count; term++)
        next[term + 1] += next[term];
    w->windows = memory_resize(NULL, next[w->term_count], sizeof *w->windows);
    for (uint32_t i = 0; i < t->kept_count; i++)
        if (t->kept[i] < w->term_count)
            w->windows[next[t->kept[i]]++] = (window){i, i + 1};
    for (size_t i = 0; i < t->phrase_use_count; i++)
        w->windows[next[t->phrase_uses[i].term]++] = t->phrase_uses[i].place;
}

windows windows_new(const chunk *text, const vocabulary *terms, double tokens, uint64_t seed)
{
    windows w = {.term_count = terms->count};
    w.kept = NEW(uint32_t, text->token_count + WINDOW * ((size_t)text->sentence_count + 1));
    thinning t = {.text = text, .keep_chances = NEW(float, terms->count), .random = {seed}, .kept = w.kept};
    float threshold = (float)MAX(tokens * THINNING_SHARE, THINNING_COUNT_MIN);
    for (uint32_t term = 0; term < terms->count; term++) {
        float r = threshold / MAX(terms->counts[term], 1);
        t.keep_chances[term] = sqrtf(r) + r;
    }
    for (uint32_t n = 0; n < text->story_count; n++) {
        const chunk_sentence *sentences = text->sentences + text->stories[n].first_sentence;
        for (uint32_t i = 0; i < text->stories[n].sentence_count; i++) {
            /* A title runs on into the first paragraph, which in a feed is all the context that it has. */
            if (i == 0 ||
                (sentences[i].flags & SENTENCE_PARAGRAPH && !(sentences[i - 1].flags & SENTENCE_TITLE)))
                add_blanks(&t, w.term_count);
            thin_sentence(&t, &sentences[i]);
        }
    }
    add_blanks(&t, w.term_count);
    index_uses(&w, &t);
    free(t.phrase_uses);
    free(t.keep_chances);
    return w;
}

void windows_free(windows *w)
{
    free(w->kept);
    free(w->starts);
    free(w->windows);
}
