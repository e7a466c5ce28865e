/* The words and phrases that a dictionary already has, which are seldom new: WordNet 3.0's, of 2006. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct headwords headwords;

headwords *headwords_new(void);
void headwords_free(headwords *h); /* NULL is fine. */
/* By ngram_key. */
bool headwords_have(const headwords *h, uint64_t key);
