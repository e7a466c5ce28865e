/* Gets from a file's bytes to the reader of its format, through compression, bundles and encodings. */
#pragma once

#include "input/formats/records/collector.h"
#include "input/formats/streams/stream.h"

enum { PACKING_DEPTH_MAX = 4 };

/* For one file. Fill the first group, and leave the rest zero. */
typedef struct {
    const input_config *config;
    feed_handler handler;
    notice_fn *notice; /* These two are as in collector. */
    input_account *account;
    bool in_folder; /* A text file there is one article, however its lines look. */

    int64_t allowance_bytes; /* See unpack. */
    collector *collector;    /* While documents are being read. */
    status failure;          /* The owner may set it too, to end the reading. */
} file_dispatch;

/* What is wrong with the file goes to the handler. Fails only as `failure` says. */
status dispatch_file(file_dispatch *u, stream *bytes, const char *name, error *err);
