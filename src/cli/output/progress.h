/* A line on stderr that shows long work: its share done, its rate and the time left. On a terminal it is
 * redrawn in place. Elsewhere it is printed now and then. Short work shows nothing. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *stage;
    double began_s, due_s;
    uint64_t first_documents;
    bool is_drawn;
} progress;

/* Start from {0}. A new `stage`, by its address, starts the estimate afresh. total_bytes may be 0 if unknown.
 */
void progress_show(progress *p, const char *stage, uint64_t documents, uint64_t done_bytes,
                   uint64_t total_bytes);
/* Call it before printing anything else. */
void progress_clear(progress *p);
