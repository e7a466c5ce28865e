#include "cli/delivery.h"

#include "cli/output/progress.h"
#include "cli/output/terminal.h"

#include <inttypes.h>

enum { REFUSALS_SHOWN = 100 };

typedef struct {
    delivery *delivery;
    destination *to;
    progress progress;
    uint64_t documents;
} delivery_run;

static status check_stop(const delivery_run *c, error *err)
{
    return *c->delivery->stop ? fail(err, ERR_STOPPED, "stopped") : OK;
}

static status take(void *context, const document *doc, error *err)
{
    delivery_run *c = context;
    TRY(check_stop(c, err));
    c->documents++;
    return destination_add(c->to, doc, err);
}

static void refuse(void *context, const error *why)
{
    delivery_run *c = context;
    destination_count_rejected(c->to);
    progress_clear(&c->progress);
    if (++c->delivery->refused <= REFUSALS_SHOWN)
        print_notice("%s", why->message);
    else if (c->delivery->refused == REFUSALS_SHOWN + 1)
        print_notice("further refusals are counted, not shown; `sensewire parse` lists them");
}

static void notice(void *context, const error *why)
{
    delivery_run *c = context;
    progress_clear(&c->progress);
    print_notice("%s", why->message);
}

static status show(void *context, const input_progress *p, error *err)
{
    delivery_run *c = context;
    progress_show(&c->progress, c->delivery->stage, c->documents, p->done_bytes, p->total_bytes);
    return check_stop(c, err);
}

static status pass_on(void *context, error *err)
{
    delivery_run *c = context;
    return destination_wait(c->to, err);
}

status deliver_files(const args *a, delivery *d, destination *to, error *err)
{
    delivery_run c = {.delivery = d, .to = to};
    input_handler handler = {take, refuse, show, pass_on, notice, &c, &d->account};
    status st = input_read(args_operands(a), args_operand_count(a), &d->input, &handler, err);
    progress_clear(&c.progress);
    /* What was read from a pipe before a signal cannot be read again. */
    if (st == ERR_STOPPED && *d->stop)
        TRY(destination_wait(to, err));
    return st == OK ? destination_wait(to, err) : st;
}

status delivery_outcome(uint64_t refused, error *err)
{
    if (refused == 0)
        return OK;
    return fail(err, ERR_INVALID, "%" PRIu64 " %s refused; the rest was kept", refused,
                refused == 1 ? "piece of input was" : "pieces of input were");
}
