#include "input/formats/office/office.h"

#include "base/memory.h"
#include "input/formats/office/office_parts.h"
#include "input/formats/streams/unpack.h"

#include <stdio.h>

enum { PARTS_MAX = 10000 };

typedef enum { PART_UNREAD, PART_DOCUMENT, PART_SHARED, PART_SHEET } part_kind;

struct office_part {
    part_kind kind;
    char name[32];
    uint64_t at, size;
};

static bool is_office_member(span member)
{
    span rest = member, folder = span_split(&rest, '/');
    return span_is(member, "[Content_Types].xml") ||
           (span_among(folder, "word xl ppt docProps customXml _rels") >= 0 &&
            (span_ends(rest, ".xml") || span_ends(rest, ".rels")));
}

static part_kind kind_of(span member)
{
    if (span_among(member, "word/document.xml word/document2.xml") >= 0)
        return PART_DOCUMENT;
    if (span_among(member, "xl/workbook.xml xl/styles.xml xl/sharedStrings.xml") >= 0)
        return PART_SHARED;
    return span_starts(member, "xl/worksheets/") && span_ends(member, ".xml") ? PART_SHEET : PART_UNREAD;
}

status office_add(office_package *p, const char *member, stream *content, error *err)
{
    p->is_office |= is_office_member(span_of(member));
    office_part part = {kind_of(span_of(member)), .at = spool_size(&p->bytes)};
    if (part.kind == PART_UNREAD)
        return OK;
    if (p->part_count == PARTS_MAX)
        return fail(err, ERR_TOO_LARGE, "it has more parts than the limit of %d", PARTS_MAX);
    const char *name = strrchr(member, '/') + 1;
    snprintf(part.name, sizeof part.name, "%.*s", (int)(strlen(name) - strlen(".xml")), name);
    for (span window; (window = stream_need(content, 1)).size; content->at += window.size)
        TRY(spool_append(&p->bytes, window, err));
    part.size = spool_size(&p->bytes) - part.at;
    RESERVE(p->parts, p->part_capacity, p->part_count + 1);
    p->parts[p->part_count++] = part;
    return OK;
}

status office_write(office_output *out, span text, error *err)
{
    TRY(unpack_charge(out->allowance_bytes, text.size, err));
    return spool_append(&out->text, text, err);
}

/* Shared parts come before the sheets that need them. */
static int in_reading_order(const void *first, const void *second)
{
    const office_part *a = first, *b = second;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : strverscmp(a->name, b->name);
}

static status convert(const office_package *p, const office_part *part, workbook *book, office_output *out,
                      error *err)
{
    spool_stream xml = spool_stream_of(&p->bytes, part->at, part->size);
    status st = part->kind == PART_DOCUMENT ? docx_convert(&xml.stream, out, err)
                : part->kind == PART_SHEET  ? workbook_convert_sheet(book, &xml.stream, out, err)
                                            : workbook_add(book, &xml.stream, err);
    stream_close(&xml.stream);
    if (st != OK)
        error_place(err, "%s.xml", part->name);
    return st;
}

status office_read(office_package *p, int64_t *allowance_bytes, office_fn *take, void *context, error *err)
{
    if (p->part_count)
        qsort(p->parts, p->part_count, sizeof *p->parts, in_reading_order);
    if (!p->part_count ||
        (p->parts[0].kind == PART_SHARED && p->parts[p->part_count - 1].kind == PART_SHARED))
        return fail(err, ERR_INVALID,
                    "this office file holds no Word document or Excel sheet; save it as DOCX or XLSX");
    workbook book = {.strings.folder = p->bytes.folder};
    status st = OK;
    for (const office_part *part = p->parts; st == OK && part < p->parts + p->part_count; part++) {
        office_output out = {{.folder = p->bytes.folder}, allowance_bytes};
        st = convert(p, part, &book, &out, err);
        spool_stream text = spool_stream_of(&out.text, 0, spool_size(&out.text));
        if (st == OK && part->kind != PART_SHARED)
            st = take(context, &text.stream, part->kind == PART_SHEET ? part->name : NULL, err);
        stream_close(&text.stream);
        spool_clear(&out.text);
    }
    workbook_free(&book);
    return st;
}

void office_close(office_package *p)
{
    spool_clear(&p->bytes);
    free(p->parts);
}
