#include "input/formats/dates/date_names.h"

#include "base/memory.h"
#include "base/scan.h"

#include <pthread.h>
#include <stdio.h>
#include <unicode/uchar.h>
#include <unicode/udat.h>
#include <unicode/ulocdata.h>
#include <unicode/unorm2.h>
#include <unicode/ustring.h>

enum { NAME_UNITS_MAX = 24, SAMPLE_BYTES = 2000 };

static const struct {
    const char *locale;
    date_calendar calendar;
} other_calendars[] = {
    {"fa@calendar=persian", CALENDAR_PERSIAN},
    {"fa_AF@calendar=persian", CALENDAR_PERSIAN},
    {"ar@calendar=islamic", CALENDAR_ISLAMIC},
};

static const char *const locales[] = {
    "af", "am", "ar",    "ar_DZ", "ar_MA", "ar_SY", "az", "be", "bg", "bn",  "bs", "ca", "cs", "cy",
    "da", "de", "de_AT", "el",    "es",    "et",    "eu", "fa", "fi", "fil", "fr", "ga", "gl", "gu",
    "he", "hi", "hr",    "hu",    "hy",    "id",    "is", "it", "ka", "kk",  "lt", "lv", "mk", "ml",
    "mr", "ms", "nb",    "ne",    "nl",    "pl",    "pt", "ro", "ru", "sk",  "sl", "sq", "sr", "sr_Latn",
    "sv", "sw", "ta",    "te",    "th",    "tr",    "uk", "ur", "uz", "vi",  "ja", "ko", "zh", "zh_Hant"};

typedef struct {
    UChar key[NAME_UNITS_MAX];
    int month; /* Or 0 for a weekday. */
    date_calendar calendar;
    const char *locale;
} known_name;

/* Sorted by key. Made at the first word that is not English, and never changed. */
static known_name *names;
static size_t name_count, name_capacity;

/* Folded, and without accents, full stops and spaces. False if it is too long to be a name. */
static bool make_key(const UChar *word, int32_t size, UChar key[NAME_UNITS_MAX])
{
    UChar folded[2 * NAME_UNITS_MAX], apart[4 * NAME_UNITS_MAX];
    UErrorCode code = U_ZERO_ERROR;
    size =
        unorm2_normalize(unorm2_getNFKCCasefoldInstance(&code), word, size, folded, COUNT_OF(folded), &code);
    size = unorm2_normalize(unorm2_getNFDInstance(&code), folded, size, apart, COUNT_OF(apart), &code);
    size_t kept = 0;
    for (int32_t i = 0; U_SUCCESS(code) && i < size && kept < NAME_UNITS_MAX; i++)
        if (u_isalnum(apart[i]) || (apart[i] > 0x900 && U_GET_GC_MASK(apart[i]) & U_GC_M_MASK))
            key[kept++] = apart[i] == u'ı' ? u'i' : apart[i];
    if (!kept || kept == NAME_UNITS_MAX)
        return false;
    key[kept] = 0;
    return true;
}

static void add_names(const char *locale, date_calendar calendar)
{
    static const UDateFormatSymbolType kinds[] = {
        UDAT_MONTHS,   UDAT_SHORT_MONTHS,  UDAT_STANDALONE_MONTHS, UDAT_STANDALONE_SHORT_MONTHS,
        UDAT_WEEKDAYS, UDAT_SHORT_WEEKDAYS};
    UErrorCode code = U_ZERO_ERROR;
    UDateFormat *format = udat_open(UDAT_PATTERN, UDAT_PATTERN, locale, u"UTC", -1, u"y", -1, &code);
    for (size_t k = 0; U_SUCCESS(code) && k < COUNT_OF(kinds); k++)
        for (int32_t i = 0; i < udat_countSymbols(format, kinds[k]); i++) {
            UChar word[2 * NAME_UNITS_MAX];
            UErrorCode fits = U_ZERO_ERROR;
            int32_t size = udat_getSymbols(format, kinds[k], i, word, COUNT_OF(word), &fits);
            bool is_weekday = kinds[k] == UDAT_WEEKDAYS || kinds[k] == UDAT_SHORT_WEEKDAYS;
            known_name name = {.month = is_weekday ? 0 : i + 1, .calendar = calendar, .locale = locale};
            RESERVE(names, name_capacity, name_count + 1);
            if (U_SUCCESS(fits) && make_key(word, size, name.key))
                names[name_count++] = name;
        }
    udat_close(format);
}

