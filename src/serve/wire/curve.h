/* CURVE keys in files, and the list of who may do what. Keys are written in Z85. */
#pragma once

#include "base/error.h"

enum { KEY_TEXT_SIZE = 40 };

typedef struct {
    char text[KEY_TEXT_SIZE + 1];
} curve_key;

typedef struct {
    curve_key public_key, secret_key;
} key_pair;

/* Writes NAME.key and NAME.pub, and refuses to replace either. */
status curve_generate(const char *name, curve_key *public_key, error *err);
status curve_read_pair(const char *path, key_pair *out, error *err);
status curve_read_public(const char *path, curve_key *out, error *err);

enum { RIGHT_SEND = 1, RIGHT_WORK = 2, RIGHT_SUBSCRIBE = 4, RIGHT_EDIT = 8, RIGHTS_ALL = 15 };

const char *right_name(unsigned right);
/* Reads an allow-list, whose lines are a public key and its rights, and gives this key's. `key` may be NULL,
 * to check the file alone. A line that makes no sense fails the whole list, and then there are no rights. */
status curve_read_rights(const char *path, const curve_key *key, unsigned *rights, error *err);
