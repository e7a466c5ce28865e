#include "engine/engine.h"

#include "base/budget.h"
#include "base/memory.h"
#include "base/thread.h"
#include "engine/events/webhook.h"
#include "engine/learner/learner.h"
#include "engine/learner/publisher.h"
#include "engine/network/acceptor.h"
#include "engine/network/frontend.h"
#include "engine/network/query_server.h"
#include "input/text/language.h"
#include "input/text/tokenizer.h"
#include "keep/store/folder.h"
#include "keep/store/journal.h"
#include "keep/store/notes.h"
#include "meaning/inventory/inventory.h"

#include <stdio.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define HANG_UP_CHECK_S 0.25

struct engine {
    shared_state shared;
    int lock;
    void *frontend_to_dispatcher, *dispatcher_to_frontend;
    frontend *frontend;
    read_requests *reads;
    learner *learner;
    webhook *webhook;
    named_thread frontend_thread, learner_thread;
};

/* Settings bind only once the journal has something, so a run that failed to start leaves no trap. */
static status take_up_settings(engine_config *config, settings *stored, error *err)
{
    series_list segments;
    TRY(series_read(&journal_series, config->dir, &segments, err));
    free(segments.numbers);
    status st = settings_read(config->dir, stored, err);
    if (st == ERR_NOT_FOUND && segments.count)
        return fail(err, ERR_CORRUPT, "%s/" SETTINGS_FILE " is missing; restore it from a backup",
                    config->dir);
    if (st == ERR_NOT_FOUND)
        return OK;
    TRY(st);
    if (segments.count)
        TRY(settings_check(stored, config->chosen, &config->settings, err));
    settings_merge(stored, config->chosen, &config->settings);
    return OK;
}

status engine_check_settings(const engine_config *config, error *err)
{
    settings stored;
    status st = settings_read(config->dir, &stored, err);
    return st == OK              ? settings_check(&stored, config->chosen, &config->settings, err)
           : st == ERR_NOT_FOUND ? OK
                                 : st;
}

/* Locks the folder, and makes the config's settings the ones in force there. */
static status claim_folder(engine_config *config, int *lock, error *err)
{
    settings stored = {0}, *wanted = &config->settings;
    TRY(folder_lock(config->dir, lock, err));
    if (!config->upgrades)
        TRY(folder_check_format(config->dir, err));
    TRY(take_up_settings(config, &stored, err));
    if (!config->workers_are_chosen)
        config->workers = budget_workers(wanted->memory_bytes, config->workers);
    TRY(database_keep(config->dir, &notes_schema, config->skips_damage, err));
    TRY(database_keep(config->dir, &inventory_schema, config->skips_damage, err));
    snprintf(wanted->icu_version, sizeof wanted->icu_version, "%s", tokenizer_icu_version());
    if (stored.icu_version[0] && strcmp(stored.icu_version, wanted->icu_version) != 0 && config->warn)
        config->warn("ICU was %s and is now %s, so a few words may be cut differently", stored.icu_version,
                     wanted->icu_version);
    return settings_equal(&stored, wanted) ? OK : settings_write(config->dir, wanted, err);
}

/* Before anything is stored, so that a mistyped option leaves no folder that insists on it. */
static status check_config(const engine_config *config, error *err)
{
    language_filter *language = NULL;
    if (config->settings.language[0])
        TRY(language_filter_new(config->settings.language, &language, err));
    language_filter_free(language);
    webhook_client *receiver = NULL;
    if (config->webhook.url)
        TRY(webhook_client_new(&config->webhook, NULL, &receiver, err));
    webhook_client_free(receiver);
    return acceptor_check(config, err);
}

static status set_up_shared_state(shared_state *shared, error *err)
{
    shared->started_s = time(NULL);
    shared->context = zmq_ctx_new();
    if (!shared->context || shared->frontend_wakeup < 0 || shared->learner_wakeup < 0)
        return fail_errno(err, "cannot start the engine");
    return OK;
}

/* An engine that serves starts on a full disk too. */
static status begin_run(shared_state *shared, error *err)
{
    status st =
        run_log_begin(shared->config.dir, shared_get_report(shared).event_log.last_seq, &shared->runs, err);
    if (st == OK || !shared->config.serves)
        return st;
    health_incident(shared->config.health, HEALTH_STORAGE, "runs", "%s; this run is not recorded",
                    err->message);
    return OK;
}

