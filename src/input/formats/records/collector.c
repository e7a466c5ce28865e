#include "input/formats/records/collector.h"

#include "base/utf8.h"
#include "input/formats/account.h"
#include "input/formats/dates/date_search.h"
#include "input/formats/markup/prose.h"
#include "input/formats/streams/charset.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

enum { QUOTED_BYTES_MAX = 60, UNREAD_BYTES_MIN = 80, SHARED_START_BYTES = 40 };

#define QUOTED(text) SPAN_ARGS(span_before(text, QUOTED_BYTES_MAX))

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

static bool wants_notice(const collector *c, notice_kind kind)
{
    return c->account && c->notice && !(c->account->noticed & 1u << kind);
}

void collector_notice(collector *c, notice_kind kind, uint64_t line, const char *format, ...)
{
    if (!wants_notice(c, kind))
        return;
    c->account->noticed |= 1u << kind;
    error what = {0};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what.message, sizeof what.message, format, arguments);
    va_end(arguments);
    what = with_place(c, line, &what);
    c->notice(c->handler.context, &what);
}

static status give(collector *c, const document *doc, uint64_t line, error *err)
{
    if (doc->time_s > c->latest_s)
        collector_notice(c, NOTICE_FUTURE_DATE, line,
                         "the date %s is in the future, so documents like this are learned as undated",
                         time_format_date(doc->time_s).text);
    if (c->account)
        account_count(c->account, doc->time_s, c->latest_s);
    c->counts.items++;
    return c->failure = c->handler.take(c->handler.context, doc, err);
}

/* A record on its way to being a document. */
typedef struct {
    fields r;
    document doc;
    date_readings readings;
    char joined_time[8 * QUOTED_BYTES_MAX];
} draft;

static bool is_no_time(span time)
{
    return !time.size || is_placeholder(time) || (time.size <= 3 && span_among(time, "0 0.0 -1") >= 0) ||
           span_starts(time, "0000-00-00") || span_starts(time, "0001-01-01");
}

/* pandas writes a column of whole numbers with gaps as 3.0. */
static span time_part_of(const fields *r, time_part part)
{
    span value = span_before(r->time_parts[part].value, QUOTED_BYTES_MAX);
    return span_before(value, value.size - (span_ends(value, ".0") ? 2 : 0));
}

/* From columns for the year, the month and the day. Some files call the last of these "date". */
static span join_time_parts(draft *d)
{
    const fields *r = &d->r;
    span day = time_part_of(r, TIME_DAY), hour = time_part_of(r, TIME_HOUR),
         minute = time_part_of(r, TIME_MINUTE);
    if (!day.size)
        day = is_no_time(r->values[FIELD_TIME]) ? span_of("1")
                                                : span_before(r->values[FIELD_TIME], QUOTED_BYTES_MAX);
    snprintf(d->joined_time, sizeof d->joined_time, "%.*s %.*s %.*s %.*s%s%.*s",
             SPAN_ARGS(time_part_of(r, TIME_YEAR)), SPAN_ARGS(time_part_of(r, TIME_MONTH)), SPAN_ARGS(day),
             SPAN_ARGS(hour), hour.size && minute.size ? ":" : "",
             SPAN_ARGS(span_before(minute, hour.size ? minute.size : 0)));
    return span_trim(span_of(d->joined_time));
}

/* Finds where the record has its time, if not under one name. */
static void choose_time(collector *c, draft *d)
{
    fields *r = &d->r;
    span *time = &r->values[FIELD_TIME], *name = &r->names[FIELD_TIME];
    bool has_time = !is_no_time(*time = span_trim(*time));
    bool has_parts = r->time_parts[TIME_YEAR].value.size && r->time_parts[TIME_MONTH].value.size;
    bool is_given = has_time && c->config->field_names[FIELD_TIME];
    if (has_parts && !is_given && (!has_time || time->size <= 2 || name_is_of_copying(*name))) {
        time->size = time->size <= 2 ? time->size : 0;
        *time = join_time_parts(d);
        *name = span_of("year, month and day");
    } else if (!has_time && c->path_date.size && !(r->offered & 1u << FIELD_TIME) &&
               (!r->stray_time.size || name_is_of_copying(r->stray_time))) {
        *time = c->path_date;
        *name = span_of("the file's path");
        collector_notice(c, NOTICE_PATH_DATE, 0,
                         "it has no date of its own, so files like this take the one in their path");
    } else if (!has_time) {
        *time = r->time_parts[TIME_CLOCK].value; /* Which is refused, as no date. */
    }
}

