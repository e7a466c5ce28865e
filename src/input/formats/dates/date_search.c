#include "input/formats/dates/date_search.h"

#include "base/memory.h"
#include "base/scan.h"
#include "input/formats/dates/date.h"

enum { LINE_BYTES_MAX = 200, DATE_BYTES_MAX = 64, PLAIN_FOLDERS_MAX = 2 };

/* Most lines are passed over by this test, at little cost. */
static bool has_year(span text)
{
    for (size_t i = 0, digits = 0; i < text.size; i++)
        if ((digits = ascii_is_digit(text.data[i]) ? digits + 1 : 0) == 4)
            return true;
    return false;
}

static bool is_whole_date(span text)
{
    date_readings readings = has_year(text) ? date_read(text, NULL) : DATE_UNREAD;
    int64_t time_s = MAX(readings.day_first_s, readings.month_first_s);
    static const int64_t year_1500_s = INT64_C(-14831769600), year_2200_s = INT64_C(7258118400);
    return readings.is_whole && !readings.has_short_year && time_s >= year_1500_s && time_s < year_2200_s;
}

/* Between a word or number and whatever is not one. */
static bool is_boundary(span text, size_t at)
{
    char before = (char)(at ? text.data[at - 1] : ' '), after = span_at(text, at);
    if (before & 0x80 && after & 0x80)
        return false;
    return !ascii_is_alphanumeric(before) || !ascii_is_alphanumeric(after);
}

static span date_at(span line, bool longest)
{
    span found = {0};
    for (size_t size = 1; size <= MIN(line.size, DATE_BYTES_MAX) && (longest || !found.size); size++) {
        char last = line.data[size - 1];
        bool ends_word = (ascii_is_alphanumeric(last) || last & 0x80) && is_boundary(line, size);
        if (ends_word && is_whole_date(span_before(line, size)))
            found = span_before(line, size);
    }
    return found;
}

span date_beginning(span line)
{
    return line.size <= LINE_BYTES_MAX && has_year(line) ? date_at(line, true) : (span){0};
}

static span search(span line, bool longest)
{
    for (size_t at = 0; line.size <= LINE_BYTES_MAX && has_year(span_after(line, at)); at++) {
        char first = line.data[at];
        bool begins_word = (ascii_is_alphanumeric(first) || first & 0x80) && is_boundary(line, at);
        span found = begins_word ? date_at(span_after(line, at), longest) : (span){0};
        if (found.size)
            return found;
    }
    return (span){0};
}

span date_in_line(span line)
{
    return search(line, true);
}

/* With spaces for separators, and before and after digits that touch a word: "news20210304T0930". */
static span spaced(span name, buffer *scratch)
{
    buffer_truncate(scratch, 0);
    for (size_t i = 0; i < name.size; i++) {
        char c = name.data[i];
        if (i && ascii_is_digit(c) != ascii_is_digit(name.data[i - 1]) && ascii_is_alphanumeric(c) &&
            ascii_is_alphanumeric(name.data[i - 1]))
            buffer_append(scratch, " ", 1);
        *buffer_extend(scratch, 1) = (char)(c == '_' || c == '/' ? ' ' : c);
    }
    return buffer_span(scratch);
}

/* A hash, or a long number, holds a date by chance. */
static bool is_opaque(span name)
{
    for (size_t i = 0, run = 0, letters = 0; i < name.size; i++) {
        char c = ascii_lower(name.data[i]);
        bool is_letter = c >= 'a' && c <= 'f';
        run = is_letter || ascii_is_digit(c) ? run + 1 : 0;
        letters = run ? letters + is_letter : 0;
        if (run >= 16 && letters)
            return true;
    }
    return false;
}

static span last_part(span *path)
{
    size_t at = path->size;
    while (at && path->data[at - 1] != '/')
        at--;
    span part = span_after(*path, at);
    *path = span_before(*path, at ? at - 1 : 0);
    return part;
}

/* As in 2021-03 and 2021/March. */
static bool is_month(span text)
{
    bool has_century = span_starts(text, "18") || span_starts(text, "19") || span_starts(text, "20");
    date_readings readings = has_century && span_at(text, 4) && !ascii_is_digit(text.data[4])
                                 ? date_read(text, NULL)
                                 : DATE_UNREAD;
    return date_is_read(readings) && !readings.is_whole;
}

/* Folders such as 2021-03-04 and 2021/03/04, with few others below them. */
static span date_in_folders(span folders, bool needs_day, buffer *scratch)
{
    for (int below = 0; folders.size && below <= PLAIN_FOLDERS_MAX; below++, last_part(&folders)) {
        span above = folders;
        for (int parts = 1; parts <= 3 && above.size; parts++) {
            span first = last_part(&above);
            if (!first.size || (parts > 1 && !has_year(span_before(first, 4))))
                continue;
            span text = spaced(span_after(folders, (size_t)(first.data - folders.data)), scratch);
            if (date_at(text, false).size == text.size || (!needs_day && is_month(text)))
                return text;
        }
    }
    return (span){0};
}

span date_in_url(span address, buffer *scratch)
{
    span path = span_after(address, span_find(address, "//") + 2);
    path = span_before(path, MIN(span_find_byte(path, '?'), span_find_byte(path, '#')));
    path = span_after(span_before(path, path.size - span_ends(path, "/")), span_find_byte(path, '/'));
    span found = date_in_folders(path, true, scratch);
    if (found.size)
        return found;
    /* The last part is a headline, which may speak of some other day, or a story's number. */
    found = search(spaced(last_part(&path), scratch), false);
    return found.size == strlen("2021-03-04") && found.data[4] == '-' ? found : (span){0};
}

span date_in_path(span path, buffer *scratch)
{
    span folders = path, name = last_part(&folders);
    name = span_before(name, span_find_byte(name, '(')); /* Browsers add the day of saving in brackets. */
    span found = is_opaque(name) ? (span){0} : search(spaced(name, scratch), false);
    if (!found.size && span_find_byte(name, '.') == 2 && name.size > 2) /* As in 2021/03/04.txt. */
        found = date_in_folders(span_before(path, (size_t)(name.data - path.data) + 2), true, scratch);
    return found.size ? found : date_in_folders(folders, false, scratch);
}
