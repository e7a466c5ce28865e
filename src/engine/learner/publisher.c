#include "engine/learner/publisher.h"

#include "base/clock.h"
#include "base/memory.h"
#include "keep/store/folder.h"

#include <math.h>
#include <unistd.h>

/* New text waits a moment for more. After a snapshot the publisher rests, so that snapshots take a small
 * share of the time and of the disk's bandwidth. The longest wait, REST_MAX_S + BEHIND_S, is well within a
 * minute. */
#define GATHER_S 1.0
#define REST_MAX_S 30.0
#define BEHIND_S 15.0
#define TIME_SHARE 0.04
#define BYTES_PER_S (4.0 * MIB)
#define NEW_SHARE_MAX 0.05
#define NEW_TOKENS_MIN 200e3
enum { SNAPSHOTS_KEPT = 3 };

status publisher_open(publisher *p, const engine_config *config, learner_report *report, error *err)
{
    TRY(series_prepare(&snapshot_series, config->dir, err));
    *p = (publisher){.dir = config->dir, .last_number = snapshot_current(config->dir)};
    snapshot *current;
    status st = snapshot_open(config->dir, &current, err);
    if (st == OK)
        report_set_snapshot(report, snapshot_get_info(current), snapshot_lexicon(current));
    p->has_break = st == ERR_CORRUPT;
    if (p->has_break)
        health_incident(config->health, HEALTH_STORAGE, "snapshot", "%s; a new snapshot will take its place",
                        err->message);
    snapshot_close(current);
    return st == ERR_NOT_FOUND || st == ERR_CORRUPT ? OK : st;
}

void publisher_note_text(publisher *p, uint64_t tokens)
{
    if (!p->is_stale)
        p->stale_since_s = clock_steady_s();
    p->is_stale = true;
    p->new_tokens += tokens;
}

void publisher_note_break(publisher *p)
{
    p->has_break = true;
}

double publisher_due_s(const publisher *p, bool is_behind)
{
    return p->is_stale ? MAX(p->stale_since_s + GATHER_S, p->rested_at_s) + (is_behind ? BEHIND_S : 0)
                       : INFINITY;
}

bool publisher_is_outgrown(const publisher *p, double model_tokens)
{
    return (double)p->new_tokens >= MAX(NEW_SHARE_MAX * model_tokens, NEW_TOKENS_MIN);
}

status publisher_write(publisher *p, snapshot_info *info, const lexicon *lex, double began_s, error *err)
{
    /* A write that failed at its last step may have left a file that somebody has read. */
    p->last_number = MAX(p->last_number, snapshot_current(p->dir));
    info->number = p->last_number + 1;
    info->published_s = time(NULL);
    TRY(snapshot_write(p->dir, info, lex, err));
    p->last_number = info->number;
    p->is_stale = false;
    p->new_tokens = 0;

    uint64_t kept = MIN(p->has_break ? 1 : SNAPSHOTS_KEPT, info->number);
    int removal = folder_begin_removal(p->dir);
    if (removal >= 0) {
        series_trim(&snapshot_series, p->dir, info->number - kept + 1);
        p->has_break = false;
        close(removal);
    }
    double now_s = clock_steady_s(), bytes = (double)lex->term_count * lex->dimensions * sizeof(half);
    p->rested_at_s = now_s + MIN(MAX((now_s - began_s) / TIME_SHARE, bytes / BYTES_PER_S), REST_MAX_S);
    return OK;
}
