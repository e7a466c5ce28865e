/* For fuzzers whose decoder reads files: a folder that lasts for the run, and quick writing, with no sync. */
#pragma once

#include "store/disk.h"

#include <stdio.h>
#include <stdlib.h>

static inline const char *scratch_folder(void)
{
    static char path[] = "/tmp/sensewire-fuzz-XXXXXX";
    static const char *made;
    if (!made && !(made = mkdtemp(path)))
        abort();
    return made;
}

static inline void scratch_write(const char *path, span bytes)
{
    FILE *file = fopen(path, "wb");
    if (!file || (bytes.size && fwrite(bytes.data, bytes.size, 1, file) != 1) || fclose(file) != 0)
        abort();
}
