#include "learn/sketch/windows.h"

#include "base/hash.h"
#include "base/memory.h"

#include <math.h>

static const double THINNING_SHARE = 6e-5;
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
    use *asides; /* The uses that are not among the kept words. */
    size_t aside_count, aside_capacity;
    hole *holes;
    uint32_t hole_count, hole_capacity;
} thinning;

static void add_aside(thinning *t, uint32_t term, window place)
{
    RESERVE(t->asides, t->aside_capacity, t->aside_count + 1);
    t->asides[t->aside_count++] = (use){term, place};
}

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
        if (word != TERM_NONE) {
            t->kept[start] = word;
            t->kept_count += rng_unit(&t->random) < t->keep_chances[word];
        } else {
            RESERVE(t->holes, t->hole_capacity, t->hole_count + 1);
            t->holes[t->hole_count++] = (hole){i, start};
        }
        if (phrase != TERM_NONE)
            add_aside(t, phrase, (window){phrase_start, t->kept_count});
        phrase = t->text->phrases[i];
        phrase_start = start;
    }
}

/* Their contexts go after the text, where they are no uses themselves. */
static void add_past_uses(thinning *t, past_uses past, uint32_t blank)
{
    for (uint32_t i = 0, at = t->kept_count; i < past.count; i++, at += 2 * WINDOW) {
        for (size_t k = 0; k < 2 * WINDOW; k++)
            t->kept[at + k] = MIN(past.items[i].contexts[k], blank);
        add_aside(t, past.items[i].term, (window){at + WINDOW, at + WINDOW});
    }
}

/* A counting sort of every use by its term. */
static void index_uses(windows *w, const thinning *t)
{
    w->starts = NEW(uint32_t, w->term_count + 3);
    uint32_t *sizes = w->starts + 2, *next = w->starts + 1;
    for (uint32_t i = 0; i < t->kept_count; i++)
        sizes[t->kept[i]]++;
    for (size_t i = 0; i < t->aside_count; i++)
        sizes[t->asides[i].term]++;
    for (uint32_t term = 0; term < w->term_count; term++)
        next[term + 1] += next[term];
    w->windows = memory_resize(NULL, next[w->term_count], sizeof *w->windows);
    for (uint32_t i = 0; i < t->kept_count; i++)
        if (t->kept[i] < w->term_count)
            w->windows[next[t->kept[i]]++] = (window){i, i + 1};
    for (size_t i = 0; i < t->aside_count; i++)
        w->windows[next[t->asides[i].term]++] = t->asides[i].place;
}

windows windows_new(const chunk *text, past_uses past, const vocabulary *terms, double tokens, uint64_t seed)
{
    windows w = {.term_count = terms->count};
    w.kept = NEW(uint32_t, text->token_count + WINDOW * ((size_t)text->sentence_count + 1 + 2 * past.count));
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
    add_past_uses(&t, past, w.term_count);
    index_uses(&w, &t);
    w.holes = t.holes;
    w.hole_count = t.hole_count;
    free(t.asides);
    free(t.keep_chances);
    return w;
}

void windows_free(windows *w)
{
    free(w->kept);
    free(w->starts);
    free(w->windows);
    free(w->holes);
}
