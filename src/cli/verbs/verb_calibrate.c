/* With the same dates dealt out to the documents at random, no word changes, so every alert is a false alarm.
 */
#include "base/hash.h"
#include "base/memory.h"
#include "base/record.h"
#include "cli/delivery.h"
#include "cli/document_queue.h"
#include "cli/options/alert_options.h"
#include "cli/options/engine_options.h"
#include "cli/output/alert_page.h"
#include "cli/output/terminal.h"
#include "cli/signals.h"
#include "serve/query/query.h"

#include <ftw.h>
#include <inttypes.h>

enum { OPEN_FOLDERS_MAX = 8, PERIODS_MIN = 4 };
#define YEAR_S (365.25 * DAY_S)

typedef struct {
    const atomic_bool *stop;
    rng random;
    document_queue deck; /* The documents, under random times. */
    int64_t *times;      /* Their own, in order. */
    size_t count, capacity, dealt;
    uint64_t refused;
    producer *producer;
} shuffle;

static status check_stop(const shuffle *s, error *err)
{
    return *s->stop ? fail(err, ERR_STOPPED, "stopped") : OK;
}

static status take(void *context, const document *doc, error *err)
{
    shuffle *s = context;
    TRY(check_stop(s, err));
    if (doc->time_s == TIME_NONE)
        return OK;
    RESERVE(s->times, s->capacity, s->count + 1);
    s->times[s->count++] = doc->time_s;
    document card = *doc;
    card.time_s = (int64_t)(rng_next(&s->random) % TIME_MAX);
    return document_queue_add(&s->deck, &card, err);
}

static void refuse(void *context, const error *why)
{
    ((shuffle *)context)->refused++;
    print_notice("%s", why->message);
}

static status deal(void *context, const document *card, error *err)
{
    shuffle *s = context;
    TRY(check_stop(s, err));
    document doc = *card;
    doc.time_s = s->times[s->dealt++];
    return producer_add(s->producer, &doc, err);
}

static int earlier_first(const void *a, const void *b)
{
    int64_t x = *(const int64_t *)a, y = *(const int64_t *)b;
    return (x > y) - (x < y);
}

static status learn_shuffled(shuffle *s, const engine_config *config, error *err)
{
    engine *e;
    TRY(engine_start(config, &e, err));
    address to = engine_address(e);
    status st = producer_new(&to, &s->producer, err);
    if (st == OK)
        st = document_queue_drain(&s->deck, deal, s, err);
    if (st == OK)
        st = producer_wait(s->producer, err);
    producer_free(s->producer);
    TRY(engine_stop(e, err));
    return st;
}

static void describe(json_object *result)
{
    for (size_t i = 0; i < record_count(result, "alerts"); i++)
        alert_page_show(record_item(result, "alerts", i), 0);
    printf("%" PRId64 " false alarms in %" PRId64 " documents shuffled over %.1f years: %.2f a year.\n",
           record_integer(result, "false_alarms"), record_integer(result, "documents"),
           record_number(result, "years"), record_number(result, "per_year"));
}

static status report(const args *a, const shuffle *s, const char *dir, error *err)
{
    json_object *answer, *result;
    query *q = query_open(dir);
    status st = query_run(q, "alerts", NULL, &answer, err);
    query_close(q);
    TRY(st);
    double years = (double)(s->times[s->count - 1] - s->times[0]) / YEAR_S;
    result = json_object_new_object();
    record_set_integer(result, "documents", (int64_t)s->count);
    record_set_number(result, "years", years);
    record_set_integer(result, "false_alarms", record_integer(answer, "total"));
    record_set_number(result, "per_year", (double)record_integer(answer, "total") / years);
    json_object_object_add(result, "alerts", json_object_get(json_object_object_get(answer, "alerts")));
    if (args_flag(a, "json"))
        print_json(result);
    else
        describe(result);
    json_object_put(result);
    json_object_put(answer);
    return delivery_outcome(s->refused, err);
}

static status calibrate(const args *a, const engine_config *config, shuffle *s, error *err)
{
    input_config input;
    TRY(input_options_read(a, &input, err));
    input.spill_folder = config->dir;
    input_handler handler = {take, refuse, .notice = print_input_notice, .context = s};
    TRY(input_read(args_operands(a), args_operand_count(a), &input, &handler, err));
    if (s->count > 0)
        qsort(s->times, s->count, sizeof *s->times, earlier_first);
    period_kind kind = config->settings.period;
    if (s->count == 0 || period_of(kind, s->times[s->count - 1]) - period_of(kind, s->times[0]) < PERIODS_MIN)
        return fail(err, ERR_INVALID,
                    "too short to calibrate: the text's dates must span %d periods (--period)", PERIODS_MIN);
    TRY(learn_shuffled(s, config, err));
    return report(a, s, config->dir, err);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static status run(const args *a, error *err)
{
    engine_config config;
    TRY(engine_config_of(a, &config, err));
    const char *parent = getenv("TMPDIR");
    char *folder = memory_printf("%s/sensewire-XXXXXX", parent && *parent ? parent : "/tmp");
    status st = mkdtemp(folder) ? OK : fail_errno(err, "cannot make %s", folder);
    if (st == OK) {
        config.dir = folder;
        shuffle s = {signals_catch(), {config.settings.seed}, .deck.documents.folder = folder};
        st = calibrate(a, &config, &s, err);
        document_queue_free(&s.deck);
        free(s.times);
        nftw(folder, remove_entry, OPEN_FOLDERS_MAX, FTW_DEPTH | FTW_PHYS);
    }
    free(folder);
    return st;
}

const verb verb_calibrate = {
    .name = "calibrate",
    .group = GROUP_FOLLOW,
    .operands = "FILE...",
    .operands_min = 1,
    .operands_max = SIZE_MAX,
    .summary = "Count the false alarms on your own text, by learning it with its dates shuffled",
    .details =
        "It learns in a temporary folder, leaves the data folder alone and posts to no webhook. Undated\n"
        "documents are left out. Another --seed gives another shuffle.",
    .example = "sensewire calibrate archive.jsonl.xz",
    .options = {options_dir, options_workers, options_engine, options_alerts, options_input, options_json},
    .run = run,
};