static date_readings read_time(collector *c, const draft *d)
{
    date_context context = {c->latest_s, c->config->calendar, d->doc.text.size ? d->doc.text : d->doc.title};
    span time = d->r.values[FIELD_TIME], clock = d->r.time_parts[TIME_CLOCK].value;
    date_readings alone = date_read(time, &context);
    if (!clock.size || !date_is_read(alone))
        return alone;
    /* A spreadsheet's date may be a number, or carry a midnight of its own. */
    int64_t day_s = alone.day_first_s == alone.month_first_s ? alone.day_first_s : TIME_NONE;
    time_text day = time_format_date(day_s);
    buffer_truncate(&c->scratch, 0);
    buffer_printf(&c->scratch, "%.*s %.*s",
                  QUOTED(day_s != TIME_NONE && day_s % DAY_S == 0 ? span_of(day.text) : time), QUOTED(clock));
    date_readings joined = date_read(buffer_span(&c->scratch), &context);
    return date_is_read(joined) ? joined : alone;
}

static status fail_date(span time, date_readings readings, error *err)
{
    static const char *const causes[] = {
        [DOUBT_NONE] = "is not a date that can be read; write it as 2021-03-04",
        [DOUBT_UNIT] = "is too small a number for a date in seconds, and is no spreadsheet's day; write it "
                       "as 2021-03-04",
        [DOUBT_CALENDAR] = "seems to be a date in another calendar; name it with --calendar",
        [DOUBT_LANGUAGE] = "is a date whose month differs from language to language; write it as 2021-03-04",
    };
    return fail(err, ERR_INVALID, "\"%.*s\" %s", QUOTED(time),
                date_is_read(readings) ? "is not a date in the order that --date-order gives"
                                       : causes[readings.doubt]);
}

/* Leaves the document undated if the time has two readings. */
static status set_time(collector *c, draft *d, error *err)
{
    choose_time(c, d);
    span time = d->r.values[FIELD_TIME];
    if (!time.size)
        return OK;
    date_readings readings = read_time(c, d);
    c->saw_day_first |= readings.month_first_s == TIME_NONE && date_is_read(readings);
    c->saw_month_first |= readings.day_first_s == TIME_NONE && date_is_read(readings);
    if (readings.went_back && date_is_read(readings))
        collector_notice(c, NOTICE_CENTURY, d->r.line,
                         "\"%.*s\" would be in the future, so dates like this are read as in the 1900s",
                         QUOTED(time));
    date_order order = c->config->date_order;
    d->doc.time_s = date_choose(readings, order);
    if (d->doc.time_s != TIME_NONE || (date_is_read(readings) && order == DATE_ORDER_UNKNOWN && c->name)) {
        d->readings = readings;
        return OK;
    }
    c->counts.unreadable_dates++;
    if (!d->r.may_lose_time)
        return fail_date(time, readings, err);
    collector_notice(
        c, NOTICE_LOST_DATE, d->r.line,
        "\"%.*s\" is not a date that can be read, so documents like this are undated; if another "
        "field has their date, say --field time=NAME",
        QUOTED(time));
    return OK;
}

static void fill_gap(fields *r, field f, span value)
{
    if (!r->values[f].size && value.size) {
        r->values[f] = value;
        r->names[f] = r->names[FIELD_TEXT];
    }
}

/* A crawler keeps the whole page in a field, and the page may know what the record does not. */
static status open_page(collector *c, draft *d, error *err)
{
    fields *r = &d->r;
    TRY(html_find_article(r->values[FIELD_TEXT], r->values[FIELD_URL], &c->page, err));
    snprintf(d->joined_time, sizeof d->joined_time, "%s", time_format(c->page.time_s).text);
    r->values[FIELD_TITLE] = prose_of(r->values[FIELD_TITLE], &c->title);
    r->values[FIELD_TEXT] = buffer_span(&c->page.text);
    r->is_plain = true;
    if (c->page.time_s != TIME_NONE && r->matches[FIELD_TIME].rank &&
        name_has_word(r->names[FIELD_TIME], "timestamp ts created updated seendate"))
        r->values[FIELD_TIME].size = 0; /* That of the crawl. */
    fill_gap(r, FIELD_TITLE, buffer_span(&c->page.title));
    fill_gap(r, FIELD_TIME, span_of(d->joined_time));
    fill_gap(r, FIELD_SOURCE, buffer_span(&c->page.site));
    fill_gap(r, FIELD_URL, buffer_span(&c->page.url));
    return OK;
}

static status set_words(collector *c, draft *d, error *err)
{
    const span *v = d->r.values;
    if (!d->r.is_plain && html_is_page(v[FIELD_TEXT]))
        TRY(open_page(c, d, err));
    span text = d->r.is_plain ? v[FIELD_TEXT] : prose_of(v[FIELD_TEXT], &c->text);
    d->doc = (document){.id = span_trim(v[FIELD_ID]),
                        .source = span_trim(v[FIELD_SOURCE]),
                        .url = span_trim(v[FIELD_URL]),
                        .title = d->r.is_plain ? v[FIELD_TITLE] : prose_of(v[FIELD_TITLE], &c->title),
                        .text = without_cut_mark(text),
                        .time_s = TIME_NONE};
    if (d->doc.text.size < text.size)
        collector_notice(
            c, NOTICE_CUT_TEXT, d->r.line,
            "the provider has cut this text short, so only the start of texts like this is read");
    return OK;
}

