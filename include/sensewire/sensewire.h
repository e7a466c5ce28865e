/* Sensewire's C library: send documents to an engine, follow its events, and query a model.
 *
 * Text is UTF-8 and ends with a NUL. What a call is given is copied if it is needed later. Each object serves
 * one thread at a time, and different objects share nothing. The library never prints or handles a signal. It
 * aborts if memory runs out. Every `err` argument may be NULL, and every _free takes NULL. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SENSEWIRE_API __attribute__((visibility("default")))

/* The library's version, such as "1.2.3". */
SENSEWIRE_API const char *sensewire_version(void);

typedef enum {
    SENSEWIRE_OK = 0,
    SENSEWIRE_INVALID = 1,   /* A document or request is malformed. */
    SENSEWIRE_TOO_LARGE = 2, /* It is past a stated limit. */
    SENSEWIRE_NOT_FOUND = 3, /* No such word or sense, or no model yet. */
    SENSEWIRE_IO = 4,
    SENSEWIRE_CORRUPT = 5,
    SENSEWIRE_WRONG_VERSION = 6,
    SENSEWIRE_BUSY = 7,
    SENSEWIRE_DENIED = 8,
    SENSEWIRE_TIMEOUT = 9,   /* The engine is out of reach. The call is safe to repeat. */
    SENSEWIRE_USAGE = 10,    /* A wrong address, query or parameter. */
    SENSEWIRE_STOPPED = 11,  /* The engine is stopping. */
    SENSEWIRE_CONFLICT = 12, /* What the query would change has changed meanwhile. */
} sensewire_status;

/* A call that fails fills this. */
typedef struct {
    sensewire_status code;
    char message[512];
} sensewire_error;

/* Where `sensewire serve` runs. Set one of the first two. */
typedef struct {
    const char *dir;                        /* Its data folder. */
    const char *endpoint;                   /* tcp://HOST:PORT */
    const char *key_path, *server_key_path; /* From `sensewire keygen`, for an engine that asks for keys. */
    double timeout_s;                       /* For an engine out of reach. 0 is 30 s; INFINITY is for ever. */
} sensewire_address;

/* ---- Sending ---- */

/* It needs a text or a title. The rest may be NULL. */
typedef struct {
    const char *text, *title, *id, *source, *url;
    int64_t time_s; /* Seconds since 1970. 0 is undated. */
} sensewire_document;

typedef struct sensewire_producer sensewire_producer;

/* Does not wait for the engine. On failure *out is NULL. */
SENSEWIRE_API sensewire_status sensewire_producer_new(const sensewire_address *engine,
                                                      sensewire_producer **out, sensewire_error *err);
/* Drops what has not been acknowledged, so call _wait or _flush first. */
SENSEWIRE_API void sensewire_producer_free(sensewire_producer *p);

/* Queues the document, and blocks while the engine is behind. A failure concerns this document alone: it was
 * not queued, and the earlier ones still are. */
SENSEWIRE_API sensewire_status sensewire_producer_add(sensewire_producer *p, const sensewire_document *doc,
                                                      sensewire_error *err);
/* Returns once all that was queued is on the engine's disk, sending it again if the engine restarts. */
SENSEWIRE_API sensewire_status sensewire_producer_wait(sensewire_producer *p, sensewire_error *err);
/* Also waits until queries see it. */
SENSEWIRE_API sensewire_status sensewire_producer_flush(sensewire_producer *p, sensewire_error *err);

/* ---- Following ---- */

/* NULL or {0} follows every event from the first call of _next on. */
typedef struct {
    uint64_t from; /* The first seq that is wanted. 1 is the oldest. */
    /* With any of these, only the events about one of them. */
    const char *const *words, *const *senses;
    size_t word_count, sense_count;
} sensewire_subscription;

typedef enum { SENSEWIRE_NOTHING, SENSEWIRE_EVENT, SENSEWIRE_SNAPSHOT } sensewire_update_kind;

/* After a restore of the folder, an event of the kind "reset" takes seq back to where the histories part. */
typedef struct {
    sensewire_update_kind kind;
    uint64_t seq;      /* An event's own, or else that of the last one passed. Resume from seq + 1. */
    const char *event; /* For an event: one JSON object, valid until the next update. */
    uint64_t snapshot; /* For a snapshot: its number. */
} sensewire_update;

typedef struct sensewire_subscriber sensewire_subscriber;

/* Does not wait for the engine. On failure *out is NULL. */
SENSEWIRE_API sensewire_status sensewire_subscriber_new(const sensewire_address *engine,
                                                        const sensewire_subscription *wanted,
                                                        sensewire_subscriber **out, sensewire_error *err);
SENSEWIRE_API void sensewire_subscriber_free(sensewire_subscriber *s);

/* Gives each event once and in order, through restarts of the engine, and tells of the current snapshot and
 * of each newer one. The kind is SENSEWIRE_NOTHING if there is none within wait_s, which may be 0 or
 * INFINITY. */
SENSEWIRE_API sensewire_status sensewire_subscriber_next(sensewire_subscriber *s, double wait_s,
                                                         sensewire_update *out, sensewire_error *err);
/* As sensewire_model_query, but the engine answers, and only queries that change nothing. */
SENSEWIRE_API sensewire_status sensewire_subscriber_query(sensewire_subscriber *s, const char *name,
                                                          const char *params, char **answer,
                                                          sensewire_error *err);

/* ---- Querying a data folder, with or without an engine ---- */

typedef struct sensewire_model sensewire_model;

/* Never fails. Each query uses the snapshot that is current by then. */
SENSEWIRE_API sensewire_model *sensewire_model_new(const char *dir);
SENSEWIRE_API void sensewire_model_free(sensewire_model *m);

/* Runs a query such as "senses". `params` is a JSON object such as {"word": "bank"}, or NULL. *answer is one
 * too, which the caller releases with free(). After a failure it is NULL. */
SENSEWIRE_API sensewire_status sensewire_model_query(sensewire_model *m, const char *name, const char *params,
                                                     char **answer, sensewire_error *err);

#ifdef __cplusplus
}
#endif
