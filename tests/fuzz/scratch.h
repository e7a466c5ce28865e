/* For fuzzers whose decoder reads files: a folder that lasts for the run, and quick writing, with no sync. */
#pragma once

#include "keep/store/disk.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

static char scratch_path[] = "/tmp/sensewire-fuzz-XXXXXX";

static inline int scratch_remove_one(const char *path, const struct stat *about, int kind, struct FTW *place)
{
    (void)about, (void)kind, (void)place;
    return remove(path);
}

static inline void scratch_remove(void)
{
    nftw(scratch_path, scratch_remove_one, 4, FTW_DEPTH | FTW_PHYS);
}

static inline const char *scratch_folder(void)
{
    static bool is_made;
    if (!is_made && (!mkdtemp(scratch_path) || atexit(scratch_remove) != 0))
        abort();
    is_made = true;
    return scratch_path;
}

static inline void scratch_write(const char *path, span bytes)
{
    FILE *file = fopen(path, "wb");
    if (!file || (bytes.size && fwrite(bytes.data, bytes.size, 1, file) != 1) || fclose(file) != 0)
        abort();
}
