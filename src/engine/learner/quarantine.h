/* Keeps one document from crashing the engine at every restart. A thread says which document it is working
 * on; a fatal signal writes that down; and a document that is written down twice is no longer learned. It
 * stays in the archive, and `rebuild` tries it again. SIGKILL blames nothing, since it says nothing about the
 * text. */
#pragma once

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define QUARANTINE_FILE "crashes"

/* The calling thread is at work on this document of this folder. An id of 0 ends that. */
void quarantine_suspect(const char *dir, uint64_t id);
/* For the handler of a fatal signal. It is async-signal-safe. */
void quarantine_record_crash(void);

/* Start from {0}, and free `ids`. */
typedef struct {
    uint64_t *ids; /* One for each crash. */
    size_t count;
} quarantine;

/* Replaces the contents. */
status quarantine_read(const char *dir, quarantine *out, error *err);
bool quarantine_holds(const quarantine *q, uint64_t id);
void quarantine_clear(const char *dir);
