#include "text/spelling.h"

#include "base/ascii.h"
#include "base/memory.h"
#include "text/boundaries.h"

#include <strings.h>
#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/ustring.h>

enum { UNITS_MAX = 3 * TOKEN_BYTES_MAX }; /* Composing can shorten a word this much. */

typedef struct {
    UChar units[UNITS_MAX + 1];
    int32_t size;
} wide_word;

/* Leaves the word empty if it is too long. */
static void fold(span typed, wide_word *out)
{
    wide_word word;
    UErrorCode code = U_ZERO_ERROR;
    u_strFromUTF8(word.units, UNITS_MAX, &word.size, typed.data, (int32_t)typed.size, &code);
    out->size = unorm2_normalize(unorm2_getNFKCCasefoldInstance(&code), word.units, word.size, out->units,
                                 UNITS_MAX, &code);
    if (U_FAILURE(code))
        out->size = 0;
}

/* Folding can also bring in spaces, as it spells out a ligature. */
static void unify_marks(wide_word *word)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < word->size; i++) {
        UChar unit = word->units[i];
        if (unit > ' ' && unit != '_')
            word->units[kept++] = is_apostrophe(unit) ? '\'' : unit == 0x2010 ? '-' : unit;
    }
    word->size = kept;
}

static void drop_possessive(wide_word *word)
{
    if (word->size > 2 && word->units[word->size - 2] == '\'' && word->units[word->size - 1] == 's')
        word->size -= 2;
    if (word->size > 1 && word->units[word->size - 1] == '.') /* Left over from Inc.'s */
        word->size--;
}

static bool is_initials(const wide_word *word)
{
    for (int32_t i = 0; i < word->size; i++)
        if (i % 2 ? word->units[i] != '.' : !u_isalpha(word->units[i]))
            return false;
    return word->size >= 3 && word->size % 2;
}

static uint8_t flags_of(span typed)
{
    uint32_t at = 0;
    UChar32 c = character_next(typed, &at);
    if (u_isupper(c) || u_istitle(c))
        return TOKEN_CAPITAL;
    while (!u_isUAlphabetic(c) && at < typed.size)
        c = character_next(typed, &at);
    return u_isUAlphabetic(c) ? 0 : TOKEN_NUMBER;
}

spelling spelling_of(span word)
{
    wide_word folded;
    fold(word, &folded);
    unify_marks(&folded);
    drop_possessive(&folded);
    if (is_initials(&folded))
        folded.units[folded.size++] = '.';

    spelling s = {.flags = flags_of(word)};
    int32_t size = 0;
    UErrorCode code = U_ZERO_ERROR;
    u_strToUTF8(s.text, sizeof s.text, &size, folded.units, folded.size, &code);
    s.size = U_SUCCESS(code) ? (uint8_t)size : 0;
    return s;
}

elision elision_in(span word)
{
    static const char *const articles[] = {"l",  "d",  "j",   "m",    "n",    "s",    "t",   "c",
                                           "qu", "un", "all", "dall", "dell", "nell", "sull"};
    uint32_t size = 0;
    while (size < word.size && ascii_is_letter(word.data[size]))
        size++;
    uint32_t word_at = size;
    if (size == word.size || !is_apostrophe(character_next(word, &word_at)) || word_at == word.size)
        return (elision){0};
    char next = ascii_lower(word.data[word_at]);
    if (ascii_is_letter(next) && !strchr("aeiouyh", next))
        return (elision){0};
    for (size_t i = 0; i < COUNT_OF(articles); i++)
        if (strlen(articles[i]) == size && strncasecmp(articles[i], word.data, size) == 0)
            return (elision){size, word_at};
    return (elision){0};
}
