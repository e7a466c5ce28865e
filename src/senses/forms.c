#include "senses/forms.h"

#include "base/memory.h"

enum { STEM_BYTES_MIN = 3 };

/* An ending takes the place of the word's last letters. */
static const struct {
    const char *dropped, *added;
} endings[] = {{"", "s"},    {"s", "ses"}, {"x", "xes"},  {"z", "zes"}, {"h", "hes"},
               {"o", "oes"}, {"y", "ies"}, {"", "ed"},    {"e", "ed"},  {"y", "ied"},
               {"", "ing"},  {"e", "ing"}, {"ie", "ying"}};

static span tail(span text, size_t from)
{
    return (span){text.data + from, text.size - from};
}

static bool doubles_last_letter(span word, span form)
{
    if (form.size <= word.size || memcmp(word.data, form.data, word.size) != 0 ||
        form.data[word.size] != word.data[word.size - 1])
        return false;
    span rest = tail(form, word.size + 1);
    return span_equal(rest, span_of("ed")) || span_equal(rest, span_of("ing"));
}

bool form_of(span word, span form)
{
    if (word.size < STEM_BYTES_MIN || form.size <= word.size || word.data[0] != form.data[0])
        return false;
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        span dropped = span_of(endings[i].dropped);
        size_t stem = word.size - dropped.size;
        if (span_equal(tail(word, stem), dropped) && memcmp(word.data, form.data, stem) == 0 &&
            span_equal(tail(form, stem), span_of(endings[i].added)))
            return true;
    }
    return doubles_last_letter(word, form);
}

bool forms_related(span a, span b)
{
    return span_equal(a, b) || form_of(a, b) || form_of(b, a);
}
