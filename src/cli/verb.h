/* A verb of the command line. Each verb_NAME.c defines `const verb verb_NAME`, and the build lists them.
 * Help, the manual page and shell completion are all written from these tables. */
#pragma once

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    OPTION_FLAG,
    OPTION_TEXT,    /* May be given more than once. */
    OPTION_INTEGER, /* From min to max. */
    OPTION_NUMBER,  /* From min to max. */
    OPTION_SIZE,    /* Bytes from min to max, such as 256M or 1.5G. */
    OPTION_CHOICE,  /* One of the words in `value`, which '|' parts. */
} option_type;

/* A list of these ends with {0}. The fields are in the order that reads best in a table.
 * NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding) */
typedef struct {
    const char *name;
    option_type type;
    const char *value;    /* What help calls the value. */
    const char *fallback; /* The default, as a user would type it, or NULL. */
    const char *help;
    double min, max;
    bool setting; /* It may also come from SENSEWIRE_NAME in the environment, or from the settings file. */
} option;

/* In the order of help. GROUP_START is the five that a newcomer needs, so a new verb belongs elsewhere. */
typedef enum {
    GROUP_START,
    GROUP_INPUT,
    GROUP_CORPUS,
    GROUP_SENSES,
    GROUP_FOLLOW,
    GROUP_MAINTAIN,
    GROUP_COUNT
} verb_topic;

typedef struct args args;
enum { OPTION_LISTS_MAX = 12 };

typedef struct {
    const char *name;
    verb_topic group;
    const char *operands; /* Such as "FILE...", or "". */
    size_t operands_min, operands_max;
    const char *summary; /* One line. */
    const char *details; /* Further lines of help, or NULL. */
    const char *example;
    const option *options[OPTION_LISTS_MAX];
    /* The message of a failure is printed unless it is empty. ERR_USAGE exits with 2, and any other with 1.
     */
    status (*run)(const args *a, error *err);
} verb;

extern const option options_dir[];  /* --dir */
extern const option options_json[]; /* --json */

/* Every verb, then NULL. */
extern const verb *const verbs[];
