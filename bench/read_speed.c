/* The CPU time and memory that reading takes, with nothing done to the documents.
 * Usage: read_speed FILE... */
#include "input/formats/input.h"

#include <stdio.h>
#include <sys/resource.h>

typedef struct {
    size_t documents, refusals;
} tally;

static status count_document(void *context, const document *doc, error *err)
{
    (void)doc, (void)err;
    ((tally *)context)->documents++;
    return OK;
}

static void count_refusal(void *context, const error *why)
{
    (void)why;
    ((tally *)context)->refusals++;
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

int main(int argc, char **argv)
{
    tally t = {0};
    error err;
    input_handler handler = {count_document, count_refusal, .context = &t};
    if (input_read((const char *const *)argv + 1, (size_t)argc - 1, &(input_config){0}, &handler, &err) !=
        OK) {
        fprintf(stderr, "%s\n", err.message);
        return 1;
    }
    struct rusage used;
    getrusage(RUSAGE_SELF, &used);
    printf("%zu documents, %zu refused: %.2f s user, %.2f s system, %ld MB resident\n", t.documents,
           t.refusals, seconds_of(used.ru_utime), seconds_of(used.ru_stime), used.ru_maxrss / 1000);
    return 0;
}
