/* Numbers and writes snapshots, removes old ones, and says when the next is due. */
#pragma once

#include "engine/report.h"

typedef struct {
    const char *dir;
    uint64_t last_number;
    bool has_break; /* The next snapshot is to replace all before it. */
    bool is_stale;  /* There is text that the current snapshot lacks. */
    double stale_since_s, rested_at_s;
    uint64_t new_tokens; /* Learned since the last snapshot. */
} publisher;

/* Puts the folder's current snapshot in the report. A damaged one is reported, and left out of it. */
status publisher_open(publisher *p, const engine_config *config, learner_report *report, error *err);

void publisher_note_text(publisher *p, uint64_t tokens);
/* The next snapshot is of a new generation, so none before it is to stay. */
void publisher_note_break(publisher *p);
/* When to publish, by clock_steady_s. INFINITY if nothing is new. A learner that is behind with its text is
 * given longer, since the end of a round brings a lexicon for free. */
double publisher_due_s(const publisher *p, bool is_behind);
/* Whether so much of the model is new that subscribers should not wait, lest its atoms seem to jump. */
bool publisher_is_outgrown(const publisher *p, double model_tokens);
/* Fills in the number and the time. Work on the lexicon began at `began_s`. */
status publisher_write(publisher *p, snapshot_info *info, const lexicon *lex, double began_s, error *err);