static status check_draft(collector *c, draft *d, error *err)
{
    status st = document_check(&d->doc, err);
    for (field f = 0; st == ERR_INVALID && f < FIELD_COUNT; f++)
        if (!utf8_is_valid(d->r.values[f]))
            return fail_encoding(err, field_name(f));
    return st == OK ? set_time(c, d, err) : st;
}

static bool leaves_prose_unread(const draft *d)
{
    span stray = d->r.stray.value, start = span_before(stray, SHARED_START_BYTES),
         text = d->r.values[FIELD_TEXT];
    if (stray.size < UNREAD_BYTES_MIN || 2 * stray.size < d->doc.title.size + d->doc.text.size)
        return false;
    return stray.size > 2 * text.size || !memmem(text.data, text.size, start.data, start.size);
}

static void account_for(collector *c, const draft *d)
{
    const fields *r = &d->r;
    if (r->guessed_text)
        collector_notice(c, NOTICE_GUESSED_TEXT, r->line,
                         "the text is taken from \"%.*s\", which holds the most prose; if that is wrong, say "
                         "--field text=NAME",
                         QUOTED(r->names[FIELD_TEXT]));
    if (wants_notice(c, NOTICE_UNREAD_PROSE) && leaves_prose_unread(d))
        collector_notice(
            c, NOTICE_UNREAD_PROSE, r->line,
            "much of the prose is in \"%.*s\", which is not read; if that is the text, say --field text=NAME",
            QUOTED(r->stray.name));
    if (r->stray_time.size && !r->values[FIELD_TIME].size && !(r->offered & 1u << FIELD_TIME))
        collector_notice(
            c, NOTICE_LOST_DATE, r->line,
            "no field has a usual name for the date, so documents like this are undated; if it is "
            "\"%.*s\", say --field time=NAME",
            QUOTED(r->stray_time));
    account_note(&c->account->formats, span_of(c->format));
    for (field f = 0; f < FIELD_COUNT; f++)
        if (r->values[f].size)
            account_note(&c->account->fields[f], r->names[f]);
}

static status set_aside(collector *c, const draft *d, error *err)
{
    buffer_truncate(&c->scratch, 0);
    sink out = sink_to_buffer(&c->scratch);
    put_u64(&out, d->r.line);
    put_i64(&out, d->readings.day_first_s);
    put_i64(&out, d->readings.month_first_s);
    put_span(&out, span_before(d->r.values[FIELD_TIME], QUOTED_BYTES_MAX));
    document_put(&out, &d->doc);
    uint64_t size = c->scratch.size;
    c->waiting.folder = c->config->spill_folder;
    TRY(spool_append(&c->waiting, (span){(const char *)&size, sizeof size}, err));
    return spool_append(&c->waiting, buffer_span(&c->scratch), err);
}

/* A file such as export-2021-03-04.csv is named for the day on which it was made. */
static span date_of_path(collector *c)
{
    const char *slash = c->path ? strrchr(c->path, '/') : NULL;
    return name_is_of_copying(span_of(slash ? slash : c->path))
               ? (span){0}
               : date_in_path(span_of(c->path), &c->path_room);
}

status collector_add(collector *c, const fields *r, error *err)
{
    if (!c->latest_s)
        c->path_date = date_of_path(c);
    c->latest_s = time(NULL) + DAY_S;
    draft d = {*r, .readings = DATE_UNREAD};
    error why;
    status st = set_words(c, &d, &why);
    if (st == OK && c->account && !d.doc.title.size && !d.doc.text.size) {
        collector_notice(c, NOTICE_EMPTY, r->line,
                         "there is neither text nor title, so records like this are left out");
        c->account->empty++;
        return OK;
    }
    if (st != OK || check_draft(c, &d, &why) != OK) {
        collector_refuse(c, r->line, &why);
        return OK;
    }
    if (c->account)
        account_for(c, &d);
    if (spool_size(&c->waiting) || (d.doc.time_s == TIME_NONE && date_is_read(d.readings)))
        return c->failure = set_aside(c, &d, err);
    return give(c, &d.doc, r->line, err);
}

status collector_add_named(collector *c, fields *r, error *err)
{
    error why;
    if (fields_finish(r, c->config->field_names, &c->seen, &why) == OK)
        return collector_add(c, r, err);
    collector_refuse(c, r->line, &why);
    return OK;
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
    return give(c, &doc, line, err);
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
    buffer_free(&c->path_room);
    html_article_free(&c->page);
}
