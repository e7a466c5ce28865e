#include "cli/output/page.h"

#include "base/memory.h"
#include "base/record.h"
#include "base/scan.h"
#include "base/utf8.h"
#include "cli/output/terminal.h"

#include <stdarg.h>
#include <sys/ioctl.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>
#include <unistd.h>

enum { COLUMNS_MIN = 60, COLUMNS_MAX = 110, COLUMNS_UNKNOWN = 100, EXAMPLE_LINES = 2, PERIOD_COLUMNS = 12 };

int page_columns(void)
{
    struct winsize window;
    bool known = ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col;
    return known ? CLAMP(window.ws_col, COLUMNS_MIN, COLUMNS_MAX) : COLUMNS_UNKNOWN;
}

/* The width of the character at *at, which moves past it. */
static int next_columns(span text, size_t *at)
{
    UChar32 c;
    U8_NEXT((const uint8_t *)text.data, *at, text.size, c);
    if (c < 0x300)
        return 1;
    int width = u_getIntPropertyValue(c, UCHAR_EAST_ASIAN_WIDTH);
    return u_charType(c) == U_NON_SPACING_MARK ? 0 : width == U_EA_WIDE || width == U_EA_FULLWIDTH ? 2 : 1;
}

int page_width(span text)
{
    int columns = 0;
    for (size_t at = 0; at < text.size;)
        columns += next_columns(text, &at);
    return columns;
}

static span slice(span text, size_t from, size_t to)
{
    return (span){text.data + from, to - from};
}

/* The end of what fits in the columns, starting at `from`. */
static size_t fitting_end(span text, size_t from, int columns)
{
    for (size_t next = from; from < text.size && (columns -= next_columns(text, &next)) >= 0;)
        from = next;
    return from;
}

int page_text(style look, span text)
{
    static const char *const colours[] = {"36", "33", "35", "32", "34", "31"};
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
    bool styled = look != STYLE_PLAIN && text.size && !(no_colour && *no_colour) &&
                  !(terminal && !strcmp(terminal, "dumb")) && isatty(STDOUT_FILENO);
    if (styled)
        printf("\033[%sm", look == STYLE_BOLD  ? "1"
                           : look == STYLE_DIM ? "2"
                                               : colours[(look - STYLE_SERIES) % COUNT_OF(colours)]);
    print_text(stdout, text);
    if (styled)
        fputs("\033[0m", stdout);
    return page_width(text);
}

int page_printf(style look, const char *format, ...)
{
    char text[2048];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    return page_text(look, span_of(text));
}

void page_cell(style look, span text, int columns)
{
    bool cut = page_width(text) > columns;
    int used = page_text(look, slice(text, 0, fitting_end(text, 0, columns - cut)));
    printf("%s%*s", cut ? "…" : "", columns - used - cut, "");
}

void page_repeat(style look, const char *mark, int count)
{
    char text[COLUMNS_MAX * U8_MAX_LENGTH + 1] = "", *end = text;
    for (int i = 0; i < MIN(count, COLUMNS_MAX); i++)
        end = stpcpy(end, mark);
    page_text(look, span_of(text));
}

void page_words(json_object *record, int used_columns)
{
    int room = page_columns() - used_columns;
    for (size_t i = 0; i < record_count(record, "words"); i++) {
        span word = record_value_text(record_item(record, "words", i));
        if ((room -= page_width(word) + 1) < 0 && i > 0)
            break;
        page_printf(STYLE_PLAIN, "%s%.*s", i ? " " : "", SPAN_ARGS(word));
    }
    putchar('\n');
}

void page_list(style look, json_object *record, const char *name)
{
    for (size_t i = 0; i < record_count(record, name); i++) {
        fputs(i ? ", " : "", stdout);
        page_text(look, record_value_text(record_item(record, name, i)));
    }
}

void page_concordance_line(json_object *use, int left_columns, int columns)
{
    span text = record_text(use, "text");
    size_t start = utf8_offset(text, (size_t)record_integer(use, "start")), from = 0;
    size_t end = utf8_offset(text, (size_t)record_integer(use, "end"));
    int width = page_width(slice(text, 0, start));
    while (width > left_columns)
        width -= next_columns(text, &from);
    printf("%*s", left_columns - width, "");
    page_text(STYLE_PLAIN, slice(text, from, start));
    columns -= left_columns + page_text(STYLE_BOLD, slice(text, start, end));
    page_text(STYLE_PLAIN, slice(text, end, fitting_end(text, end, columns)));
    putchar('\n');
}

/* The end of the line that starts at `from`: after a space, where there is one in its second half. */
static size_t line_end(span text, size_t from, int columns)
{
    size_t end = fitting_end(text, from, columns), half = (end - from) / 2;
    const char *space = end < text.size ? memrchr(text.data + end - half, ' ', half) : NULL;
    return space ? (size_t)(space - text.data) + 1 : end;
}

