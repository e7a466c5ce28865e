#include "formats/date_names.h"

#include "base/memory.h"
#include "base/scan.h"

#include <unicode/ucal.h>
#include <unicode/ustring.h>

/* English, German, Dutch, Scandinavian, French, Spanish, Portuguese, Italian and Russian. */
static const char *const months[] = {
    "jan january januar jän jänner januari janv janvier ene enero janeiro gen gennaio янв января",
    "feb february februar februari fév févr février febrero fev fevereiro febbraio фев февраля",
    "mar march mär märz mrz mrt maart mars marts marzo março мар марта",
    "apr april avr avril abr abril aprile апр апреля",
    "may mai mei maj mayo maio mag maggio май мая",
    "jun june juni juin junio junho giu giugno июн июня",
    "jul july juli juil juillet julio julho lug luglio июл июля",
    "aug august augustus augusti août aoû ago agosto авг августа",
    "sep sept september septembre septiembre set setembro settembre сен сентября",
    "oct october okt oktober octobre octubre out outubro ott ottobre окт октября",
    "nov november novembre noviembre novembro ноя ноября",
    "dec december dez dezember des desember déc décembre dic diciembre dezembro dicembre дек декабря",
};

int month_named(span word)
{
    for (size_t month = 0; month < COUNT_OF(months); month++)
        if (span_among(word, months[month]) >= 0)
            return (int)month + 1;
    return 0;
}

bool is_date_filler(span word)
{
    return span_among(word,
                      "t mon tue tues wed thu thur thurs fri sat sun monday tuesday wednesday thursday "
                      "friday saturday sunday at on of the st nd rd th "
                      "mo di mi do fr sa so montag dienstag mittwoch donnerstag freitag samstag "
                      "sonntag um uhr ma wo vr za zo om "
                      "lun mer jeu ven sam dim lundi mardi mercredi jeudi vendredi samedi dimanche le "
                      "er à mié jue vie sáb dom lunes martes miércoles jueves viernes sábado domingo de "
                      "seg ter qua qui sex sab às gio пн вт ср чт пт сб вс г в") >= 0;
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
