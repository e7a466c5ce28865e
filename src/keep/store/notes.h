/* notes.db: what users write. Any process or thread may read or write at any time; each call opens the file.
 */
#pragma once

#include "keep/store/database.h"

extern const database_schema notes_schema;

/* These numbers are stored. */
typedef enum {
    NOTE_NAME = 1,         /* The key is a sense's id. */
    NOTE_WATCH = 2,        /* A term's spelling. */
    NOTE_MUTED_SOURCE = 3, /* A source's name. */
    NOTE_MUTED_WORD = 4,   /* A term's spelling. */
    NOTE_MUTED_ALERT = 5,  /* An event's seq, in decimal. */
    NOTE_GROUP_MEMBER = 6, /* See source_groups.h. */
    NOTE_REVIEW = 7,       /* A trend's spelling. The value is the trend, as JSON. */
    NOTE_REQUEST = 16,     /* See requests.h. */
} note_kind;

enum { NOTE_BYTES_MAX = 8 << 10, NOTES_MAX = 100000 }; /* Each of key and value; notes of one kind. */

typedef struct {
    char *key, *value;
} note;

typedef struct {
    note *items; /* Oldest first. */
    size_t count;
} note_list;

/* Adds a note durably, or replaces the one with that key. The value may be empty. */
status notes_set(const char *dir, note_kind kind, span key, span value, error *err);
/* ERR_NOT_FOUND if there is no such note. */
status notes_remove(const char *dir, note_kind kind, span key, error *err);
/* A folder without the file has no notes. Free the result in either case. */
status notes_read(const char *dir, note_kind kind, note_list *out, error *err);
void note_list_free(note_list *list);
/* The value, or NULL. */
const char *note_list_find(const note_list *list, span key);
