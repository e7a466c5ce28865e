/* What a reading took, and from where, so that a user can see at a glance whether it is what they meant. */
#pragma once

#include "base/buffer.h"
#include "input/formats/input.h"

enum { ACCOUNT_NAMES_MAX = 3, ACCOUNT_NAME_BYTES_MAX = 48 };

typedef struct {
    char names[ACCOUNT_NAMES_MAX][ACCOUNT_NAME_BYTES_MAX + 1];
    size_t count;
    bool has_more;
} account_names;

/* Start from {0}. */
struct input_account {
    uint64_t documents, undated, future; /* The last two are among the first. */
    uint64_t empty, refused;
    time_range dates; /* Of those that are neither undated nor in the future. */
    account_names formats, fields[FIELD_COUNT];
    unsigned noticed; /* A bit for each kind of notice that was given. */
};

/* Notes a name, unless it is empty or known. */
void account_note(account_names *names, span name);
void account_count(input_account *account, int64_t time_s, int64_t latest_s);
/* A line of counts and dates, and one of the fields if they had names. Each ends with a newline. */
void account_describe(const input_account *account, buffer *out);
