/* English abbreviations are listed here, because ICU's list for English is full of words such as "Job." and
 * "Up.". Those of other languages are ICU's, from CLDR. As German's "Test." and Portuguese's "out." are
 * English words too, each counts only where the function words nearby do not point to another language. */
#include "input/text/abbreviations.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/scan.h"
#include "input/text/segmenter.h"

#include <assert.h>
#include <unicode/uchar.h>
#include <unicode/ures.h>

enum { SLOTS = 4096, WORD_BYTES_MAX = 24, NEARBY_BYTES = 120 };

typedef enum { ENGLISH, GERMAN, SPANISH, FRENCH, ITALIAN, PORTUGUESE, RUSSIAN, LANGUAGES } language;

/* With a capital, a function word nearly always opens a sentence. */
static const struct {
    const char *locale, *function_words;
} languages[LANGUAGES] = {
    [ENGLISH] = {"en",
                 "the a an it its he she they we i you his her their our this that these those there but and "
                 "yet so however in on at as for if when while after since although with by some many "
                 "most what why how here now then"},
    [GERMAN] = {"de",
                "der die das den dem des ein eine einen er sie es wir ich man dies diese dieser und aber "
                "doch auch nicht ist hat wird in im am an auf aus bei für mit nach seit um von vor zu zum "
                "zur als wenn wie was so da dann danach dabei damit dafür daher deshalb zudem nun jetzt"},
    [SPANISH] = {"es",
                 "el la los las un una y pero que se es en de del al por para con según no su este esta"},
    [FRENCH] =
        {"fr",
         "le la les un une des et mais que qui il elle ils nous on ce cette est en de du dans pour sur"},
    [ITALIAN] = {"it", "il lo la i gli le un una e ma che si è in di del della nel per con non questo"},
    [PORTUGUESE] = {"pt",
                    "o a os as um uma e mas que se é ele ela em de do da no na por para com não segundo"},
    [RUSSIAN] = {"ru", "и в на по с не что но а он она они мы это как при для"},
};

/* These open sentences less often than they stand in a headline, as in "U.S. To Act". */
static const char more_english[] = "of to from is are was were be been has have had will not said";

/* German news has these, which ICU lacks. */
static const char more_german[] =
    "usw. Tsd. Mill. Mia. Bio. rd. med. jur. phil. Bd. Jh. stellv. lt. bspw. mind. max.";

enum {
    LEADING = 1,
    BEFORE_NUMBER = 2,
    TRAILING = 4,
    OPENER = 8, /* In English, beside its function words. */
    BEFORE_ORDINAL = 16,
    AFTER_ORDINAL = 32,
};

static const struct {
    unsigned role;
    const char *words;
} lists[] = {
    /* Something always follows these: "Mr. Smith", "vs. Boston". */
    {LEADING,
     "Mr Mrs Ms Mx Messrs Mme Mlle Dr Drs Prof Rev Fr Hon Gov Sen Sens Rep Reps Pres Gen Lt Col Maj "
     "Capt Cmdr Adm Brig Sgt Cpl Pvt Pfc Spc Det Insp Supt Atty Amb Mt Ft Sra v vs cf e.g i.e ca bzw "
     "z.B"},
    /* These count things: "No. 2 Seed", "Jan. 6 Panel". */
    {BEFORE_NUMBER,
     "No Nos Nr no Vol vol Fig fig Art Ch Op p pp Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec"},
    /* These may also be the last word of a sentence, as may initials. */
    {TRAILING,
     "Inc Corp Co Cos Ltd Bros Jr Sr St Ave Blvd Rd Dept Univ Ph.D etc al Ala Ariz Ark Calif Colo Conn "
     "Fla Ga Ill Ind Kan Ky Md Mass Mich Minn Mo Neb Nev Okla Ore Pa Tenn Va Vt Wash Wis Wyo"},
    {OPENER, "Mr Mrs Ms"},
    /* German writes "am 3. Oktober" and "ihr 80. Geburtstag". ICU adds the months. */
    {BEFORE_ORDINAL,
     "seit ab als der die das den dem des am im ins vom zum zur beim ein eine einem einen einer sein seine "
     "seinem seinen seiner seines ihr ihre ihrem ihren ihrer ihres jede jedem jeden jeder jedes"},
    {AFTER_ORDINAL,
     "Jahrhundert Jahrhunderts Geburtstag Jahrestag Mal Platz Minute Spieltag Liga Bundesliga FC"},
};

typedef struct {
    uint32_t tag; /* Of the word's hash, and 0 in an empty slot. */
    uint8_t roles;
    uint8_t abbreviation_in, function_word_in; /* A bit for each language. */
    uint8_t opener_in;
} entry;

struct abbreviations {
    entry slots[SLOTS]; /* Open addressing, and under half full. */
};

/* The table */

