/* Keeps the sense inventory up as the learner learns. A *review* induces a word's senses afresh and
 * reconciles them with the stored ones; a *look* only seeks changes in their shares. Each reads some hundreds
 * of uses, so a round does them for these words alone:
 *
 *   attended   those with a pinned sense, and watched ones, as new stories use them
 *   shifting   those that the screen picks out; one that shows no change is not stored
 *   upkeep     stored words whose uses have doubled, then the commonest ambiguous words not yet stored
 *
 * The last two get so many reviews for each token learned. The result is a function of the rounds and of what
 * users did between them, whatever the pool's size. One thread at a time. */
#pragma once

#include "base/pool.h"
#include "learn/model/round.h"
#include "meaning/inventory/sense_change.h"

typedef struct tracker tracker;

/* The corpus and the pool, which may be NULL, are borrowed. On failure *out is NULL. */
status tracker_open(const char *dir, corpus *c, pool *threads, size_t memory_bytes, tracker **out,
                    error *err);
void tracker_close(tracker *t); /* NULL is fine. */

/* These two take each round from model_learn in turn. The first chooses words by the round's text alone. */
void tracker_screen(tracker *t, const round_view *round);
/* The second needs the round's lexicon, and the corpus to show its stories. The inventory is durable on
 * return, and *out is valid until the next call. A round that is given again after a crash gives the same
 * changes and stores nothing. A replay changes nothing until it has more stories than the inventory has seen.
 */
status tracker_review(tracker *t, const lexicon *lex, const sense_changes **out, error *err);

/* For want of memory. */
uint32_t tracker_terms_not_screened(const tracker *t);

/* Equal states give equal bytes. */
void tracker_save(const tracker *t, sink *s);
/* Bytes that make no sense fail the source. */
void tracker_load(tracker *t, uint32_t term_count, source *s);
