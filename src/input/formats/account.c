#include "input/formats/account.h"

#include "base/memory.h"
#include "base/scan.h"
#include "input/formats/records/field_names.h"

#include <inttypes.h>
#include <unicode/utf8.h>

void account_note(account_names *names, span name)
{
    span kept = span_before(name, ACCOUNT_NAME_BYTES_MAX);
    while (kept.size && U8_IS_TRAIL(span_at(name, kept.size)))
        kept.size--;
    for (size_t i = 0; i < names->count; i++)
        if (span_equal(span_of(names->names[i]), kept))
            return;
    if (kept.size && names->count < ACCOUNT_NAMES_MAX)
        memcpy(names->names[names->count++], kept.data, kept.size);
    else
        names->has_more |= kept.size > 0;
}

static uint64_t dated_count(const input_account *a)
{
    return a->documents - a->undated - a->future;
}

void account_count(input_account *a, int64_t time_s, int64_t latest_s)
{
    if (time_s == TIME_NONE)
        a->undated++;
    else if (time_s > latest_s)
        a->future++;
    else if (dated_count(a))
        a->dates = (time_range){MIN(a->dates.first_s, time_s), MAX(a->dates.last_s, time_s)};
    else
        a->dates = (time_range){time_s, time_s};
    a->documents++;
}

static void list_names(const account_names *names, buffer *out)
{
    for (size_t i = 0; i < names->count; i++)
        buffer_printf(out, "%s%s", i ? ", " : "", names->names[i]);
    buffer_printf(out, "%s", names->has_more ? " and others" : "");
}

void account_describe(const input_account *a, buffer *out)
{
    buffer_printf(out, "Read %" PRIu64 " document%s", a->documents, a->documents == 1 ? "" : "s");
    if (a->formats.count) {
        buffer_printf(out, " (");
        list_names(&a->formats, out);
        buffer_printf(out, ")");
    }
    if (dated_count(a))
        buffer_printf(out, " from %s to %s", time_format_date(a->dates.first_s).text,
                      time_format_date(a->dates.last_s).text);
    buffer_printf(out,
                  ": %" PRIu64 " undated, %" PRIu64 " dated in the future. Left out %" PRIu64
                  " empty and %" PRIu64 " refused.\n",
                  a->undated, a->future, a->empty, a->refused);
    size_t listed = 0;
    for (field f = 0; f < FIELD_COUNT; f++)
        if (a->fields[f].count) {
            buffer_printf(out, "%s%s from ", listed++ ? "; " : "Fields: ", field_name(f));
            list_names(&a->fields[f], out);
        }
    buffer_printf(out, "%s", listed ? ".\n" : "");
}
