#include "cli/lineup_game.h"

#include "base/scan.h"
#include "cli/output/terminal.h"

#include <stdlib.h>

/* Whether the line is exactly `wanted` different places in the parade. */
static bool parse_picks(const char *line, const lineup_panel *p, size_t wanted, uint32_t *picks)
{
    bool taken[LINEUP_MAX] = {0};
    size_t count = 0;
    for (char *end; *(line += strspn(line, " ,;\t\r\n")); line = end) {
        long place = strtol(line, &end, 10);
        if (place < 1 || place > (long)p->count || taken[place - 1])
            return false;
        taken[place - 1] = true;
        picks[count++] = p->shown[place - 1];
    }
    return count == wanted;
}

bool lineup_game_ask(const lineup_game *g, const lineup_target *word, const lineup_panel *p, uint32_t *picks)
{
    fputc('\n', g->screen);
    for (size_t i = 0; i < p->count; i++) {
        fprintf(g->screen, "%4zu  ", i + 1);
        print_text(g->screen, span_of(g->testbed->rows[p->shown[i]].clues));
        fputc('\n', g->screen);
    }
    fputs("Which are senses of \"", g->screen);
    print_text(g->screen, span_of(word->typed));
    fputs("\"? ", g->screen);
    char *line = NULL;
    size_t capacity = 0;
    bool answered = false;
    while (!answered) {
        fprintf(g->screen, "Type %zu different numbers from 1 to %zu, or q to stop: ", g->guesses, p->count);
        fflush(g->screen);
        if (getline(&line, &capacity, stdin) < 0 || span_among(span_trim(span_of(line)), "q quit") >= 0)
            break;
        answered = parse_picks(line, p, g->guesses, picks);
    }
    free(line);
    return answered;
}

void lineup_game_reveal(const lineup_game *g, const lineup_target *word, const lineup_panel *p,
                        size_t player_hits, size_t model_hits)
{
    fputs("Its senses:", g->screen);
    for (size_t i = 0; i < p->count; i++)
        if (g->contest->suspects[p->shown[i]].owner == word->owner)
            fprintf(g->screen, " %zu", i + 1);
    fprintf(g->screen, ". You found %zu, and the model %zu.\n", player_hits, model_hits);
}
