/* Word and Excel files (Office Open XML, ECMA-376), turned into paragraphs of text and into CSV. Their parts
 * lie in a zip file in any order, so those that matter wait in a spool until it ends. */
#pragma once

#include "input/formats/input.h"
#include "input/formats/streams/spool.h"

typedef struct office_part office_part;

/* Start from {.bytes.folder}. */
typedef struct {
    spool bytes;
    office_part *parts;
    size_t part_count, part_capacity;
    bool is_office; /* One of the zip file's members has shown it. */
} office_package;

/* Offers a member of a zip file. If is_office is then set, the member is dealt with. */
status office_add(office_package *p, const char *member, stream *content, error *err);

/* `sheet` is NULL for a Word file's text, in which an empty line parts paragraphs. In a sheet, a line is a
 * row.
 */
typedef status office_fn(void *context, stream *text, const char *sheet, error *err);
/* What it writes is drawn from `allowance_bytes`, as by unpack. */
status office_read(office_package *p, int64_t *allowance_bytes, office_fn *take, void *context, error *err);
void office_close(office_package *p);
