/* Files that are whole or absent after a crash, and series of numbered files. */
#pragma once

#include "base/codec.h"
#include "base/error.h"

/* `name` is for the message. A file that ends too soon is ERR_CORRUPT. */
status disk_read(int fd, const char *name, void *data, size_t size, uint64_t offset, error *err);
status disk_write(int fd, const char *name, span bytes, uint64_t offset, error *err);
/* Opens for reading. A file that is not there is ERR_NOT_FOUND. */
status disk_open(const char *path, int *fd, uint64_t *size_bytes, error *err);
/* Makes a private folder, durably, and the folders above it. One that exists is fine. */
status disk_make_folder(const char *path, error *err);

typedef void disk_content(const void *context, sink *s);
/* Writes PATH.tmp, syncs it, renames it and syncs the folder. After a failure the path holds its old
 * contents or the new ones. */
status disk_replace(const char *path, disk_content *content, const void *context, error *err);
status disk_replace_bytes(const char *path, span bytes, error *err);
/* Makes the path's name durable, by syncing the folder that holds it. */
status disk_sync_name(const char *path, error *err);
/* Makes an empty file, durably. One that exists is fine. */
status disk_touch(const char *path, error *err);
/* Durably. A file that is not there is fine. */
status disk_remove(const char *path, error *err);
/* Reads from the start to the end, wherever that is by then, and writes as disk_replace. */
status disk_copy(const char *from, const char *to, error *err);

/* The files DIR/folder/NUMBER.extension, with the number padded to 20 digits. */
typedef struct {
    const char *folder, *extension;
} series;

/* Free `numbers`. */
typedef struct {
    uint64_t *numbers; /* Rising. */
    size_t count;
} series_list;

/* The caller frees the path. */
char *series_path(const series *s, const char *dir, uint64_t number);
/* A folder that is not there gives an empty list. */
status series_read(const series *s, const char *dir, series_list *out, error *err);
/* Makes the series' folder, and clears it of files that a crash left half written. */
status series_prepare(const series *s, const char *dir, error *err);
/* Removes the files numbered below `first_kept`. One that cannot be removed waits for the next time. */
void series_trim(const series *s, const char *dir, uint64_t first_kept);
