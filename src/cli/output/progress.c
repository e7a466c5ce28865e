#include "cli/output/progress.h"

#include "base/buffer.h"
#include "base/clock.h"
#include "base/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#define QUIET_S 1.0
#define REDRAW_S 0.25
#define REPRINT_S 5.0
#define CLEAR_LINE "\r\033[K"

static void describe_time_left(buffer *line, double left_s)
{
    if (left_s < 100)
        buffer_printf(line, ", %.0f s left", left_s);
    else if (left_s < 100 * 60)
        buffer_printf(line, ", %.0f min left", left_s / 60);
    else
        buffer_printf(line, ", %.1f h left", left_s / 3600);
}

void progress_show(progress *p, const char *stage, uint64_t documents, uint64_t done_bytes,
                   uint64_t total_bytes)
{
    double now_s = clock_steady_s(),
           share = total_bytes ? MIN((double)done_bytes / (double)total_bytes, 1) : 0;
    if (stage != p->stage)
        *p = (progress){stage, now_s, now_s + QUIET_S, share, documents, p->is_drawn};
    if (now_s < p->due_s)
        return;
    double spent_s = now_s - p->began_s, left_s = progress_left_s(p, now_s, share);
    buffer line = {0};
    buffer_printf(&line, "%s: ", stage);
    if (total_bytes)
        buffer_printf(&line, "%.0f%%, ", 100 * share);
    buffer_printf(&line, "%" PRIu64 " documents, %.0f a second", documents,
                  (double)(documents - p->first_documents) / spent_s);
    if (left_s >= 0)
        describe_time_left(&line, left_s);
    p->is_drawn = isatty(STDERR_FILENO);
    fprintf(stderr, p->is_drawn ? CLEAR_LINE "%s" : "%s\n", line.data);
    /* A stream has no end to count down to, and would only fill a log. */
    p->due_s = now_s + (p->is_drawn ? REDRAW_S : total_bytes ? REPRINT_S : MAX(REPRINT_S, spent_s / 10));
    buffer_free(&line);
}

void progress_clear(progress *p)
{
    if (p->is_drawn)
        fputs(CLEAR_LINE, stderr);
    p->is_drawn = false;
}
