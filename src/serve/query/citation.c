#include "serve/query/citation.h"

#include "base/memory.h"
#include "base/record.h"
#include "base/utf8.h"

#include <inttypes.h>
#include <stdio.h>

enum { ID_DIGITS = 16 };

void story_id_set(json_object *record, const char *name, uint64_t id)
{
    char text[ID_DIGITS + 1];
    snprintf(text, sizeof text, "%016" PRIx64, id);
    record_set_text(record, name, span_of(text));
}

bool story_id_parse(span text, uint64_t *id)
{
    char digits[ID_DIGITS + 1] = "";
    if (text.size == ID_DIGITS)
        memcpy(digits, text.data, ID_DIGITS);
    *id = strtoull(digits, NULL, 16);
    return strspn(digits, "0123456789abcdefABCDEF") == ID_DIGITS;
}

static status add_sources(corpus *c, const story_info *story, json_object *record, error *err)
{
    uint32_t others[ALSO_MAX];
    size_t count;
    TRY(corpus_outlets(c, story, others, ALSO_MAX, &count, err));
    buffer name = {0};
    status st = corpus_source_name(c, story->source, &name, err);
    record_set_text(record, "source", buffer_span(&name));
    json_object *also = record_add_list(record, "also");
    for (size_t i = 0; st == OK && i < MIN(count, ALSO_MAX); i++) {
        st = corpus_source_name(c, others[i], &name, err);
        json_object_array_add(also, record_new_text(buffer_span(&name)));
    }
    record_set_integer(record, "also_count", (int64_t)count);
    buffer_free(&name);
    return st;
}

status citation_describe(corpus *c, const occurrence *use, const citation *cited, json_object *record,
                         error *err)
{
    size_t start = utf8_length((span){cited->text.data, cited->typed_at});
    size_t length = utf8_length((span){cited->text.data + cited->typed_at, cited->typed_size});
    record_set_text(record, "text", cited->text);
    record_set_integer(record, "start", (int64_t)start);
    record_set_integer(record, "end", (int64_t)(start + length));
    record_set_time(record, "time", use->story.time_s);
    document story;
    TRY(corpus_read(c, use->story.id, &story, err));
    record_set_text(record, "url", story.url);
    record_set_text(record, "title", story.title);
    story_id_set(record, "story", use->story.id);
    record_set_flag(record, "repeat", use->story.is_repeat);
    return add_sources(c, &use->story, record, err);
}

status citation_add(corpus *c, span term, const occurrence *use, json_object *record, error *err)
{
    citation cited;
    TRY(corpus_cite(c, term, use, &cited, err));
    return citation_describe(c, use, &cited, record, err);
}
