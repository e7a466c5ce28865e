/* Picks out the words whose contexts have shifted, so that only those need their senses induced again. For
 * each word it keeps the mean of its contexts in the last weeks and in the time before, on a few dimensions,
 * and tests the distance between the two: the maximum mean discrepancy with a linear kernel (Gretton et al.,
 * JMLR 2012). Its state is a function of the rounds. One thread at a time. */
#pragma once

#include "base/pool.h"
#include "learn/model/round.h"

typedef struct shift_screen shift_screen;

/* If the memory does not hold every term, the youngest are not screened. */
shift_screen *shift_screen_new(size_t memory_bytes);
void shift_screen_free(shift_screen *s);

/* Takes every round in turn, and fills `picked` with terms, most shifted first. It may leave it short. A term
 * that is picked is not picked again until it has new uses to show. Undated text costs nothing. */
void shift_screen_round(shift_screen *s, const round_view *round, pool *threads, ranking *picked);
/* How many terms there is no memory for. */
uint32_t shift_screen_left_out(const shift_screen *s);

void shift_screen_save(const shift_screen *s, sink *out);
/* Bytes that make no sense for a lexicon of so many terms fail the source. */
void shift_screen_load(shift_screen *s, uint32_t term_count, source *in);
