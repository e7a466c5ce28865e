#include "input/text/normaliser.h"

#include "base/ascii.h"
#include "base/memory.h"
#include "base/scan.h"
#include "input/text/segmenter.h"

#include <strings.h>
#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/uscript.h>
#include <unicode/ustring.h>

enum { UNITS_MAX = 3 * TOKEN_BYTES_MAX }; /* Composing can shorten a word this much. */
enum { DOT_ABOVE = 0x307, TATWEEL = 0x640 };

typedef struct {
    UChar units[UNITS_MAX + 1];
    int32_t size;
} wide_word;

/* Whether it has an I, and a letter by which that is Turkish's capital of ı. Romanian has ş too, but seldom
 * after I. */
static bool has_dotless_capital(const wide_word *word)
{
    bool has_capital = false, is_turkic = false;
    for (int32_t i = 0; i < word->size; i++) {
        UChar unit = word->units[i];
        has_capital |= unit == 'I';
        is_turkic |= unit == u'ı' || unit == u'İ' || unit == u'ğ' || unit == u'Ğ' ||
                     ((unit == u'ş' || unit == u'Ş') && i > 0 && word->units[i - 1] == 'I');
    }
    return has_capital && is_turkic;
}

static void normalise(const UNormalizer2 *form, wide_word *word, UErrorCode *code)
{
    wide_word typed = *word;
    word->size = unorm2_normalize(form, typed.units, typed.size, word->units, UNITS_MAX, code);
}

/* Leaves the word empty if it is too long. */
static void fold_by_icu(span typed, bool is_turkish, wide_word *word)
{
    UErrorCode code = U_ZERO_ERROR;
    u_strFromUTF8(word->units, UNITS_MAX, &word->size, typed.data, (int32_t)typed.size, &code);
    if (memchr(typed.data, 'I', typed.size))
        normalise(unorm2_getNFCInstance(&code), word, &code);
    if (U_SUCCESS(code) && (is_turkish || has_dotless_capital(word)))
        word->size = u_strFoldCase(word->units, UNITS_MAX, word->units, word->size,
                                   U_FOLD_CASE_EXCLUDE_SPECIAL_I, &code);
    normalise(unorm2_getNFKCCasefoldInstance(&code), word, &code);
    if (U_FAILURE(code))
        word->size = 0;
}

/* The same for words such as U.S. and don’t. False if it has any other character beyond ASCII. */
static bool fold_quickly(span typed, wide_word *word)
{
    word->size = 0;
    for (uint32_t at = 0; at < typed.size;) {
        UChar32 c = character_next(typed, &at);
        if ((c >= 0x80 && !is_apostrophe(c)) || word->size == UNITS_MAX)
            return false;
        word->units[word->size++] = (UChar)(ascii_is_upper(c) ? c - 'A' + 'a' : c);
    }
    return true;
}

/* Marks that writers may put in or leave out: Arabic's tatweel, the vowel points of Arabic and Hebrew, and
 * the dot that folding leaves of İ. */
static bool is_optional(UChar unit, UChar previous)
{
    if (unit <= DOT_ABOVE)
        return unit == DOT_ABOVE && previous == 'i';
    return unit == TATWEEL ||
           (u_charType(unit) == U_NON_SPACING_MARK &&
            (uscript_hasScript(unit, USCRIPT_ARABIC) || uscript_hasScript(unit, USCRIPT_HEBREW)));
}

/* Folding can also bring in spaces, as it spells out a ligature. */
static void unify_marks(wide_word *word)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < word->size; i++) {
        UChar unit = word->units[i];
        if (unit > ' ' && unit != '_' && !is_optional(unit, kept ? word->units[kept - 1] : 0))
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
    if (ascii_is_letter(c))
        return ascii_is_upper(c) ? TOKEN_CAPITAL : 0;
    if (u_isupper(c) || u_istitle(c))
        return TOKEN_CAPITAL;
    while (!u_isUAlphabetic(c) && at < typed.size)
        c = character_next(typed, &at);
    return u_isUAlphabetic(c) ? 0 : TOKEN_NUMBER;
}

spelling spelling_of(span word, bool is_turkish)
{
    wide_word folded;
    if (is_turkish || !fold_quickly(word, &folded))
        fold_by_icu(word, is_turkish, &folded);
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

bool is_in_turkish_capitals(span text)
{
    for (size_t i = 0; i < text.size; i++)
        if (ascii_is_lower(text.data[i]))
            return false;
    return span_find(text, "İ") < text.size;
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
