/* How a sense's id is spelt: tie#812 after an atom, or bubble#n17 for a sense born from uses. */
#pragma once

#include "base/span.h"

#include <stdint.h>

/* `number` is the atom's id, or the number of the birth. The caller frees the result. */
char *sense_id_spell(span word, uint64_t number, bool born);
/* Empty if the text is no id. */
span sense_id_word(span id);
/* Whether the id, of whichever word, is after this atom or birth. None has the number 0. */
bool sense_id_names(span id, uint64_t number, bool born);