static void print_sentence(span text, size_t mark_from, size_t mark_to, int indent)
{
    int columns = page_columns() - indent - 2;
    size_t from = 0;
    while (line_end(text, line_end(text, from, columns), columns) < MIN(mark_to + columns / 4, text.size) &&
           line_end(text, from, columns / 4) <= mark_from)
        from = line_end(text, from, columns / 4);
    for (int line = 0; line < EXAMPLE_LINES && from < text.size; line++) {
        size_t to = line_end(text, from, columns), next = to;
        to -= text.data[to - 1] == ' ';
        printf("%*s%s", indent, "", line ? " " : from ? "…" : "“");
        page_text(STYLE_PLAIN, slice(text, from, CLAMP(mark_from, from, to)));
        page_text(STYLE_BOLD, slice(text, CLAMP(mark_from, from, to), CLAMP(mark_to, from, to)));
        page_text(STYLE_PLAIN, slice(text, CLAMP(mark_to, from, to), to));
        puts(next == text.size ? "”" : line + 1 == EXAMPLE_LINES ? "…" : "");
        from = next;
    }
}

span page_date(json_object *record, const char *name)
{
    span time = record_text(record, name);
    return slice(time, 0, MIN(time.size, strlen("2012-05-10")));
}

void page_example(json_object *example, int indent)
{
    span text = record_text(example, "text"), url = record_text(example, "url");
    print_sentence(text, utf8_offset(text, (size_t)record_integer(example, "start")),
                   utf8_offset(text, (size_t)record_integer(example, "end")), indent);

    span title = record_text(example, "title"), date = page_date(example, "time");
    bool titled = !date.size && !url.size && page_width(title) < COLUMNS_MIN; /* Something must say where. */
    size_t outlets = MAX(record_count(example, "also"), (size_t)record_integer(example, "also_count"));
    char others[48] = "";
    if (outlets)
        snprintf(others, sizeof others, "and %zu more outlet%s", outlets, outlets > 1 ? "s" : "");
    span parts[] = {date, record_text(example, "source"), span_of(others), titled ? title : url};
    int shown = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i].size) {
            printf("%*s", shown++ ? 2 : indent + 1, "");
            page_text(STYLE_DIM, parts[i]);
        }
    if (shown)
        putchar('\n');
}

void page_sense(style look, json_object *sense)
{
    span name = record_text(sense, "name");
    page_text(look, name.size ? name : record_text(sense, "label"));
    page_printf(STYLE_DIM, "  %s", record_text(sense, "id").data);
    if (record_text(sense, "born").size)
        page_printf(STYLE_DIM, "  took off on %.*s", SPAN_ARGS(page_date(sense, "onset")));
    if (span_is(record_text(sense, "state"), "dormant"))
        page_text(STYLE_DIM, span_of("  dormant"));
}

void page_note(json_object *record)
{
    if (page_text(STYLE_PLAIN, record_text(record, "note")))
        putchar('\n');
}

void page_count(const char *before, int64_t count, const char *one, const char *many)
{
    int64_t unit = 1;
    while (count / unit >= 1000)
        unit *= 1000;
    page_printf(STYLE_DIM, "%s%d", before, (int)(count / unit));
    while (unit /= 1000)
        page_printf(STYLE_DIM, ",%03d", (int)(count / unit % 1000));
    page_printf(STYLE_DIM, " %s", count == 1 ? one : many);
}

void page_counts(json_object *record)
{
    if (!record_integer(record, "uses"))
        return;
    page_count("  ", record_integer(record, "uses"), "use", "uses");
    page_count(" in ", record_integer(record, "stories"), "story", "stories");
    if (record_integer(record, "sources") > 1)
        page_count(" from ", record_integer(record, "sources"), "source", "sources");
}

int page_period_columns(json_object *answer)
{
    return span_is(record_text(answer, "period"), "all") ? 0 : PERIOD_COLUMNS;
}

void page_period(json_object *answer, json_object *row)
{
    span period = record_text(answer, "period"), date = page_date(row, "time");
    if (!page_period_columns(answer))
        return;
    if (!date.size)
        printf("%-*s", PERIOD_COLUMNS, "undated");
    else if (span_is(period, "quarter"))
        printf("%.4s Q%-*ld", date.data, PERIOD_COLUMNS - 6, (strtol(date.data + 5, NULL, 10) + 2) / 3);
    else
        printf("%-*.*s", PERIOD_COLUMNS,
               span_is(period, "year")    ? 4
               : span_is(period, "month") ? 7
                                          : 10,
               date.data);
}
