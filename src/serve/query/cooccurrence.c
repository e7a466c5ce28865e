#include "serve/query/cooccurrence.h"

#include "base/memory.h"

typedef struct {
    cooccurrences *counts;
    window reach;
    uint64_t last_story;
} counter;

static cooccurrent *find_word(cooccurrences *c, const tokenized_text *words, const token *t)
{
    uint32_t known = c->hashes.count, number = numbering_add(&c->hashes, t->hash);
    if (number == known) {
        RESERVE(c->words, c->capacity, (size_t)known + 1);
        c->words[number] = (cooccurrent){.spelling_at = c->spellings.size};
        buffer_append(&c->spellings, token_spelling(words, t).data, t->spelling_size);
        buffer_append(&c->spellings, "", 1);
    }
    return &c->words[number];
}

static void count_once(uint64_t *count, uint64_t *last, uint64_t turn)
{
    *count += *last != turn;
    *last = turn;
}

static void count_run(cooccurrences *c, const tokenized_text *words, token_run run, bool is_left)
{
    for (const token *t = run.first; t < run.end; t++) {
        cooccurrent *word = find_word(c, words, t);
        count_once(&word->uses, &word->last_use, c->uses);
        count_once(&word->stories, &word->last_story, c->stories);
        count_once(is_left ? &word->left : &word->right, is_left ? &word->last_left : &word->last_right,
                   c->uses);
    }
}

static status take_use(void *user, const story_info *story, const uint32_t *positions, size_t count,
                       const citation *cited, error *err)
{
    (void)positions, (void)count, (void)err;
    counter *c = user;
    c->counts->uses++;
    count_once(&c->counts->stories, &c->last_story, story->number);
    count_run(c->counts, cited->words, window_left(c->reach, cited), true);
    count_run(c->counts, cited->words, window_right(c->reach, cited), false);
    return OK;
}

status cooccurrences_count(query *q, const selection *s, cooccurrences *out, error *err)
{
    *out = (cooccurrences){0};
    return selection_walk(q, s, true, take_use, &(counter){out, .reach = s->reach}, err);
}

void cooccurrences_free(cooccurrences *c)
{
    numbering_free(&c->hashes);
    free(c->words);
    buffer_free(&c->spellings);
    *c = (cooccurrences){0};
}
