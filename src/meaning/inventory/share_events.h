/* Finds the turns in the fortunes of a word's senses. The training set only suggests where to look. Each
 * change is then measured as `history` would measure those dates, and reported with them. */
#pragma once

#include "meaning/inventory/sense_change.h"
#include "meaning/inventory/training.h"

/* Appends the changes, and notes in the lexeme what has been reported. Senses that fell out of use before the
 * first look go dormant without an event. `t` was read for the lexeme's word. */
status share_events_find(corpus *c, const training_set *t, lexeme *x, bool is_first_look, sense_changes *out,
                         error *err);
/* The same for merges that have not been told. */
void merge_events_find(lexeme *x, sense_changes *out);