static status start(engine *e, error *err)
{
    shared_state *shared = &e->shared;
    TRY(check_config(&shared->config, err));
    TRY(claim_folder(&shared->config, &e->lock, err));
    TRY(set_up_shared_state(shared, err));
    TRY(socket_pair(shared->context, "inproc://dispatcher", &e->frontend_to_dispatcher,
                    &e->dispatcher_to_frontend, err));
    TRY(learner_new(shared, e->dispatcher_to_frontend, &e->learner, err));
    TRY(begin_run(shared, err));
    TRY(webhook_start(shared, &e->webhook, err));
    TRY(query_server_new(shared->config.dir, shared->frontend_wakeup, &shared->queries, err));
    TRY(read_requests_new(shared, &e->reads, err));
    TRY(frontend_new(shared, e->reads, e->frontend_to_dispatcher, &e->frontend, err));
    TRY(thread_start(&e->frontend_thread, "frontend", frontend_run, e->frontend, err));
    return thread_start(&e->learner_thread, "learner", learner_run, e->learner, err);
}

void engine_finish(engine *e)
{
    e->shared.stopping = true;
    wakeup_signal(e->shared.frontend_wakeup);
}

bool engine_await_end(engine *e, double wait_s)
{
    return thread_join_within(&e->learner_thread, wait_s);
}

static void end_threads(engine *e)
{
    shared_state *shared = &e->shared;
    shared->hurries = true;
    engine_finish(e);
    wakeup_signal(shared->learner_wakeup);
    thread_join(&e->learner_thread);
    shared->finished = true;
    wakeup_signal(shared->frontend_wakeup);
    thread_join(&e->frontend_thread);
    webhook_stop(e->webhook);
}

/* The readers go before the learner, so that a writer is the last to close each database, and tidies it. */
static void release(engine *e)
{
    shared_state *shared = &e->shared;
    frontend_free(e->frontend);
    read_requests_stop(e->reads);
    query_server_free(shared->queries);
    learner_free(e->learner);
    void *sockets[] = {e->frontend_to_dispatcher, e->dispatcher_to_frontend};
    for (size_t i = 0; i < COUNT_OF(sockets); i++)
        socket_close(sockets[i]);
    socket_end_context(shared->context);
    read_requests_free(e->reads);
    int descriptors[] = {shared->frontend_wakeup, shared->learner_wakeup, e->lock};
    for (size_t i = 0; i < COUNT_OF(descriptors); i++)
        if (descriptors[i] >= 0)
            close(descriptors[i]);
    pthread_mutex_destroy(&shared->lock);
    run_log_free(&shared->runs);
    health_free(shared->config.health);
    free(e);
}

status engine_start(const engine_config *config, engine **out, error *err)
{
    engine *e = NEW(engine, 1);
    e->lock = -1;
    e->shared.config = *config;
    e->shared.config.health = health_new(config->warn);
    e->shared.frontend_wakeup = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    e->shared.learner_wakeup = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    pthread_mutex_init(&e->shared.lock, NULL);
    error why = {0};
    status st = start(e, &why);
    if (st != OK) {
        error_set(err, st, "%s", why.message);
        end_threads(e);
        release(e);
    }
    *out = st == OK ? e : NULL;
    return st;
}

status engine_stop(engine *e, error *err)
{
    end_threads(e);
    status st = e->shared.failed ? error_pass_on(&e->shared.failure, err) : OK;
    release(e);
    return st;
}

address engine_address(engine *e)
{
    return (address){
        .endpoint = ENDPOINT_IN_PROCESS, .context = e->shared.context, .stop = &e->shared.failed};
}

const atomic_bool *engine_failed(const engine *e)
{
    return &e->shared.failed;
}

health_registry *engine_health(engine *e)
{
    return e->shared.config.health;
}

void engine_run_query(engine *e, query_job *q, client_socket client, const atomic_bool *stop)
{
    job_queue *queue = query_server_submit(e->shared.queries, q);
    while (!job_queue_wait(queue, &q->job, HANG_UP_CHECK_S))
        if ((*stop || client_socket_has_ended(client)) && !atomic_exchange(&q->job.is_cancelled, true))
            e->shared.counts[COUNT_QUERIES_CANCELLED]++;
}

json_object *engine_status(engine *e)
{
    return shared_status(&e->shared);
}

const settings *engine_settings(const engine *e)
{
    return &e->shared.config.settings;
}

static status import_into(const engine_config *config, const lexicon *lex, error *err)
{
    uint64_t end;
    TRY(journal_find_end(config->dir, &end, err));
    if (end > 0)
        return fail(err, ERR_USAGE, "%s has learned from text; put vectors in a new folder", config->dir);
    publisher p;
    learner_report report = {0};
    snapshot_info info = {
        .seed = config->settings.seed, .period = config->settings.period, .kind = SNAPSHOT_IMPORTED};
    TRY(publisher_open(&p, config, &report, err));
    TRY(publisher_write(&p, &info, lex, 0, err));
    report_set_snapshot(&report, &info, lex);
    return report_save(config->dir, &report, &config->settings, err);
}

status engine_import(const engine_config *config, const lexicon *lex, error *err)
{
    engine_config own = *config;
    int lock;
    status st = claim_folder(&own, &lock, err);
    if (st == OK)
        st = import_into(&own, lex, err);
    if (lock >= 0)
        close(lock);
    return st;
}
