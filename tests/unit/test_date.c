#include "base/hash.h"
#include "base/memory.h"
#include "formats/date.h"
#include "support/suite.h"

#include <stdio.h>
#include <time.h>

static void check_all(const char *spellings, const char *expected)
{
    for (size_t size; (size = strcspn(spellings, "|")); spellings += size + (spellings[size] != '\0')) {
        time_text got = time_format(date_parse((span){spellings, size}));
        if (strcmp(got.text, expected) != 0)
            fprintf(stderr, "\n\"%.*s\" gave \"%s\"", (int)size, spellings, got.text);
        CU_ASSERT_STRING_EQUAL(got.text, expected);
    }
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
        check_all(mail, expected.text);
        check_all(spoken, expected.text);
        check_all(expected.text, expected.text);
    }
}

SUITE(CASE(usual_spellings_of_a_day_agree), CASE(usual_spellings_of_a_moment_agree), CASE(zones_are_not_utc),
      CASE(nonsense_is_not_read_in_part), CASE(an_ambiguous_date_has_two_readings),
      CASE(what_the_c_library_writes_is_read_back));
