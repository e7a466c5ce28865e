#include "base/hash.h"
#include "base/memory.h"
#include "input/formats/dates/date.h"
#include "input/formats/dates/date_search.h"
#include "support/suite.h"

#include <stdio.h>
#include <time.h>

static void check_in(const date_context *context, const char *spellings, const char *expected)
{
    for (size_t size; (size = strcspn(spellings, "|")); spellings += size + (spellings[size] != '\0')) {
        time_text got =
            time_format(date_choose(date_read((span){spellings, size}, context), DATE_ORDER_UNKNOWN));
        if (strcmp(got.text, expected) != 0)
            fprintf(stderr, "\n\"%.*s\" gave \"%s\"", (int)size, spellings, got.text);
        CU_ASSERT_STRING_EQUAL(got.text, expected);
    }
}

static const int64_t start_of_2025_s = 1735689600;

/* As a document's date. */
static void check_beside(const char *text, date_calendar calendar, const char *spellings,
                         const char *expected)
{
    check_in(&(date_context){start_of_2025_s, calendar, span_of(text)}, spellings, expected);
}

static void check_all(const char *spellings, const char *expected)
{
    check_in(NULL, spellings, expected);
    check_beside("", CALENDAR_UNKNOWN, spellings, expected);
}

static void usual_spellings_of_a_day_agree(void)
{
    check_all("2021-03-14|2021/3/14|2021.03.14|20210314|14/03/2021|3/14/"
              "21|14.03.2021|14-Mar-21|14MAR2021|March 14th, 2021|"
              "Sunday, 14 March 2021|Mar. 14, 2021|14. März 2021|14 de marzo de "
              "2021|2021年3月14日|2021-Mar-14|14 марта 2021",
              "2021-03-14T00:00:00Z");
    check_all("2021-03|March 2021", "2021-03-01T00:00:00Z");
    check_all("2021", "2021-01-01T00:00:00Z");
}

static void usual_spellings_of_a_moment_agree(void)
{
    check_all(
        "2021-03-04T15:30:00Z|2021-03-04 15:30|2021-03-04t15:30:00.123456z|2021-03-04T16:30:00+01:00|"
        "2021-03-04 10:30:00-05|20210304T153000Z|20210304153000|Thu, 04 Mar 2021 15:30:00 GMT|4 Mar 21 21:00 "
        "+0530|"
        "Thu Mar 04 15:30:00 +0000 2021|Thu Mar 04 2021 16:30:00 GMT+0100 (Central European Standard Time)|"
        "March 4, 2021 at 3:30\u202fPM|Mar 4, 2021 10:30 a.m. ET|3:30pm, 4 March 2021|jeu. 4 mars 2021 à "
        "15h30|"
        "2021-03-04 16:30 "
        "Europe/Paris|1614871800|1614871800.5|1614871800000|1614871800000000|1614871800000000000",
        "2021-03-04T15:30:00Z");
    check_all("mar, 16 nov 2021 12:00 AM|2021-11-15T24:00", "2021-11-16T00:00:00Z");
}

static void zones_are_not_utc(void)
{
    check_all("4 Jul 2021 07:00 EST|4 Jul 2021 08:00 EDT|4 Jul 2021 08:00 ET|4 Jul 2021 17:30 IST|4 Jul 2021 "
              "23:00 AEDT",
              "2021-07-04T12:00:00Z");
}

static void nonsense_is_not_read_in_part(void)
{
    check_all(
        "yesterday|12:30|2021-02-29|2021-13-01|20211345|31/31/2021|4 March|2021-03-04 25:00|2021-03-04 15:30 "
        "XYZ|"
        "2021-03-04 and more|1.61487E+12|2021-03-04 15:30 +9999|2021-03-04 15:30 AM|99999999999999999999999|"
        "2021-03-04 10:00 No/Where|2021-03-04 or 2021-03-05",
        "");
}

static void an_ambiguous_date_has_two_readings(void)
{
    date_readings both = date_read(span_of("03/04/2021"), NULL);
    CU_ASSERT(date_choose(both, DATE_ORDER_UNKNOWN) == TIME_NONE);
    CU_ASSERT_STRING_EQUAL(time_format_date(date_choose(both, DATE_DAY_FIRST)).text, "2021-04-03");
    CU_ASSERT_STRING_EQUAL(time_format_date(date_choose(both, DATE_MONTH_FIRST)).text, "2021-03-04");
    check_all("04/04/2021", "2021-04-04T00:00:00Z");
}

