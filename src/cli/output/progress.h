/* A line on stderr that shows long work: its share done, its rate and the time left. On a terminal it is
 * redrawn in place. Elsewhere it is printed now and then. Short work shows nothing. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *stage;
    double began_s, due_s, first_share;
    uint64_t first_documents;
    bool is_drawn;
} progress;

/* The seconds left at the pace of this stage, or -1 while too little is done to tell: work starts slowly. */
static inline double progress_left_s(const progress *p, double now_s, double share)
{
    const double telling_share = 0.05, telling_s = 15;
    double spent_s = now_s - p->began_s, gained = share - p->first_share;
    bool can_tell = gained >= telling_share || (gained > 0 && spent_s >= telling_s);
    return can_tell ? spent_s * (1 - share) / gained : -1;
}

/* Start from {0}. A new `stage`, by its address, starts the estimate afresh. total_bytes may be 0 if unknown.
 */
void progress_show(progress *p, const char *stage, uint64_t documents, uint64_t done_bytes,
                   uint64_t total_bytes);
/* Call it before printing anything else. */
void progress_clear(progress *p);
