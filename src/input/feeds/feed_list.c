#include "input/feeds/feed_list.h"

#include "base/memory.h"
#include "input/formats/readers/csv_parser.h"
#include "input/formats/readers/feed.h"
#include "input/formats/streams/charset.h"

#include <stdio.h>

/* Feed readers write feed://host and feed:https://host, and people leave the scheme out. */
static char *completed(span typed)
{
    if (span_starts(typed, "feed://"))
        return memory_printf("http%.*s", SPAN_ARGS(span_after(typed, strlen("feed"))));
    typed = span_after(typed, span_starts(typed, "feed:") ? strlen("feed:") : 0);
    span host = span_before(typed, span_find_byte(typed, '/'));
    bool bare = span_find(typed, "://") == typed.size && span_find_byte(host, '.') < host.size;
    return memory_printf("%s%.*s", bare ? "https://" : "", SPAN_ARGS(typed));
}

static status add(feed_list *list, span typed, error *err)
{
    url feed;
    char *text = completed(typed);
    status st = url_parse(span_of(text), &feed, err);
    free(text);
    TRY(st);
    bool known = false;
    for (size_t i = 0; i < list->count; i++)
        known |= strcmp(list->urls[i].shown, feed.shown) == 0;
    if (known || list->count == FEEDS_MAX) {
        url_free(&feed);
        return known ? OK : fail(err, ERR_TOO_LARGE, "there are more than %d feeds", FEEDS_MAX);
    }
    RESERVE(list->urls, list->capacity, list->count + 1);
    list->urls[list->count++] = feed;
    return OK;
}

static status add_subscription(void *context, const char *address, const char *title, error *err)
{
    status st = add(context, span_trim(span_of(address)), err);
    if (st != OK)
        error_place(err, "the feed \"%s\"", title);
    return st;
}

typedef struct {
    feed_list *list;
    size_t column; /* Of the addresses, or SIZE_MAX without a header. */
    uint64_t line;
    uint64_t title_line; /* The first that was passed over, or 0. */
} list_reader;

static size_t address_column_named(const csv_row *row)
{
    static const char *const names[] = {"feed url", "feed_url", "feedurl", "rss url", "rss_url", "rss feed",
                                        "xmlurl",   "rss",      "url",     "link",    "address", "feed"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        for (size_t column = 0; column < row->count; column++)
            if (span_is(csv_cell(row, column), names[i]))
                return column;
    return SIZE_MAX;
}

static span without_remark(span text)
{
    return span_trim(span_before(text, MIN(span_find(text, " #"), span_find(text, "\t#"))));
}

/* Without a header, a comma may be the address's own: it is so unless a name seems to follow. */
static span address_in(const csv_row *row)
{
    span line = without_remark(row->written);
    for (size_t column = 1;
         column < row->count && span_find(csv_cell(row, 0), "://") == csv_cell(row, 0).size; column++)
        if (url_is_web(csv_cell(row, column)))
            return csv_cell(row, column);
    char next = span_at(csv_cell(row, 1), 0);
    bool has_name = span_count(line, ' ') || span_count(line, '\t') || span_starts(line, "\"") ||
                    (!span_count(line, '?') && (row->count == 1 || ascii_is_upper(next) || next & 0x80));
    return has_name ? csv_cell(row, 0) : line;
}

/* A mistyped address must not pass for the list's title. */
static bool may_hold_address(span line)
{
    for (size_t i = 0; i < line.size; i++)
        if (line.data[i] == '.' && ascii_is_letter(span_at(line, i + 1)))
            return true;
    return span_count(line, '/') && (span_count(line, ':') || span_count(line, '.'));
}

static status add_row(void *context, const csv_row *row, error *err)
{
    list_reader *r = context;
    bool at_top = !r->list->count && r->column == SIZE_MAX;
    bool has_address = span_find(row->written, "://") < row->written.size;
    if (!has_address && address_column_named(row) != SIZE_MAX) {
        r->column = address_column_named(row);
        return OK;
    }
    span address = without_remark(r->column == SIZE_MAX ? address_in(row) : csv_cell(row, r->column));
    bool has_blanks = span_count(address, ' ') || span_count(address, '\t');
    if (at_top && !may_hold_address(row->written)) {
        r->title_line = r->title_line ? r->title_line : r->line;
        return OK;
    }
    if (has_blanks)
        return fail(err, ERR_INVALID, "expected one address a line; a remark starts with #");
    return add(r->list, address, err);
}

static status add_lines(span bytes, const char *name, feed_list *list, error *err)
{
    memory_stream raw = stream_of(bytes);
    text_stream text;
    list_reader reader = {list, .column = SIZE_MAX, .line = 1};
    status st = text_stream_open(&text, &raw.stream, (span){0}, err);
    if (st == OK)
        st = csv_read_list(&text.stream, add_row, &reader, &reader.line, err);
    if (st == OK && list->count == 0 && (reader.line = reader.title_line))
        st = fail(err, ERR_INVALID, "this is not a web address, and none follows");
    if (st != OK)
        error_place(err, "%s:%llu", name, (unsigned long long)reader.line);
    text_stream_close(&text);
    stream_close(&raw.stream);
    return st;
}

status feed_list_parse(span bytes, const char *name, feed_list *list, error *err)
{
    status st = opml_read(bytes, add_subscription, list, err);
    if (st == ERR_NOT_FOUND)
        st = add_lines(bytes, name, list, err);
    else if (st != OK)
        error_place(err, "%s", name);
    if (st == OK && list->count == 0)
        return fail(err, ERR_INVALID, "%s lists no feed", name);
    return st;
}

status feed_list_read(const char *path, feed_list *list, error *err)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return fail_errno(err, "%s", path);
    char *bytes = NEW(char, FEED_LIST_BYTES_MAX + 1);
    size_t size = fread(bytes, 1, FEED_LIST_BYTES_MAX + 1, file);
    status st;
    if (ferror(file))
        st = fail_errno(err, "%s", path);
    else if (size > FEED_LIST_BYTES_MAX)
        st = fail(err, ERR_TOO_LARGE, "%s is longer than the limit of %d bytes", path, FEED_LIST_BYTES_MAX);
    else
        st = feed_list_parse((span){bytes, size}, path, list, err);
    free(bytes);
    fclose(file);
    return st;
}

void feed_list_free(feed_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        url_free(&list->urls[i]);
    free(list->urls);
    *list = (feed_list){0};
}

bool feed_list_has_host(const feed_list *list, const char *host)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->urls[i].host, host) == 0)
            return true;
    return false;
}
