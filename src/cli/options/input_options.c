#include "cli/options/input_options.h"

#include "cli/output/terminal.h"
#include "input/formats/records/fields.h"
#include "input/formats/streams/charset.h"

const option options_input[] = {
    {"format", OPTION_CHOICE, "auto|json|csv|text|lines|html|feed|xml|vertical", "auto",
     .help = "what the files hold"},
    {"field", OPTION_TEXT, "FIELD=NAME", .help = "the files' name for text, title, time, id, source or url"},
    {"encoding", OPTION_TEXT, "NAME", .setting = true,
     .help = "the encoding of files that are not UTF-8, such as windows-1252"},
    {"date-order", OPTION_CHOICE, "auto|dmy|mdy", "auto", .setting = true,
     .help = "whether 03/04/2021 begins with the day or the month"},
    {"calendar", OPTION_CHOICE, "auto|gregorian|buddhist|persian|islamic|roc", "auto", .setting = true,
     .help = "the calendar of years such as 2563 and 1399"},
    {0}};

static status read_field(const char *text, input_config *config, error *err)
{
    span name = span_of(text), wanted = span_trim(span_split(&name, '='));
    for (field f = 0; f < FIELD_COUNT; f++)
        if (name.size && span_is(wanted, field_name(f))) {
            config->field_names[f] = name.data;
            return OK;
        }
    return fail(err, ERR_USAGE,
                "--field is \"%s\"; it takes FIELD=NAME, where FIELD is text, title, time, id, source or url",
                text);
}

status input_options_read(const args *a, input_config *config, error *err)
{
    *config = (input_config){.format = (input_format)args_choice(a, "format"),
                             .encoding = args_text(a, "encoding"),
                             .date_order = (date_order)args_choice(a, "date-order"),
                             .calendar = (date_calendar)args_choice(a, "calendar")};
    if (config->encoding && !charset_is_known(span_of(config->encoding)))
        return fail(err, ERR_USAGE,
                    "--encoding \"%s\" is unknown; it takes a name such as windows-1252 or utf-16le",
                    config->encoding);
    const char *text;
    for (size_t n = 0; (text = args_nth(a, "field", n)); n++)
        TRY(read_field(text, config, err));
    return OK;
}

void print_input_notice(void *context, const error *why)
{
    (void)context;
    print_notice("%s", why->message);
}

void print_account(FILE *to, const input_account *account)
{
    buffer lines = {0};
    account_describe(account, &lines);
    for (span rest = buffer_span(&lines); rest.size; fputc('\n', to))
        print_text(to, span_split(&rest, '\n'));
    buffer_free(&lines);
}
