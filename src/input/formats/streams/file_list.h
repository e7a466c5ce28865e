/* The files that a path stands for: itself, or all under a folder, in the natural order of their names. */
#pragma once

#include "base/error.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *path;
    uint64_t size;
    bool in_folder;
    int error_number; /* If it could not be looked at. */
} listed_file;

typedef status file_fn(void *context, const listed_file *file, error *err);

/* In folders, clutter and data folders are left out. Fails if the path does not exist. */
status file_list_each(const char *path, file_fn *take, void *context, error *err);
