/* The line-up as a person plays it in the terminal. Answers are read from stdin. */
#pragma once

#include "query/contest.h"

#include <stdio.h>

/* A plain value that borrows its parts. */
typedef struct {
    const testbed *testbed;
    const contest *contest;
    size_t guesses;
    FILE *screen;
} game;

/* Shows the parade, and asks until `picks` has `guesses` different suspects. False if the player leaves. */
bool game_ask(const game *g, const contestant *word, const parade *p, uint32_t *picks);
/* Says which were the word's senses, and how many of them each side found. */
void game_reveal(const game *g, const contestant *word, const parade *p, size_t player_hits,
                 size_t model_hits);
