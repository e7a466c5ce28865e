/* The pipeline, running on threads of its own:
 *
 *   producers -> frontend: check, journal, acknowledge -> archive -> workers -> learner -> snapshots, events
 *   subscribers <-> frontend <-> query server: queries;  store reader: events, snapshots in chunks
 *
 * Documents come in only through a producer, so an edge in this process connects to engine_address. */
#pragma once

#include "base/health.h"
#include "engine/events/event_log.h"
#include "engine/events/webhook_client.h"
#include "engine/network/query_server.h"
#include "engine/settings.h"
#include "serve/client/address.h"
#include "serve/wire/client_socket.h"

#include <json.h>

typedef struct engine engine;

/* The strings are borrowed for as long as the engine lives. */
typedef struct {
    const char *dir;
    settings settings;
    unsigned chosen; /* SETTING_ flags. The others give way to what the folder remembers. */
    unsigned workers;
    bool workers_are_chosen; /* Otherwise there are no more than the memory affords. */
    alert_settings alerts;
    bool upgrades; /* It may open a folder that is between upgrade_begin and upgrade_end. */
    webhook_config webhook;
    bool skips_damage; /* Goes on past a damaged stretch of the journal, or without a lost store. */
    /* Binds the folder's socket, and outlasts a failing disk. Otherwise any failure ends the engine. */
    bool serves;
    /* An engine that does not serve sorts its input by date: at the end, or with this, whenever it pauses. */
    bool input_may_not_end;
    const char *listen;                /* A further endpoint, tcp://HOST:PORT, or NULL. */
    const char *key_path, *allow_path; /* Its CURVE key and allow-list. */
    bool skips_keys;                   /* Lets anyone on this machine use a loopback `listen`. */
    health_log *warn;                  /* Any thread may call it. May be NULL. */
    health_registry *health;           /* The engine sets it in its own copy, for its parts to report to. */
} engine_config;

/* Fails as engine_start would if the chosen settings are not the folder's. */
status engine_check_settings(const engine_config *config, error *err);
/* Locks the folder, loads its checkpoint and starts to listen. What came after it is learned again meanwhile.
 * ERR_BUSY if another engine has the folder. On failure *out is NULL. */
status engine_start(const engine_config *config, engine **out, error *err);
/* Takes no more documents, and goes on until all are learned and saved. Free this process's clients first. */
void engine_finish(engine *e);
/* Waits so long for that, or for a failure. */
bool engine_await_end(engine *e, double wait_s);
/* Finishes, but leaves a long backlog or replay to the next run, and frees the engine. Gives the failure that
 * ended the engine, if one did. */
status engine_stop(engine *e, error *err);

/* Any thread may call these. */

/* For a client in this process. Its `stop` is engine_failed. */
address engine_address(engine *e);
/* Set once the engine has given up. Call engine_stop to hear why. */
const atomic_bool *engine_failed(const engine *e);
/* For the edges to report to, as long as the engine lives. */
health_registry *engine_health(engine *e);
/* Runs the job on the query server, and waits. It is cancelled if the client goes, or *stop is set. */
void engine_run_query(engine *e, query_job *q, client_socket client, const atomic_bool *stop);
/* The counters, as docs/reliability.md lists them. The caller releases the object. */
json_object *engine_status(engine *e);

/* The settings in force, after the folder had its say. */
const settings *engine_settings(const engine *e);

/* Publishes someone else's vectors as the snapshot of a folder that has learned no text. */
status engine_import(const engine_config *config, const lexicon *lex, error *err);
