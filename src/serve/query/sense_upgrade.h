/* Carries the senses of a format 1 folder into the inventory. That format stored no senses: it named each
 * after an atom or a birth, and found it again at every query. */
#pragma once

#include "base/error.h"

/* Both are safe to repeat. */

/* While the folder still has its old snapshot: stores each id in a name or an event, with words that say what
 * it meant. */
status sense_upgrade_ids(const char *dir, error *err);
/* Once it has a new one: gives each name to the sense that matches its words, or to a new one. */
status sense_upgrade_names(const char *dir, error *err);
