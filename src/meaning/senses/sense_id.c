#include "meaning/senses/sense_id.h"

#include "base/buffer.h"
#include "base/scan.h"

#include <inttypes.h>

enum { DIGITS_MAX = 19 };

char *sense_id_spell(sense_id id)
{
    static const char *const prefixes[] = {
        [SENSE_ID_ATOM] = "", [SENSE_ID_SPECIMEN] = "n", [SENSE_ID_TAUGHT] = "t"};
    buffer text = {0};
    buffer_printf(&text, "%.*s#%s%" PRIu64, SPAN_ARGS(id.word), prefixes[id.kind], id.number);
    if (id.has_position)
        buffer_printf(&text, "p%" PRIu64, id.position);
    return text.data;
}

static bool take_letter(span *rest, char letter)
{
    bool found = span_at(*rest, 0) == letter;
    *rest = span_after(*rest, found);
    return found;
}

static bool take_number(span *rest, uint64_t *out)
{
    size_t digits = 0;
    for (; digits < DIGITS_MAX && span_at(*rest, digits) >= '0' && span_at(*rest, digits) <= '9'; digits++)
        *out = 10 * *out + (uint64_t)(rest->data[digits] - '0');
    *rest = span_after(*rest, digits);
    return digits > 0;
}

bool sense_id_parse(span text, sense_id *out)
{
    const char *mark = text.size ? memrchr(text.data, '#', text.size) : NULL;
    if (!mark || mark == text.data)
        return false;
    *out = (sense_id){.word = {text.data, (size_t)(mark - text.data)}};
    span rest = span_after(text, out->word.size + 1);
    out->kind = take_letter(&rest, 'n')   ? SENSE_ID_SPECIMEN
                : take_letter(&rest, 't') ? SENSE_ID_TAUGHT
                                          : SENSE_ID_ATOM;
    if (!take_number(&rest, &out->number))
        return false;
    out->has_position = out->kind == SENSE_ID_SPECIMEN && take_letter(&rest, 'p');
    return (!out->has_position || take_number(&rest, &out->position)) && !rest.size;
}
