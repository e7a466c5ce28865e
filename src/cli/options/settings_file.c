#include "cli/options/settings_file.h"

#include "base/memory.h"
#include "base/utf8.h"
#include "input/formats/streams/charset.h"
#include "input/formats/streams/file_stream.h"

#include <ctype.h>
#include <fcntl.h>
#include <unistd.h>

enum { LINE_BYTES_MAX = 16 << 10 };

/* What stands between quotes, or else before a comment. */
static status cut_value(span text, span *value, error *err)
{
    char quote = span_at(text, 0);
    if (quote != '"' && quote != '\'') {
        size_t comment = MIN(span_find(text, " #"), span_find(text, "\t#"));
        *value = span_trim(span_before(text, quote == '#' ? 0 : comment));
        return OK;
    }
    span rest = span_after(text, 1);
    bool closed = span_count(rest, quote) > 0;
    *value = span_split(&rest, quote);
    rest = span_trim(rest);
    if (!closed || (rest.size && rest.data[0] != '#'))
        return fail(err, ERR_USAGE, "the quotes do not enclose the whole value");
    return OK;
}

static status read_line(span line, setting_fn *take, void *context, error *err)
{
    if (line.size > LINE_BYTES_MAX)
        return fail(err, ERR_USAGE, "the line is past the limit of %d bytes", LINE_BYTES_MAX);
    line = span_trim(line);
    if (!line.size || line.data[0] == '#')
        return OK;
    if (!utf8_is_valid(line) || span_count(line, '\0'))
        return fail(err, ERR_USAGE, "this is not text in UTF-8");
    if (!span_count(line, '='))
        return fail(err, ERR_USAGE, "expected NAME = VALUE");
    span typed_name = span_trim(span_split(&line, '=')), typed_value;
    TRY(cut_value(span_trim(line), &typed_value, err));

    const char *home = span_starts(typed_value, "~/") ? getenv("HOME") : NULL;
    char *value = memory_printf("%s%.*s", home ? home : "", SPAN_ARGS(span_after(typed_value, home ? 1 : 0)));
    char *name = memory_printf("%.*s", SPAN_ARGS(typed_name));
    for (char *c = name; *c; c++)
        *c = (char)(*c == '_' ? '-' : tolower((unsigned char)*c));
    status st = take(context, name, value, err);
    free(name);
    free(value);
    return st;
}

static status read_lines(stream *in, const char *path, setting_fn *take, void *context, error *err)
{
    span line;
    for (stream_state state; (state = stream_line(in, LINE_BYTES_MAX, &line)) != STREAM_ENDED;) {
        if (state == STREAM_PAUSED)
            continue;
        status st = read_line(line, take, context, err);
        if (st != OK) {
            error_place(err, "%s:%llu", path, (unsigned long long)stream_line_number(in));
            return st;
        }
        stream_skip_line(in);
    }
    status st = stream_status(in, err);
    if (st != OK)
        error_place(err, "%s", path);
    return st;
}

status settings_file_read(const char *path, setting_fn *take, void *context, error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return fail_errno(err, "%s", path);
    file_stream bytes = file_stream_of(fd, (file_watcher){0});
    text_stream text;
    status st = text_stream_open(&text, &bytes.stream, (span){0}, err);
    if (st == OK)
        st = read_lines(&text.stream, path, take, context, err);
    text_stream_close(&text);
    stream_close(&bytes.stream);
    close(fd);
    return st;
}
