#include "formats/collector.h"

#include "base/utf8.h"
#include "formats/charset.h"
#include "formats/prose.h"

#include <inttypes.h>

enum { QUOTED_BYTES_MAX = 60 };

static error with_place(const collector *c, uint64_t line, const error *why)
{
    error placed = *why;
    if (line)
        error_place(&placed, "%s%s%" PRIu64, c->name ? c->name : "line", c->name ? ":" : " ", line);
    else if (c->name)
        error_place(&placed, "%s", c->name);
    return placed;
}

void collector_refuse(collector *c, uint64_t line, const error *why)
{
    error placed = with_place(c, line, why);
    c->counts.refused++;
    if (c->handler.refuse)
        c->handler.refuse(c->handler.context, &placed);
}

static status give(collector *c, const document *doc, error *err)
{
    c->counts.items++;
    return c->failure = c->handler.take(c->handler.context, doc, err);
}

static date_readings read_time(collector *c, const fields *r)
{
    span time = r->values[FIELD_TIME];
    if (r->day.size && r->day.data != time.data && time.size <= strlen("12:00:00.000 PM +00:00")) {
        buffer_truncate(&c->scratch, 0);
        buffer_printf(&c->scratch, "%.*s %.*s", SPAN_ARGS(span_before(r->day, QUOTED_BYTES_MAX)),
                      SPAN_ARGS(time));
        date_readings joined = date_read(buffer_span(&c->scratch));
        if (date_is_read(joined))
            return joined;
    }
    date_readings alone = date_read(time);
    return date_is_read(alone) || r->ranks[FIELD_TIME] == 0 ? alone : date_read(r->day);
}

/* Leaves the document undated if the time has two readings. */
static status set_time(collector *c, const fields *r, document *doc, date_readings *readings, error *err)
{
    span time = span_trim(r->values[FIELD_TIME]);

    if (!time.size || span_among(time, "null none na n/a #n/a nan nat - \\n") >= 0 ||
        span_starts(time, "0000-00-00") || span_starts(time, "0001-01-01"))
        return OK;
    *readings = read_time(c, r);
    c->saw_day_first |= readings->month_first_s == TIME_NONE && date_is_read(*readings);
    c->saw_month_first |= readings->day_first_s == TIME_NONE && date_is_read(*readings);
    date_order order = c->config->date_order;
    doc->time_s = date_choose(*readings, order);
    if (doc->time_s != TIME_NONE || (date_is_read(*readings) && order == DATE_ORDER_UNKNOWN && c->name))
        return OK;
    bool in_other_order = date_is_read(*readings);
    *readings = (date_readings){TIME_NONE, TIME_NONE};
    c->counts.unreadable_dates++;
    if (r->may_lose_time)
        return OK;
    return fail(err, ERR_INVALID, "\"%.*s\" is not a date %s", SPAN_ARGS(span_before(time, QUOTED_BYTES_MAX)),
                in_other_order ? "in the order that --date-order gives"
                               : "that can be read; write it as 2021-03-04");
}

static status make_document(collector *c, const fields *r, document *doc, date_readings *readings, error *err)
{
    const span *v = r->values;
    *doc = (document){.id = span_trim(v[FIELD_ID]),
                      .source = span_trim(v[FIELD_SOURCE]),
                      .url = span_trim(v[FIELD_URL]),
                      .title = r->is_plain ? v[FIELD_TITLE] : prose_of(v[FIELD_TITLE], &c->title),
                      .text = r->is_plain ? v[FIELD_TEXT] : prose_of(v[FIELD_TEXT], &c->text),
                      .time_s = TIME_NONE};
    status st = document_check(doc, err);
    for (field f = 0; st == ERR_INVALID && f < FIELD_COUNT; f++)
        if (!utf8_is_valid(v[f]))
            return fail_encoding(err, field_name(f));
    return st == OK ? set_time(c, r, doc, readings, err) : st;
}

