/* What lies behind an archive handle, for the files of this folder. */
#pragma once

#include "keep/archive/archive.h"
#include "keep/archive/blocks.h"
#include "learn/sketch/stream_clock.h"

struct archive {
    connection c;
    archive_config config;
    archive_totals totals;
    stream_clock clock; /* At the end of the queue. */
    indexer *indexer;
    block_writer writer;
    block_reader reader;

    buffer last_source; /* Documents come in runs of one source. */
    uint32_t last_source_number;
};