static void what_the_c_library_writes_is_read_back(void)
{
    rng r = {1};
    for (int i = 0; i < 5000; i++) {
        time_t time_s = (time_t)(rng_next(&r) % (UINT64_C(1) << 37));
        struct tm parts;
        gmtime_r(&time_s, &parts);
        char mail[64], spoken[64];
        strftime(mail, sizeof mail, "%a, %d %b %Y %H:%M:%S +0000", &parts);
        strftime(spoken, sizeof spoken, "%B %e, %Y %I:%M:%S %p", &parts);
        time_text expected = time_format(time_s);
        check_in(NULL, mail, expected.text);
        check_in(NULL, spoken, expected.text);
        check_in(NULL, expected.text, expected.text);
    }
}

static void local_spellings_agree(void)
{
    check_all(
        "Sonntag, den 14. März 2021|14. MÄRZ 2021|14 marca 2021 r.|2021. március 14.|14 Mart 2021 Pazar|"
        "14. maaliskuuta 2021|14. března 2021|14 березня 2021 р.|14 Μαρτίου 2021|14 Maret 2021|"
        "domingo, 14 de março de 2021|ngày 14 tháng 3 năm 2021|١٤ مارس ٢٠٢١|14 آذار 2021|14 मार्च 2021|"
        "2021년 3월 14일 일요일|2021年3月14日(日)|２０２１年３月１４日 "
        "星期日|令和3年3月14日|民國110年3月14日|"
        "Published: March 14, 2021|dimanche 14 mars 2021",
        "2021-03-14T00:00:00Z");
    check_all(
        "4 de marzo de 2021 a las 15:30|4 mars 2021 à 15 h 30|4. März 2021, 15.30 Uhr|4 marzo 2021 alle "
        "15:30|"
        "2021年3月4日 15时30分|2021年3月4日 下午3:30|2021. 3. 4. 오후 3:30|4 marca 2021, godz. 15:30|"
        "4 de marzo de 2021, 3:30 p. m.|4 maart 2021 om 15:30 uur|4. marts 2021 kl. 15.30|mar 4 2021 15:30",
        "2021-03-04T15:30:00Z");
    check_all("1er août 2021|1 aout 2021|1 aou\u0302t 2021|1º de agosto de 2021", "2021-08-01T00:00:00Z");
}

static void a_disputed_month_is_settled_by_the_text_or_not_read(void)
{
    check_beside("Rząd ogłosił nowy budżet", CALENDAR_UNKNOWN, "14 listopada 2021", "2021-11-14T00:00:00Z");
    check_beside("Vlada će objaviti proračun", CALENDAR_UNKNOWN, "14. listopada 2021.",
                 "2021-10-14T00:00:00Z");
    check_beside("Plain", CALENDAR_UNKNOWN, "14 listopada 2021", "");
}

static void other_calendars_need_evidence(void)
{
    const char *day = "2021-03-14T00:00:00Z";
    check_beside("ข่าววันนี้", CALENDAR_UNKNOWN, "14/03/2564|2564-03-14|25640314|14/03/64|2021-03-14", day);
    check_beside("گزارش پژوهش", CALENDAR_UNKNOWN, "1399/12/24|۱۳۹۹/۱۲/۲۴", day);
    check_beside("", CALENDAR_UNKNOWN,
                 "14 มีนาคม 2564|14 มี.ค. 2564|14 มีนาคม พ.ศ. 2564|۲۴ اسفند ۱۳۹۹|1 شعبان 1442", day);
    check_beside("News", CALENDAR_UNKNOWN, "14/03/2564|1399/12/24|1442-08-01|110/03/14|25640314", "");
    check_beside("", CALENDAR_BUDDHIST, "14/03/2564", day);
    check_beside("", CALENDAR_ISLAMIC, "1442-08-01", day);
    check_beside("", CALENDAR_ROC, "110/03/14", day);
    check_beside("", CALENDAR_GREGORIAN, "1399-12-24", "1399-12-24T00:00:00Z");
}

