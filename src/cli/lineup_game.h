/* The line-up as a person plays it in the terminal. Answers are read from stdin. */
#pragma once

#include "serve/query/lineup_run.h"

#include <stdio.h>

/* A plain value that borrows its parts. */
typedef struct {
    const testbed *testbed;
    const lineup_run *contest;
    size_t guesses;
    FILE *screen;
} lineup_game;

/* Shows the parade, and asks until `picks` has `guesses` different suspects. False if the player leaves. */
bool lineup_game_ask(const lineup_game *g, const lineup_target *word, const lineup_panel *p, uint32_t *picks);
/* Says which were the word's senses, and how many of them each side found. */
void lineup_game_reveal(const lineup_game *g, const lineup_target *word, const lineup_panel *p,
                        size_t player_hits, size_t model_hits);
