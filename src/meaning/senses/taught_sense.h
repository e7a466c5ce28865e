/* A sense that a user teaches from a few sentences. They seed a cluster, which then competes with the word's
 * senses for its sampled uses (seeded k-means: Basu, Banerjee and Mooney, ICML 2002). A lesson only adds a
 * prototype, so taking that away undoes it. */
#pragma once

#include "meaning/senses/tagger.h"

/* The last `taught_count` of the uses are the user's sentences, and `e` encoded them all. `place` is the
 * sense to correct, or SENSE_NONE. Then, if the sentences are a fair draw from a sense that has no name, they
 * go to that one, and otherwise to a new one without an id. Returns the place, or SENSE_NONE if the lexeme is
 * full. */
int taught_sense_teach(lexeme *x, const encoder *e, const encoded_uses *uses, size_t taught_count, int place);

/* Takes back the latest lesson of the standing sense, and the name if that lesson gave it. A sense that was
 * nothing but the lesson gives way to the nearest other. False if it was never taught. */
bool taught_sense_undo(lexeme *x, const background *text, int root);