static void numbers_are_told_apart(void)
{
    check_beside("", CALENDAR_UNKNOWN,
                 "44269|44269.0|20210314.0|14032021|3142021|2021031400|20210314000000.0",
                 "2021-03-14T00:00:00Z");
    check_beside("", CALENDAR_UNKNOWN, "44269.75|44269,75|2021031418|202103141800.0", "2021-03-14T18:00:00Z");
    check_beside("", CALENDAR_UNKNOWN, "31536000|31536000000|31536000000000|31536000000000000|1971.0",
                 "1971-01-01T00:00:00Z");
    check_beside("", CALENDAR_UNKNOWN, "-2678400|-2678400000|196912", "1969-12-01T00:00:00Z");
    check_beside("", CALENDAR_UNKNOWN, "-315619200|-315619200000", "1960-01-01T00:00:00Z");
    check_beside("", CALENDAR_UNKNOWN, "7|365|9000|210314|20211345093000", "");
}

static void a_short_year_is_never_in_the_future(void)
{
    check_beside("", CALENDAR_UNKNOWN, "3/14/65|14-Mar-65|14.03.65", "1965-03-14T00:00:00Z");
    check_beside("", CALENDAR_UNKNOWN, "3/14/25", "1925-03-14T00:00:00Z");
    check_beside("", CALENDAR_UNKNOWN, "3/14/24", "2024-03-14T00:00:00Z");
}

static void check_found(span found, const char *where, const char *day)
{
    time_text got = time_format_date(date_parse(found));
    if (strcmp(got.text, day) != 0)
        fprintf(stderr, "\n\"%s\" gave \"%s\"", where, got.text);
    CU_ASSERT_STRING_EQUAL(got.text, day);
}

static void a_date_is_found_in_a_line_or_a_path(void)
{
    static const char *const lines[] = {"By A. Writer | March 14, 2021 | 4 min read", "Page 4 14 March 2021",
                                        "Stand: 14.03.2021 10:30 Uhr", "发布时间：2021年3月14日 来源：日报",
                                        "March 14, 2021 Sunday, Final Edition"};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        check_found(date_in_line(span_of(lines[i])), lines[i], "2021-03-14");
    static const char *const paths[][2] = {{"a/2021-03-14_rain.txt", "2021-03-14"},
                                           {"rain_20210314_0007.txt", "2021-03-14"},
                                           {"news20210314.txt", "2021-03-14"},
                                           {"2021/03/14/7.txt", "2021-03-14"},
                                           {"2021/3/14/sport/a.txt", "2021-03-14"},
                                           {"2021/03/14.txt", "2021-03-14"},
                                           {"2021/March/14/a.txt", "2021-03-14"},
                                           {"2021-03-14/wire/a.txt", "2021-03-14"},
                                           {"14.03.2021 rain.txt", "2021-03-14"},
                                           {"2021/03/rain.txt", "2021-03-01"},
                                           {"2021_03/14/a.txt", "2021-03-14"},
                                           {"2021.txt", ""},
                                           {"2021/12.txt", ""},
                                           {"corpus_2021-03-14/a.txt", ""},
                                           {"2021-03-14/a/b/c/d.txt", ""},
                                           {"Rain (2021-03-14 10_00_00).html", ""},
                                           {"9f20210314e77ab0c3.txt", ""},
                                           {"120210314.txt", ""},
                                           {"batch 3 14 21.txt", ""}};
    buffer scratch = {0};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        check_found(date_in_path(span_of(paths[i][0]), &scratch), paths[i][0], paths[i][1]);
    static const char *const urls[][2] = {
        {"https://a.example/world/2021/mar/14/rain", "2021-03-14"},
        {"https://a.example/2021/03/14/the-6-june-1944-landings/", "2021-03-14"},
        {"https://a.example/rain-2021-03-14/", "2021-03-14"},
        {"https://a.example/2021/03/rain/", ""},
        {"https://a.example/the-6-june-1944-landings", ""},
        {"https://a.example/rain?seen=2021-03-14", ""}};
    for (size_t i = 0; i < COUNT_OF(urls); i++)
        check_found(date_in_url(span_of(urls[i][0]), &scratch), urls[i][0], urls[i][1]);
    buffer_free(&scratch);
}

SUITE(CASE(local_spellings_agree), CASE(a_disputed_month_is_settled_by_the_text_or_not_read),
      CASE(other_calendars_need_evidence), CASE(numbers_are_told_apart),
      CASE(a_short_year_is_never_in_the_future), CASE(a_date_is_found_in_a_line_or_a_path),
      CASE(usual_spellings_of_a_day_agree), CASE(usual_spellings_of_a_moment_agree), CASE(zones_are_not_utc),
      CASE(nonsense_is_not_read_in_part), CASE(an_ambiguous_date_has_two_readings),
      CASE(what_the_c_library_writes_is_read_back));
