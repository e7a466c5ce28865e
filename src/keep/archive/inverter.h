/* Sort-based inversion (Witten, Moffat and Bell, Managing Gigabytes, 5.2): stories go in as a log of word
 * numbers, and one counting sort turns the log into a segment. One thread at a time. */
#pragma once

#include "keep/archive/segment.h"

typedef struct inverter inverter;

inverter *inverter_new(void);
void inverter_free(inverter *v); /* NULL is fine. */

/* The sentences that follow belong to this story, from this position on. Numbers never fall. */
void inverter_begin_story(inverter *v, uint64_t number, int64_t time_s, uint32_t position);
/* Returns how many positions the sentence takes, the gap after it included. */
uint32_t inverter_add_sentence(inverter *v, const tokenized_text *words, const sentence *s);

/* What it holds, and what writing it would add to that. */
size_t inverter_peak_bytes(const inverter *v);
/* Writes a segment, unless it is empty, and is empty afterwards. */
status inverter_write(inverter *v, connection *c, uint64_t generation, error *err);
