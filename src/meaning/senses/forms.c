#include "meaning/senses/forms.h"

#include "base/memory.h"
#include "base/scan.h"

enum { STEM_BYTES_MIN = 3, WORD_BYTES_MAX = 160, ENDING_BYTES_MAX = 4 };
static const float PLURAL_COSINE_MIN = 0.25f; /* Below it lie pairs such as new and news. */

/* An ending takes the place of the word's last letters, or follows its last letter doubled. */
typedef struct {
    const char *dropped, *added;
    bool doubles;
} ending;

static const ending endings[] = {
    {"", "s", false},    {"s", "ses", false}, {"x", "xes", false}, {"z", "zes", false},   {"h", "hes", false},
    {"o", "oes", false}, {"y", "ies", false}, {"", "ed", false},   {"e", "ed", false},    {"y", "ied", false},
    {"", "ed", true},    {"", "ing", false},  {"e", "ing", false}, {"ie", "ying", false}, {"", "ing", true},
};

typedef struct {
    char text[WORD_BYTES_MAX + ENDING_BYTES_MAX];
} form_buffer;

/* Empty if the word cannot take the ending. */
static span inflect(span word, const ending *e, form_buffer *out)
{
    size_t dropped = strlen(e->dropped), added = strlen(e->added), size = word.size - dropped;
    if (word.size < STEM_BYTES_MIN || word.size > WORD_BYTES_MAX ||
        memcmp(word.data + size, e->dropped, dropped) != 0)
        return (span){0};
    memcpy(out->text, word.data, size);
    if (e->doubles)
        out->text[size++] = word.data[word.size - 1];
    memcpy(out->text + size, e->added, added);
    return (span){out->text, size + added};
}

size_t forms_find(const lexicon *lex, uint32_t term, uint32_t *out)
{
    size_t count = 0;
    form_buffer r;
    for (const ending *e = endings; e < endings + COUNT_OF(endings) && count < FORMS_MAX; e++) {
        out[count] = lexicon_find(lex, inflect(lexicon_spelling(lex, term), e, &r));
        count += out[count] != TERM_NONE;
    }
    return count;
}

uint32_t forms_plural(const lexicon *lex, uint32_t term)
{
    uint32_t forms[FORMS_MAX];
    if (!forms_find(lex, term, forms) || !span_ends(lexicon_spelling(lex, forms[0]), "s"))
        return TERM_NONE;
    float own[DIMENSIONS_MAX], other[DIMENSIONS_MAX];
    lexicon_direction(lex, term, own);
    lexicon_direction(lex, forms[0], other);
    return vector_dot(own, other, lex->dimensions) >= PLURAL_COSINE_MIN ? forms[0] : TERM_NONE;
}

bool forms_related(span a, span b)
{
    if (a.size == b.size)
        return span_equal(a, b);
    span word = a.size < b.size ? a : b, form = a.size < b.size ? b : a;
    if (word.size == 0 || word.data[0] != form.data[0])
        return false;
    form_buffer r;
    for (const ending *e = endings; e < endings + COUNT_OF(endings); e++)
        if (span_equal(inflect(word, e, &r), form))
            return true;
    return false;
}
