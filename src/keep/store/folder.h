/* The locks of a data folder. Each lasts until its descriptor is closed, or its process dies. */
#pragma once

#include "base/error.h"

#include <stdbool.h>

/* Makes the folder if need be, and takes the lock that its one writer holds. ERR_BUSY if another has it. */
status folder_lock(const char *dir, int *fd, error *err);

#define UNFINISHED_BACKUP_FILE "UNFINISHED"
/* ERR_CORRUPT while the folder holds that file, which a backup makes first and removes last. */
status folder_check_finished(const char *dir, error *err);

/* Only format 1 had this file, and the upgrade removes it last. */
#define OUTDATED_FOLDER_FILE "keys.db"
bool folder_is_outdated(const char *dir);
/* ERR_VERSION, with what to do, for an outdated folder. */
status folder_check_format(const char *dir, error *err);

/* Keeps the engine from removing old files, so that all that one lists can then be read. */
status folder_hold(const char *dir, int *fd, error *err);
/* Returns a descriptor to close after removing files, or -1 while somebody holds them. */
int folder_begin_removal(const char *dir);
