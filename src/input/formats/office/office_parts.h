/* The two conversions of office.h. */
#pragma once

#include "input/formats/streams/spool.h"

/* Where a conversion writes. */
typedef struct {
    spool text;
    int64_t *allowance_bytes;
} office_output;

status office_write(office_output *out, span text, error *err);

/* From word/document.xml. */
status docx_convert(stream *xml, office_output *out, error *err);

/* What the sheets of a workbook share. Start from {.strings.folder}. */
typedef struct {
    spool strings;
    uint64_t *string_ends;
    size_t string_count, string_capacity;
    buffer style_kinds; /* A byte for each style. */
    bool counts_from_1904;
} workbook;

/* From xl/workbook.xml, xl/styles.xml or xl/sharedStrings.xml. */
status workbook_add(workbook *book, stream *xml, error *err);
status workbook_convert_sheet(const workbook *book, stream *xml, office_output *out, error *err);
void workbook_free(workbook *book);
