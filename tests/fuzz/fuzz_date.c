#include "input/formats/dates/date.h"
#include "input/formats/dates/date_search.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int64_t time_s = date_parse((span){(const char *)data, size});
    time_text written = time_format(time_s);
    assert(time_s == TIME_NONE || date_parse(span_of(written.text)) == time_s);

    span text = {(const char *)data, size};
    date_readings readings =
        date_read(text, &(date_context){1700000000, (date_calendar)(size % (CALENDAR_ROC + 1)), text});
    assert(readings.day_first_s == TIME_NONE || time_is_possible(readings.day_first_s));
    span found = date_in_line(text);
    assert(!found.size || date_is_read(date_read(found, NULL)));
    buffer scratch = {0};
    date_in_path(text, &scratch);
    date_in_url(text, &scratch);
    buffer_free(&scratch);
    return 0;
}