static int compare_names(const void *a, const void *b)
{
    return u_strcmp(((const known_name *)a)->key, ((const known_name *)b)->key);
}

static void load_names(void)
{
    for (size_t i = 0; i < COUNT_OF(locales); i++) {
        char locale[32];
        snprintf(locale, sizeof locale, "%s@calendar=gregorian", locales[i]);
        size_t first = name_count;
        add_names(locale, CALENDAR_UNKNOWN);
        while (first < name_count)
            names[first++].locale = locales[i];
    }
    for (size_t i = 0; i < COUNT_OF(other_calendars); i++)
        add_names(other_calendars[i].locale, other_calendars[i].calendar);
    qsort(names, name_count, sizeof *names, compare_names);
}

/* With a text, only the languages that could have written it count. */
static date_word meaning_of(const known_name *first, const span *text)
{
    date_word word = {0};
    for (const known_name *n = first; n < names + name_count && !compare_names(n, first); n++) {
        word.is_weekday |= !n->month;
        if (!n->month || (text && !is_in_alphabet(*text, n->locale)))
            continue;
        word.is_disputed |= word.month && (word.month != n->month || word.calendar != n->calendar);
        word.month = n->month;
        word.calendar = n->calendar;
    }
    return word;
}

static date_word foreign_word(span word, span text)
{
    UChar units[2 * NAME_UNITS_MAX];
    int32_t size = 0;
    UErrorCode code = U_ZERO_ERROR;
    known_name wanted;
    u_strFromUTF8(units, COUNT_OF(units), &size, word.data, (int32_t)word.size, &code);
    if (U_FAILURE(code) || !make_key(units, size, wanted.key))
        return (date_word){0};
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_names);
    const known_name *found = bsearch(&wanted, names, name_count, sizeof *names, compare_names);
    if (!found)
        return (date_word){0};
    while (found > names && !compare_names(found - 1, found))
        found--;
    date_word anywhere = meaning_of(found, NULL),
              here = anywhere.is_disputed ? meaning_of(found, &text) : anywhere;
    return here.month ? here : anywhere;
}

date_word date_word_of(span word, span text)
{
    /* English, with the short forms of other languages that ICU lacks. */
    static const char *const months[] = {"jan january janv",
                                         "feb february fév fev",
                                         "mar march mrz",
                                         "apr april",
                                         "may",
                                         "jun june",
                                         "jul july juil",
                                         "aug august aoû",
                                         "sep sept september setiembre",
                                         "oct october",
                                         "nov november",
                                         "dec december"};
    for (size_t i = 0; i < COUNT_OF(months); i++)
        if (span_among(word, months[i]) >= 0)
            return (date_word){.month = (int)i + 1, .is_weekday = span_is(word, "mar")};
    if (span_among(word,
                   "mon tue tues wed thu thur thurs fri sat sun monday tuesday wednesday thursday friday "
                   "saturday sunday") >= 0)
        return (date_word){.is_weekday = true};
    return foreign_word(word, text);
}

bool is_date_filler(span word)
{
    return span_among(
               word,
               "t at on of the st nd rd th published posted publié publicado veröffentlicht pubblicato "
               "gepubliceerd hrs h den der vom um uhr om uur kl klo "
               "le er à de del d a la las el horas às feira º alle ore il r roku o godz v ve ora "
               "saat pukul г года в р року ngày ngay năm nam as lúc เวลา น พ.ศ ที่ วันที่ ساعت الساعة م ه هـ ش") >=
           0;
}

int era_offset(span word)
{
    static const int offsets[] = {2018, 1988, 1925, 1911, 1911, 1911};
    int place = span_among(word, "令和 平成 昭和 民國 民国 中華民國");
    return place < 0 ? 0 : offsets[place];
}

