#include "serve/http/atom_feed.h"

#include "base/hash.h"
#include "base/record.h"
#include "base/scan.h"
#include "base/url.h"
#include "base/utf8.h"

#include <inttypes.h>
#include <unicode/utf8.h>

/* Characters that XML cannot hold become spaces. */
static void put_text(buffer *out, span text)
{
    for (int32_t at = 0, size = (int32_t)text.size; at < size;) {
        int32_t start = at;
        UChar32 c;
        U8_NEXT(text.data, at, size, c);
        if (c == '<' || c == '>' || c == '&' || c == '"')
            buffer_printf(out, "&#%d;", c);
        else if (c < ' ' || c == 0xfffe || c == 0xffff)
            buffer_append(out, " ", 1);
        else
            buffer_append(out, text.data + start, (size_t)(at - start));
    }
}

static void put_field(buffer *out, const char *before, span text, const char *after)
{
    buffer_printf(out, "%s", before);
    put_text(out, text);
    buffer_printf(out, "%s", after);
}

static void put_sentence(buffer *out, json_object *sentence)
{
    span link = record_text(sentence, "url");
    put_field(out, "<blockquote>", record_text(sentence, "text"), "<br/>");
    put_field(out, "", span_before(record_text(sentence, "time"), strlen("2012-05-10")), " ");
    put_text(out, record_text(sentence, "source"));
    if (url_is_web(link))
        put_field(out, " <a href=\"", link, "\">story</a>");
    buffer_printf(out, "</blockquote>\n");
}

static void put_side(buffer *out, json_object *alert, const char *side, const char *heading)
{
    for (size_t i = 0; i < record_count(alert, side); i++) {
        if (i == 0)
            buffer_printf(out, "<h4>%s</h4>\n", heading);
        put_sentence(out, record_item(alert, side, i));
    }
}

static void put_entry(buffer *out, json_object *alert)
{
    span summary = record_text(alert, "summary"), time = record_text(alert, "time");
    int64_t seq = record_integer(alert, "seq");
    /* The hash keeps apart the alerts that have one number in two data folders. */
    buffer_printf(out, "<entry>\n<id>urn:sensewire:alert:%" PRId64 ":%016" PRIx64 "</id>\n", seq,
                  hash_pair(hash_bytes(summary), hash_bytes(time)));
    buffer_printf(out, "<link href=\"./#/alerts/%" PRId64 "\"/>\n", seq);
    put_field(out, "<title>", summary, "</title>\n");
    put_field(out, "<updated>", time, "</updated>\n");
    put_field(out, "<category term=\"", record_text(alert, "cause"), "\"/>\n");
    buffer_printf(out, "<content type=\"xhtml\"><div xmlns=\"http://www.w3.org/1999/xhtml\">\n");
    put_side(out, alert, "after", "Now");
    put_side(out, alert, "before", "Before");
    buffer_printf(out, "</div></content>\n</entry>\n");
}

void atom_feed_write(json_object *answer, buffer *out)
{
    json_object *newest = record_item(answer, "alerts", 0);
    buffer_printf(out, "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n"
                       "<feed xmlns=\"http://www.w3.org/2005/Atom\">\n"
                       "<id>urn:sensewire:alerts</id>\n"
                       "<title>Sensewire alerts</title>\n"
                       "<author><name>Sensewire</name></author>\n"
                       "<link href=\"./\"/>\n");
    put_field(out, "<updated>", newest ? record_text(newest, "time") : span_of("1970-01-01T00:00:00Z"),
              "</updated>\n");
    for (size_t i = 0; i < record_count(answer, "alerts"); i++)
        put_entry(out, record_item(answer, "alerts", i));
    buffer_printf(out, "</feed>\n");
    utf8_disarm_overrides(out->data, out->size);
}
