/* A table as pandas' to_json writes it: an object of columns, each an object of cells by row, or with
 * orient="index" an object of rows. Either may be of any size. */
#pragma once

#include "input/formats/json/json_record.h"
#include "input/formats/streams/stream.h"

/* Reads the table that begins the window. If there is none, it consumes nothing and succeeds. */
status json_frame_read(stream *in, collector *c, json_records *records, error *err);