bool is_in_alphabet(span text, const char *locale)
{
    UErrorCode code = U_ZERO_ERROR;
    ULocaleData *data = ulocdata_open(locale, &code);
    USet *alphabet = ulocdata_getExemplarSet(data, NULL, 0, ULOCDATA_ES_STANDARD, &code);
    const uint8_t *bytes = (const uint8_t *)text.data;
    size_t inside = 0, outside = 0, size = MIN(text.size, SAMPLE_BYTES);
    for (size_t at = 0; alphabet && at < size;) {
        UChar32 c;
        U8_NEXT_OR_FFFD(bytes, at, size, c);
        if (c >= 0x80 && u_isalpha(c))
            ++*(uset_contains(alphabet, u_tolower(c)) ? &inside : &outside);
    }
    uset_close(alphabet);
    ulocdata_close(data);
    return inside > 20 * outside;
}

int64_t calendar_midnight(date_calendar calendar, int year, int month, int day)
{
    UErrorCode code = U_ZERO_ERROR;
    const char *locale = calendar == CALENDAR_PERSIAN ? "@calendar=persian" : "@calendar=islamic-umalqura";
    UCalendar *days = ucal_open(u"UTC", -1, locale, UCAL_DEFAULT, &code);
    if (U_FAILURE(code))
        return TIME_NONE;
    ucal_clear(days);
    ucal_setAttribute(days, UCAL_LENIENT, false);
    ucal_setDate(days, year, month - 1, day, &code);
    int64_t time_s = (int64_t)ucal_getMillis(days, &code) / 1000;
    ucal_close(days);
    return U_SUCCESS(code) ? time_s : TIME_NONE;
}

/* Where places share a name, it has its meaning in RFC 822 (CST) or in most news (IST, BST). */
static const struct {
    const char *names;
    int minutes;
} fixed_zones[] = {
    {"z ut utc gmt wet", 0},
    {"edt ast", -240},
    {"est cdt", -300},
    {"cst mdt", -360},
    {"mst pdt", -420},
    {"pst akdt", -480},
    {"akst", -540},
    {"hst", -600},
    {"adt brt art", -180},
    {"nst", -210},
    {"ndt", -150},
    {"cet mez met bst west wat", 60},
    {"cest mesz mest eet sast cat", 120},
    {"eest msk eat idt trt", 180},
    {"pkt", 300},
    {"ist", 330},
    {"ict wib", 420},
    {"hkt sgt myt pht awst", 480},
    {"jst kst", 540},
    {"acst", 570},
    {"aest", 600},
    {"acdt", 630},
    {"aedt", 660},
    {"nzst", 720},
    {"nzdt", 780},
};

static bool place_offset(span place, int64_t local_s, int *offset_s)
{
    UChar id[64], canonical[64];
    int32_t size;
    UBool known = false;
    UErrorCode code = U_ZERO_ERROR;
    u_strFromUTF8(id, COUNT_OF(id), &size, place.data, (int32_t)place.size, &code);
    ucal_getCanonicalTimeZoneID(id, size, canonical, COUNT_OF(canonical), &known, &code);
    UCalendar *calendar = ucal_open(id, size, "en", UCAL_GREGORIAN, &code);
    ucal_setMillis(calendar, (UDate)local_s * 1000, &code);
    int32_t standard_ms = 0, summer_ms = 0;
    ucal_getTimeZoneOffsetFromLocal(calendar, UCAL_TZ_LOCAL_FORMER, UCAL_TZ_LOCAL_FORMER, &standard_ms,
                                    &summer_ms, &code);
    ucal_close(calendar);
    *offset_s = (standard_ms + summer_ms) / 1000;
    return U_SUCCESS(code) && known;
}

bool zone_offset(span name, int64_t local_s, int *offset_s)
{
    for (size_t i = 0; i < COUNT_OF(fixed_zones); i++)
        if (span_among(name, fixed_zones[i].names) >= 0) {
            *offset_s = fixed_zones[i].minutes * 60;
            return true;
        }
    static const char *const places[] = {"America/New_York", "America/Chicago", "America/Denver",
                                         "America/Los_Angeles"};
    int place = span_among(name, "et ct mt pt");
    if (place >= 0)
        return place_offset(span_of(places[place]), local_s, offset_s);
    return span_count(name, '/') && place_offset(name, local_s, offset_s);
}
