#include "feeds/feed_list.h"

#include "base/memory.h"
#include "base/utf8.h"
#include "formats/charset.h"
#include "formats/feed.h"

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

/* A line may end with a comment, and a spreadsheet may have put it in quotes. */
static status add_line(feed_list *list, span line, error *err)
{
    line = span_trim(line);
    line = span_trim(span_before(line, MIN(span_find(line, " #"), span_find(line, "\t#"))));
    if (line.size >= 2 && line.data[0] == '"' && line.data[line.size - 1] == '"')
        line = (span){line.data + 1, line.size - 2};
    if (line.size == 0 || line.data[0] == '#')
        return OK;
    if (!utf8_is_valid(line) || span_find_byte(line, '\0') < line.size)
        return fail(err, ERR_INVALID, "this is not text in UTF-8");
    if (span_find_byte(line, ' ') < line.size || span_find_byte(line, '\t') < line.size)
        return fail(err, ERR_INVALID, "expected one address a line; a remark starts with #");
    return add(list, line, err);
}

static status add_lines(span bytes, const char *name, feed_list *list, error *err)
{
    memory_stream raw = stream_of(bytes);
    text_stream text;
    status st = text_stream_open(&text, &raw.stream, (span){0}, err);
    span rest = st == OK ? stream_need(&text.stream, SIZE_MAX) : (span){0};
    for (size_t line = 1; st == OK && rest.size; line++)
        if ((st = add_line(list, span_split(&rest, '\n'), err)) != OK)
            error_place(err, "%s:%zu", name, line);
    if (st == OK)
        st = stream_status(&text.stream, err);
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
