/* Failures that input or the system can cause. A broken invariant is an assertion instead. */
#pragma once

/* These numbers travel on the wire and never change. */
typedef enum {
    OK = 0,
    ERR_INVALID = 1,   /* The input or request is malformed. */
    ERR_TOO_LARGE = 2, /* It is past a stated limit. */
    ERR_NOT_FOUND = 3,
    ERR_IO = 4,
    ERR_CORRUPT = 5, /* Stored bytes are damaged. */
    ERR_VERSION = 6, /* A format or protocol is newer than this program. */
    ERR_BUSY = 7,
    ERR_DENIED = 8,
    ERR_TIMEOUT = 9,
    ERR_USAGE = 10, /* Options that cannot be honoured. */
    ERR_STOPPED = 11,
    ERR_CONFLICT = 12, /* What the request would change has changed meanwhile. */
} status;

typedef struct {
    status code;
    char message[512]; /* Names the thing, the value and the limit. May quote users' text. */
} error;

/* These two fill err, which may be NULL, and yield the code. */
#define fail(err, code, ...) (error_set((err), (code), __VA_ARGS__), (status)(code))
#define fail_errno(err, ...) (error_set_errno((err), __VA_ARGS__), (status)ERR_IO)

__attribute__((format(printf, 3, 4))) void error_set(error *err, status code, const char *format, ...);
__attribute__((format(printf, 2, 3))) void error_set_errno(error *err, const char *format, ...);
/* Puts a place before the message: "feeds.txt:3" gives "feeds.txt:3: message". */
__attribute__((format(printf, 2, 3))) void error_place(error *err, const char *format, ...);

/* The code of an outcome that was kept for later. A failure is copied to err, which may be NULL. */
static inline status error_pass_on(const error *outcome, error *err)
{
    if (outcome->code != OK && err)
        *err = *outcome;
    return outcome->code;
}

/* Returns early on failure. For functions that hold nothing to release. */
#define TRY(call)                   \
    do {                            \
        status try_status = (call); \
        if (try_status != OK)       \
            return try_status;      \
    } while (0)
