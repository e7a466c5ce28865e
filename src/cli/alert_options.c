#include "cli/alert_options.h"

const option options_alerts[] = {
    {"alert-budget", OPTION_INTEGER, "N", "20", "the most alerts in a calendar month, watched words aside", 0,
     100000, .setting = true},
    {"webhook", OPTION_TEXT, "URL", NULL, "post each new alert there as JSON", .setting = true},
    {0},
};

alert_settings alert_settings_of(const args *a)
{
    return (alert_settings){(uint32_t)args_integer(a, "alert-budget"), args_text(a, "webhook")};
}