static size_t slot_of(const abbreviations *a, span word, uint32_t *tag)
{
    uint64_t hash = hash_bytes(word);
    size_t slot = hash % SLOTS;
    *tag = (uint32_t)(hash >> 32) | 1;
    while (a->slots[slot].tag && a->slots[slot].tag != *tag)
        slot = (slot + 1) % SLOTS;
    return slot;
}

/* All zero for a word that is not listed. */
static entry look_up(const abbreviations *a, span word)
{
    uint32_t tag;
    return a->slots[slot_of(a, word, &tag)];
}

static entry *enter(abbreviations *a, span word)
{
    uint32_t tag;
    entry *e = &a->slots[slot_of(a, word, &tag)];
    e->tag = tag;
    return e;
}

static entry *enter_capitalised(abbreviations *a, span word)
{
    char text[2 * WORD_BYTES_MAX];
    uint32_t rest = 0, size = 0;
    UChar32 first = u_totitle(character_next(word, &rest));
    U8_APPEND_UNSAFE(text, size, first);
    memcpy(text + size, word.data + rest, word.size - rest);
    return enter(a, (span){text, size + word.size - rest});
}

/* "u.a." is also written "u. a.". */
static void enter_abbreviation(abbreviations *a, span word, language which)
{
    if (word.size < 2 || !span_ends(word, "."))
        return;
    enter(a, span_before(word, word.size - 1))->abbreviation_in |= 1u << which;
    for (span part; (part = span_split(&word, '.')).size == 1;)
        enter(a, part)->abbreviation_in |= 1u << which;
}

/* An entry such as "v. Chr." or "Dipl.-Ing." has several stops, each after a word of its own. */
static void enter_suppressions(abbreviations *a, language which)
{
    UErrorCode code = U_ZERO_ERROR;
    UResourceBundle *data = ures_openDirect(U_ICUDATA_NAME "-brkitr", languages[which].locale, &code);
    UResourceBundle *exceptions = ures_getByKey(data, "exceptions", NULL, &code);
    UResourceBundle *list = ures_getByKey(exceptions, "SentenceBreak", NULL, &code);
    assert(U_SUCCESS(code)); /* The data are linked in. */
    for (int32_t i = 0; i < ures_getSize(list); i++) {
        char room[4 * WORD_BYTES_MAX];
        int32_t size = sizeof room;
        span rest = span_of(ures_getUTF8StringByIndex(list, i, room, &size, true, &code));
        while (rest.size)
            for (span parts = span_split(&rest, ' '); parts.size;)
                enter_abbreviation(a, span_split(&parts, '-'), which);
    }
    ures_close(list);
    ures_close(exceptions);
    ures_close(data);
}

static void enter_months(abbreviations *a, const char *locale)
{
    UErrorCode code = U_ZERO_ERROR;
    UResourceBundle *names = ures_open(NULL, locale, &code);
    for (const char *const *key =
             (const char *[]){"calendar", "gregorian", "monthNames", "format", "wide", NULL};
         *key; key++)
        names = ures_getByKey(names, *key, names, &code);
    assert(U_SUCCESS(code));
    for (int32_t i = 0; i < ures_getSize(names); i++) {
        char room[WORD_BYTES_MAX];
        int32_t size = sizeof room;
        enter(a, span_of(ures_getUTF8StringByIndex(names, i, room, &size, true, &code)))->roles |=
            AFTER_ORDINAL;
    }
    ures_close(names);
}

abbreviations *abbreviations_new(void)
{
    abbreviations *a = NEW(abbreviations, 1);
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (span rest = span_of(lists[i].words); rest.size;) {
            span word = span_split(&rest, ' ');
            enter(a, word)->roles |= lists[i].role;
            if (lists[i].role == BEFORE_ORDINAL)
                enter_capitalised(a, word)->roles |= BEFORE_ORDINAL;
        }
    for (language which = 0; which < LANGUAGES; which++) {
        for (span rest = span_of(languages[which].function_words); rest.size;) {
            span word = span_split(&rest, ' ');
            enter(a, word)->function_word_in |= 1u << which;
            enter_capitalised(a, word)->opener_in |= 1u << which;
        }
        if (which != ENGLISH)
            enter_suppressions(a, which);
    }
    for (span rest = span_of(more_english); rest.size;)
        enter(a, span_split(&rest, ' '))->function_word_in |= 1u << ENGLISH;
    for (span rest = span_of(more_german); rest.size;)
        enter_abbreviation(a, span_split(&rest, ' '), GERMAN);
    enter_months(a, "de");
    enter_months(a, "de_AT");
    return a;
}

void abbreviations_free(abbreviations *a)
{
    free(a);
}

/* The words around a stop */

static bool is_in_word(UChar32 c)
{
    return c < 0x80 ? ascii_is_alphanumeric(c) : u_isalpha(c);
}

