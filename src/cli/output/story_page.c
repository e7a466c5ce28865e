#include "cli/output/story_page.h"

#include "base/memory.h"
#include "base/record.h"
#include "base/scan.h"
#include "base/utf8.h"
#include "cli/ask.h"
#include "cli/output/page.h"
#include "cli/output/terminal.h"

static void print_paragraphs(style look, span text)
{
    for (size_t end; text.size; text = span_after(text, end + 1)) {
        end = span_find_byte(text, '\n');
        page_text(look, span_before(text, end));
        if (end < text.size)
            putchar('\n');
    }
}

static void show_text(json_object *story)
{
    span rest = record_text(story, "text");
    int64_t shown = 0;
    for (size_t i = 0; i < record_count(story, "matches"); i++) {
        json_object *match = record_item(story, "matches", i);
        int64_t ends[] = {record_integer(match, "start"), record_integer(match, "end")};
        for (int marked = 0; marked < 2 && span_is(record_text(match, "in"), "text"); marked++) {
            size_t size = utf8_offset(rest, (size_t)MAX(ends[marked] - shown, 0));
            print_paragraphs(marked ? STYLE_BOLD : STYLE_PLAIN, span_before(rest, size));
            rest = span_after(rest, size);
            shown = MAX(shown, ends[marked]);
        }
    }
    print_paragraphs(STYLE_PLAIN, rest);
}

static void show_head(json_object *story)
{
    if (page_text(STYLE_BOLD, record_text(story, "title")))
        putchar('\n');
    span parts[] = {page_date(story, "time"), record_text(story, "source"), record_text(story, "url")};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (page_text(STYLE_DIM, parts[i]))
            fputs("  ", stdout);
    page_printf(STYLE_DIM, "story %s", record_text(story, "story").data);
    fputs("\n\n", stdout);
}

status story_page_show(const args *a, span id, span typed, error *err)
{
    json_object *params = json_object_new_object(), *story;
    record_set_text(params, "id", id);
    record_set_text(params, "query", typed);
    bool as_json = args_flag(a, "json");
    int64_t offset = 0;
    status st;
    do {
        record_set_integer(params, "offset", offset);
        st = ask_query(a, &(question){.query = "story"}, params, &story, err);
        if (st == OK && !as_json && !offset)
            show_head(story);
        if (st == OK)
            (as_json ? print_json : show_text)(story);
        offset = record_integer(story, "next");
        json_object_put(story);
    } while (offset);
    if (st == OK && !as_json)
        putchar('\n');
    json_object_put(params);
    return st;
}
