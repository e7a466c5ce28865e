/* How a sense's id is spelt. A sense is named after a *specimen*, an early and typical use, as a species is
 * after its type specimen. So an id that was never stored still answers, with the sense that the use has.
 *
 *   bank#n812      the use in the story whose id is 812
 *   bank#n812p40   the use at position 40, in a story with several
 *   bank#t3        a taught sense, which is always stored
 *   bank#812       a sense with no use, after its nearest atom; format 1 named all its senses so */
#pragma once

#include "base/span.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum { SENSE_ID_ATOM, SENSE_ID_SPECIMEN, SENSE_ID_TAUGHT } sense_id_kind;

typedef struct {
    span word;
    sense_id_kind kind;
    uint64_t number;
    bool has_position;
    uint64_t position;
} sense_id;

/* The caller frees the result. */
char *sense_id_spell(sense_id id);
/* False if the text is no id. The word is borrowed from it. */
bool sense_id_parse(span text, sense_id *out);