/* With its inner stops. Empty if it is only the end of one, as in AT&T, don't or 2:1. */
static span last_word(span text)
{
    uint32_t start = (uint32_t)text.size;
    for (uint32_t at = start; at > 0; start = at) {
        UChar32 c = character_previous(text, &at);
        if (is_in_word(c) || c == '.') {
            if (text.size - at <= WORD_BYTES_MAX)
                continue;
        } else if (c < 0x80 ? c && strchr(" \t([\"-/", c) : c != 0x2019) {
            break;
        }
        return span_after(text, text.size);
    }
    return span_after(text, start + (span_at(text, start) == '.'));
}

static span first_word(span text)
{
    uint32_t size = 0;
    for (uint32_t at = 0; at < MIN(text.size, WORD_BYTES_MAX) && is_in_word(character_next(text, &at));)
        size = at;
    return span_before(text, size);
}

static span without_last_spaces(span text)
{
    for (;;) {
        if (text.size >= 1 && text.data[text.size - 1] == ' ')
            text.size--;
        else if (text.size >= 2 && memcmp(text.data + text.size - 2, "\xc2\xa0", 2) == 0)
            text.size -= 2;
        else
            return text;
    }
}

/* "J", "U.S" or "p.m", without the last stop. */
static bool is_initials(span word)
{
    for (uint32_t at = 0, letters = 1; at < word.size; letters++) {
        UChar32 c = character_next(word, &at);
        if (at == word.size)
            return letters > 1 ? u_isalpha(c) : u_isupper(c);
        if (word.data[at++] != '.' || !u_isalpha(c))
            break;
    }
    return false;
}

static bool is_short_number(span word)
{
    size_t digits = 0;
    while (ascii_is_digit(span_at(word, digits)))
        digits++;
    return digits == word.size && digits >= 1 && digits <= 3;
}

/* A bit for each language that no other beats in function words near this place. */
static unsigned likely_languages(const abbreviations *a, span paragraph, uint32_t place)
{
    unsigned votes[LANGUAGES] = {0}, most = 0, likely = 0;
    span rest = span_after(span_before(paragraph, place + NEARBY_BYTES), place - MIN(place, NEARBY_BYTES));
    while (rest.size) {
        entry e = look_up(a, first_word(span_split(&rest, ' ')));
        for (language which = 0; which < LANGUAGES; which++) {
            votes[which] += (e.function_word_in | e.opener_in) >> which & 1;
            most = MAX(most, votes[which]);
        }
    }
    for (language which = 0; which < LANGUAGES; which++)
        likely |= (unsigned)(votes[which] == most) << which;
    return likely;
}

/* `among` has a bit for each language that the text may be in. */
static bool opens_sentence(const abbreviations *a, span text, unsigned among)
{
    if (span_starts(text, "\"") || span_starts(text, "“"))
        return true;
    span word = first_word(text);
    bool is_initial = span_at(text, word.size) == '.' && is_initials(word);
    entry e = look_up(a, word);
    return !is_initial && ((e.opener_in & among) || (e.roles & OPENER));
}

/* `before` ends where the number starts. That may also be the month of "3. 10. 2020". */
static bool may_be_ordinal(const abbreviations *a, span before, span after)
{
    before = without_last_spaces(before);
    span previous = last_word(before);
    return look_up(a, previous).roles & BEFORE_ORDINAL ||
           look_up(a, first_word(after)).roles & AFTER_ORDINAL ||
           (span_ends(previous, ".") && is_short_number(span_before(previous, previous.size - 1)));
}

bool sentence_goes_on(const abbreviations *a, span paragraph, uint32_t cut)
{
    span said = without_last_spaces(span_before(paragraph, cut)), after = span_after(paragraph, cut);
    if (said.size == 0)
        return false;
    char last = said.data[said.size - 1], next = after.data[0];
    bool in_address =
        (signed char)last > ' ' && (ascii_is_alphanumeric(next) || (next && strchr("_&=#%/", next)));
    if (said.size < cut ? ascii_is_lower(next) : in_address)
        return true; /* As in: "Why?" she asked, or in: page?id=3 */
    if (last != '.')
        return false;

    span word = last_word(span_before(said, said.size - 1));
    entry e = look_up(a, word);
    if (e.roles & LEADING || (e.roles & BEFORE_NUMBER && ascii_is_digit(next)))
        return true;
    bool in_any_language = e.roles & TRAILING || is_initials(word);
    if (is_short_number(word) && may_be_ordinal(a, span_before(said, said.size - 1 - word.size), after))
        e.abbreviation_in = 1u << GERMAN;
    if (!in_any_language && !e.abbreviation_in)
        return false;
    if (in_any_language && !opens_sentence(a, after, ~0u))
        return true; /* Which saves the vote. */
    unsigned likely = likely_languages(a, paragraph, cut);
    return (in_any_language || e.abbreviation_in & likely) && !opens_sentence(a, after, likely);
}
