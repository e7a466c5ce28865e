/* Reads documents from files, folders and stdin, in every format that docs/input.md lists. */
#pragma once

#include "base/document.h"
#include "input/formats/dates/date.h"

typedef enum { FIELD_TEXT, FIELD_TITLE, FIELD_TIME, FIELD_ID, FIELD_SOURCE, FIELD_URL, FIELD_COUNT } field;

typedef enum {
    FORMAT_AUTO,
    FORMAT_JSON,
    FORMAT_CSV,
    FORMAT_TEXT,  /* Prose, in paragraphs. */
    FORMAT_LINES, /* One document a line. */
    FORMAT_HTML,
    FORMAT_FEED,
    FORMAT_XML,
    FORMAT_VERTICAL, /* Or CoNLL-U. */
} input_format;

/* {0} is a usable default. The strings are borrowed. */
typedef struct {
    input_format format;
    const char *field_names[FIELD_COUNT]; /* NULL for the usual names. */
    const char *encoding;                 /* NULL for what the file declares, or else UTF-8. */
    date_order date_order;
    date_calendar calendar;
    const char *spill_folder; /* Holds nameless temporary files. Or NULL. */
} input_config;

typedef struct {
    uint64_t done_bytes, total_bytes; /* The total is zero for a pipe. */
} input_progress;

/* Something that a user should know, although nothing was refused. The message begins with the place. */
typedef void notice_fn(void *context, const error *what);

typedef struct input_account input_account; /* See account.h. */

/* All are called on the reading thread. A failure that one returns ends the reading, and is its result. */
typedef struct {
    /* The document passed document_check, and is borrowed until the call returns. */
    status (*take)(void *context, const document *doc, error *err);
    /* One document, or the rest of one file, was left out. The message begins with the place. */
    void (*refuse)(void *context, const error *why);
    /* Called for each block of input, and ten times a second while a pipe is silent. May be NULL. */
    status (*progress)(void *context, const input_progress *progress, error *err);
    /* A pipe has slowed or gone quiet, so pass on what was taken without waiting for more. May be NULL. */
    status (*idle)(void *context, error *err);
    /* Called once for each kind of notice. May be NULL. */
    notice_fn *notice;
    void *context;
    input_account *account; /* Added to as documents are read. May be NULL. */
} input_handler;

/* Fails if a path is missing, or is the spill folder. For a caller that must know before it makes anything.
 */
status input_check_paths(const char *const *paths, size_t path_count, const input_config *config, error *err);

/* Documents come in the order of the files. "-" is stdin. A missing path fails before anything is read.
 * Refusals do not make the result a failure. */
status input_read(const char *const *paths, size_t path_count, const input_config *config,
                  const input_handler *handler, error *err);
