/* A word is tested by the stories in which it stands beside the term, so that one story cannot make it. The
 * side that uses the term more often in a story has every word beside it in more stories, so the word must
 * also be beside a much greater share of that side's uses. */
#include "base/memory.h"
#include "base/record.h"
#include "base/statistics.h"
#include "serve/query/contrast.h"
#include "serve/query/cooccurrence.h"

#include <math.h>

enum { SHOWN_MAX = 10, STORIES_MIN = 5 };
#define RATIO_MIN 2.0

typedef struct {
    uint32_t word;
    uint64_t other_uses;
    double p;
} finding;

static int by_p(const void *left, const void *right)
{
    const finding *a = left, *b = right;
    return a->p != b->p ? COMPARE(a->p, b->p) : COMPARE(a->word, b->word);
}

/* Keeps the discoveries, surest first, and returns how many. */
static size_t find_marked_words(const cooccurrences *here, const cooccurrences *there, finding *found)
{
    double *all = NEW(double, here->hashes.count);
    size_t tested = 0, count = 0;
    for (uint32_t word = 0; there->uses && word < here->hashes.count; word++) {
        uint32_t twin = numbering_find(&there->hashes, here->hashes.keys[word]);
        cooccurrent ours = here->words[word],
                    theirs = twin == NUMBER_NONE ? (cooccurrent){0} : there->words[twin];
        if (ours.stories + theirs.stories < STORIES_MIN)
            continue;
        double p = all[tested++] = fisher_test(ours.stories, here->stories, theirs.stories, there->stories);
        if ((double)ours.uses / (double)here->uses >= RATIO_MIN * (double)theirs.uses / (double)there->uses)
            found[count++] = (finding){word, theirs.uses, p};
    }
    double threshold = discovery_threshold(all, tested, SIGNIFICANCE);
    free(all);
    qsort(found, count, sizeof *found, by_p);
    while (count && found[count - 1].p > threshold)
        count--;
    return count;
}

static void add_marked_words(const cooccurrences *here, const cooccurrences *there, json_object *record)
{
    finding *found = NEW(finding, here->hashes.count);
    size_t count = find_marked_words(here, there, found);
    json_object *words = record_add_list(record, "words"), *list = record_add_list(record, "collocates");
    for (const finding *f = found; f < found + MIN(count, SHOWN_MAX); f++) {
        json_object *row = record_append(list);
        json_object_array_add(words, record_new_text(cooccurrent_spelling(here, f->word)));
        record_set_text(row, "word", cooccurrent_spelling(here, f->word));
        record_set_integer(row, "count", (int64_t)here->words[f->word].uses);
        record_set_integer(row, "other_count", (int64_t)f->other_uses);
        record_set_number(row, "p", fmax(f->p, 1e-6)); /* The least that is written as more than 0. */
    }
    free(found);
}

status contrast_collocates(query *q, span term, const side *sides, error *err)
{
    cooccurrences near[SIDES] = {0};
    selection uses = {.reach = {WINDOW_USUAL, WINDOW_USUAL}};
    buffer_append(&uses.term, term.data, term.size);
    status st = OK;
    for (size_t i = 0; st == OK && i < SIDES; i++) {
        uses.filter.stories = sides[i].stories;
        st = cooccurrences_count(q, &uses, &near[i], err);
    }
    for (size_t i = 0; st == OK && i < SIDES; i++)
        add_marked_words(&near[i], &near[1 - i], sides[i].record);
    for (size_t i = 0; i < SIDES; i++)
        cooccurrences_free(&near[i]);
    selection_free(&uses);
    return st;
}