/* For an undated document. Only the first of a file whose date was passed over is told of. */
static void tell_of_lost_date(collector *c, const fields *r)
{
    error why;
    if (c->counts.unreadable_dates && r->may_lose_time)
        error_set(&why, ERR_INVALID,
                  "\"%.*s\" is not a date that can be read, so items like this are undated; if another "
                  "element has their date, say --field time=NAME",
                  SPAN_ARGS(span_before(r->values[FIELD_TIME], QUOTED_BYTES_MAX)));
    else if (r->stray_time.size && !(r->offered & 1u << FIELD_TIME))
        error_set(&why, ERR_INVALID,
                  "no field has a usual name for the date, so documents like this are undated; if it is "
                  "\"%.*s\", say --field time=NAME",
                  SPAN_ARGS(span_before(r->stray_time, QUOTED_BYTES_MAX)));
    else
        return;
    why = with_place(c, r->line, &why);
    c->lose_date(c->handler.context, &why);
    c->lose_date = NULL;
}

static status set_aside(collector *c, const fields *r, const document *doc, date_readings readings,
                        error *err)
{
    buffer_truncate(&c->scratch, 0);
    sink out = sink_to_buffer(&c->scratch);
    put_u64(&out, r->line);
    put_i64(&out, readings.day_first_s);
    put_i64(&out, readings.month_first_s);
    put_span(&out, span_before(r->day.size ? r->day : r->values[FIELD_TIME], QUOTED_BYTES_MAX));
    document_put(&out, doc);
    uint64_t size = c->scratch.size;
    c->waiting.folder = c->config->spill_folder;
    TRY(spool_append(&c->waiting, (span){(const char *)&size, sizeof size}, err));
    return spool_append(&c->waiting, buffer_span(&c->scratch), err);
}

status collector_add(collector *c, const fields *r, error *err)
{
    document doc;
    date_readings readings = {TIME_NONE, TIME_NONE};
    error why = {0};
    if (make_document(c, r, &doc, &readings, &why) != OK) {
        collector_refuse(c, r->line, &why);
        return OK;
    }
    if (c->lose_date && doc.time_s == TIME_NONE && !date_is_read(readings))
        tell_of_lost_date(c, r);
    if (spool_size(&c->waiting) || (doc.time_s == TIME_NONE && date_is_read(readings)))
        return c->failure = set_aside(c, r, &doc, readings, err);
    return give(c, &doc, err);
}

static status release(collector *c, source in, error *err)
{
    uint64_t line = get_u64(&in);
    date_readings readings = {.day_first_s = get_i64(&in)};
    readings.month_first_s = get_i64(&in);
    span written = get_span(&in);
    document doc = document_get(&in);
    if (doc.time_s == TIME_NONE && date_is_read(readings)) {
        if (c->saw_day_first == c->saw_month_first) {
            error why;
            error_set(&why, ERR_INVALID,
                      "the date \"%.*s\" is ambiguous, and %s; say --date-order dmy or --date-order mdy",
                      SPAN_ARGS(written),
                      c->saw_day_first ? "the file has days and months in both orders"
                                       : "no other shows whether the day or the month is first");
            collector_refuse(c, line, &why);
            return OK;
        }
        doc.time_s = date_choose(readings, c->saw_day_first ? DATE_DAY_FIRST : DATE_MONTH_FIRST);
    }
    return give(c, &doc, err);
}

static status release_all(collector *c, error *err)
{
    for (uint64_t at = 0, size; at < spool_size(&c->waiting); at += sizeof size + size) {
        TRY(spool_read(&c->waiting, at, sizeof size, &c->scratch, err));
        memcpy(&size, c->scratch.data, sizeof size);
        TRY(spool_read(&c->waiting, at + sizeof size, size, &c->scratch, err));
        TRY(release(c, source_of(buffer_span(&c->scratch)), err));
    }
    return OK;
}

status collector_settle(collector *c, error *err)
{
    if (c->failure == OK)
        c->failure = release_all(c, err);
    spool_clear(&c->waiting);
    return c->failure;
}

void collector_close(collector *c)
{
    spool_clear(&c->waiting);
    buffer_free(&c->title);
    buffer_free(&c->text);
    buffer_free(&c->scratch);
}
