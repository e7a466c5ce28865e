/* One reader for each format. It takes a stream of UTF-8 with LF line ends, and gives records and refusals to
 * the collector. It fails when the rest of the file cannot be read, or when the collector does. The caller
 * reports a failure of the stream itself. */
#pragma once

#include "input/formats/readers/export_layout.h"
#include "input/formats/records/collector.h"
#include "input/formats/streams/stream.h"

enum {
    ARTICLE_BYTES_MAX = 64 << 10, /* A file of prose up to this size is one document. */
};

/* JSON Lines, arrays, indented objects and JSON Feed. `base_url` resolves a feed's links, and may be NULL. */
status read_json(stream *in, collector *c, const char *base_url, error *err);
status read_csv(stream *in, collector *c, error *err);
/* CSV that was made from a sheet, whose rows are whole however short they are. */
status read_sheet_rows(stream *in, collector *c, error *err);
/* FORMAT_AUTO chooses between FORMAT_TEXT and FORMAT_LINES by the look of the text. */
status read_plain_text(stream *in, collector *c, input_format format, error *err);
/* RSS and Atom. */
status read_feed(stream *in, collector *c, const char *base_url, error *err);
status read_xml(stream *in, collector *c, error *err);
status read_vertical(stream *in, collector *c, error *err);
/* `numbers_lines` is false for text that was made from another format, whose lines a user cannot see. */
status read_export(stream *in, collector *c, const export_layout *layout, bool numbers_lines, error *err);
/* `known` supplies what the page does not say of itself. */
status read_page(stream *in, collector *c, const fields *known, error *err);
status read_mhtml(stream *in, collector *c, error *err);
/* This one takes raw bytes, since each of its records has an encoding of its own. */
status read_warc(stream *in, collector *c, int64_t *allowance_bytes, error *err);

/* Whether the first lines hold a header that names a text or title among other columns. */
bool has_csv_header(span head, const input_config *config);
bool is_mhtml(span head);
bool is_vertical(span head);
bool has_xml_stories(span head);
