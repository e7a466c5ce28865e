/* A sealed file is written once and never changed: an 8-byte magic, a u64 version, the body, and a u64 XXH3
 * of all before it. Settings, checkpoints and snapshots are sealed files. */
#pragma once

#include "keep/store/disk.h"

enum { SEALED_HEAD_BYTES = 16, SEALED_TAIL_BYTES = 8 };

typedef struct {
    const char *noun; /* For messages. */
    char magic[9];
    uint64_t version;
} sealed_format;

/* As disk_replace. */
status sealed_write(const char *path, const sealed_format *format, disk_content *body, const void *context,
                    error *err);

/* An open file whose checksum was right. */
typedef struct {
    int fd;
    uint64_t size_bytes, checksum;
    uint64_t read_bytes; /* The rest serves sealed_body. */
    buffer piece;
    size_t piece_used;
} sealed_file;

/* Reads the whole file once, in small pieces. ERR_NOT_FOUND, ERR_CORRUPT and ERR_VERSION say what is wrong.
 * Close it only after success. */
status sealed_open(const char *path, const sealed_format *format, sealed_file *out, error *err);
void sealed_close(sealed_file *f);
/* Streams the body, once. The file must stay where it is meanwhile. */
source sealed_body(sealed_file *f);

/* The XXH3 of what `content` writes. With `also`, the bytes go on to there. */
uint64_t sealed_hash(disk_content *content, const void *context, sink *also);
