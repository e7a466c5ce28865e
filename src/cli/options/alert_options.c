#include "cli/options/alert_options.h"

const option options_alerts[] = {
    {"alert-budget", OPTION_INTEGER, "N", "20", "the most alerts in a calendar month, watched words aside", 0,
     100000, .setting = true},
    {0},
};

const option options_webhook[] = {
    {"webhook", OPTION_TEXT, "URL", NULL, "post alerts there", .setting = true},
    {"webhook-format", OPTION_CHOICE, "auto|json|slack|discord|google-chat|teams", "auto",
     "what the receiver takes; auto goes by the URL's host", .setting = true},
    {0},
};

alert_settings alert_settings_of(const args *a)
{
    return (alert_settings){(uint32_t)args_integer(a, "alert-budget")};
}

webhook_config webhook_config_of(const args *a)
{
    return (webhook_config){args_text(a, "webhook"), (webhook_format)args_choice(a, "webhook-format")};
}
