#include "engine/engine.h"

#include "base/memory.h"
#include "base/thread.h"
#include "engine/front.h"
#include "engine/gate.h"
#include "engine/learner.h"
#include "engine/publisher.h"
#include "engine/query_server.h"
#include "engine/webhook.h"
#include "store/folder.h"
#include "store/journal.h"
#include "store/notes.h"
#include "text/language.h"
#include "text/tokenizer.h"

#include <stdio.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define HANG_UP_CHECK_S 0.25

struct engine {
    hub hub;
    int lock;
    void *front_to_dispatcher, *dispatcher_to_front;
    front *front;
    read_requests *reads;
    learner *learner;
    webhook *webhook;
    named_thread front_thread, learner_thread;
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
    TRY(database_keep(config->dir, &notes_schema, config->skips_damage, err));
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
    return gate_check(config, err);
}

static status set_up_hub(hub *h, error *err)
{
    h->started_s = time(NULL);
    h->context = zmq_ctx_new();
    if (!h->context || h->front_bell < 0 || h->learner_bell < 0)
        return fail_errno(err, "cannot start the engine");
    return OK;
}

/* An engine that serves starts on a full disk too. */
static status begin_run(hub *h, error *err)
{
    status st = run_log_begin(h->config.dir, hub_get_report(h).chronicle.last_seq, &h->runs, err);
    if (st == OK || !h->config.serves)
        return st;
    health_incident(h->config.health, HEALTH_STORAGE, "runs", "%s; this run is not recorded", err->message);
    return OK;
}

static status start(engine *e, error *err)
{
    hub *h = &e->hub;
    TRY(check_config(&h->config, err));
    TRY(claim_folder(&h->config, &e->lock, err));
    TRY(set_up_hub(h, err));
    TRY(socket_pair(h->context, "inproc://dispatcher", &e->front_to_dispatcher, &e->dispatcher_to_front,
                    err));
    TRY(learner_new(h, e->dispatcher_to_front, &e->learner, err));
    TRY(begin_run(h, err));
    TRY(webhook_start(h, &e->webhook, err));
    TRY(query_server_new(h->config.dir, h->front_bell, &h->queries, err));
    TRY(read_requests_new(h, &e->reads, err));
    TRY(front_new(h, e->reads, e->front_to_dispatcher, &e->front, err));
    TRY(thread_start(&e->front_thread, "front", front_run, e->front, err));
    return thread_start(&e->learner_thread, "learner", learner_run, e->learner, err);
}

void engine_finish(engine *e)
{
    e->hub.stopping = true;
    bell_ring(e->hub.front_bell);
}

bool engine_await_end(engine *e, double wait_s)
{
    return thread_join_within(&e->learner_thread, wait_s);
}

static void end_threads(engine *e)
{
    hub *h = &e->hub;
    h->hurries = true;
    engine_finish(e);
    bell_ring(h->learner_bell);
    thread_join(&e->learner_thread);
    h->finished = true;
    bell_ring(h->front_bell);
    thread_join(&e->front_thread);
    webhook_stop(e->webhook);
}

/* The readers go before the learner, so that a writer is the last to close each database, and tidies it. */
static void release(engine *e)
{
    hub *h = &e->hub;
    front_free(e->front);
    read_requests_stop(e->reads);
    job_queue_free(h->queries);
    learner_free(e->learner);
    void *sockets[] = {e->front_to_dispatcher, e->dispatcher_to_front};
    for (size_t i = 0; i < COUNT_OF(sockets); i++)
        socket_close(sockets[i]);
    socket_end_context(h->context);
    read_requests_free(e->reads);
    int descriptors[] = {h->front_bell, h->learner_bell, e->lock};
    for (size_t i = 0; i < COUNT_OF(descriptors); i++)
        if (descriptors[i] >= 0)
            close(descriptors[i]);
    pthread_mutex_destroy(&h->lock);
    run_log_free(&h->runs);
    health_free(h->config.health);
    free(e);
}

status engine_start(const engine_config *config, engine **out, error *err)
{
    engine *e = NEW(engine, 1);
    e->lock = -1;
    e->hub.config = *config;
    e->hub.config.health = health_new(config->warn);
    e->hub.front_bell = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    e->hub.learner_bell = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    pthread_mutex_init(&e->hub.lock, NULL);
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
    status st = e->hub.failed ? fail(err, e->hub.failure.code, "%s", e->hub.failure.message) : OK;
    release(e);
    return st;
}

address engine_address(engine *e)
{
    return (address){.endpoint = ENDPOINT_IN_PROCESS, .context = e->hub.context, .stop = &e->hub.failed};
}

const atomic_bool *engine_failed(const engine *e)
{
    return &e->hub.failed;
}

health_registry *engine_health(engine *e)
{
    return e->hub.config.health;
}

void engine_run_query(engine *e, query_job *q, client_socket client, const atomic_bool *stop)
{
    query_server_submit(e->hub.queries, q);
    while (!job_queue_wait(e->hub.queries, &q->job, HANG_UP_CHECK_S))
        if ((*stop || client_socket_has_ended(client)) && !atomic_exchange(&q->job.is_cancelled, true))
            e->hub.counts[COUNT_QUERIES_CANCELLED]++;
}

json_object *engine_status(engine *e)
{
    return hub_status(&e->hub);
}

const settings *engine_settings(const engine *e)
{
    return &e->hub.config.settings;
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
