#include "cli/options/args.h"

#include "base/memory.h"
#include "cli/options/settings_file.h"

#include <assert.h>
#include <ctype.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { OPTIONS_MAX = 64, FIRST_CODE = 256 };

const option options_dir[] = {
    {"dir", OPTION_TEXT, "DIR", "sensewire-data", "the data folder", .setting = true}, {0}};
const option options_json[] = {{"json", OPTION_FLAG, .help = "print one JSON object a line"}, {0}};
static const option options_everywhere[] = {
    {"config", OPTION_TEXT, "FILE", NULL, "read settings from lines of NAME = VALUE", .setting = true},
    {"help", OPTION_FLAG, .help = "print this help"},
    {0}};

typedef struct {
    const option *opt;
    char *text;
} given;

struct args {
    const verb *verb;
    given *values;
    size_t value_count, value_capacity;
    char **operands;
    size_t operand_count;
};

const option *verb_option(const verb *v, size_t n)
{
    for (size_t list = 0; list <= OPTION_LISTS_MAX; list++)
        for (const option *o = list < OPTION_LISTS_MAX ? v->options[list] : options_everywhere; o && o->name;
             o++)
            if (n-- == 0)
                return o;
    return NULL;
}

bool option_is_everywhere(const option *o)
{
    for (const option *common = options_everywhere; common->name; common++)
        if (common == o)
            return true;
    return false;
}

variable_name option_variable(const option *o)
{
    variable_name name;
    snprintf(name.text, sizeof name.text, "SENSEWIRE_%s", o->name);
    for (char *c = name.text; *c; c++)
        *c = (char)(*c == '-' ? '_' : toupper((unsigned char)*c));
    return name;
}

static const option *find_option(const verb *v, const char *name)
{
    const option *o;
    for (size_t n = 0; (o = verb_option(v, n)) && strcmp(o->name, name) != 0; n++) {
    }
    return o;
}

/* The place of the text among words parted by '|', or NAN. */
static double place_among(const char *words, const char *text)
{
    for (int place = 0;; place++) {
        size_t size = strcspn(words, "|");
        if (size == strlen(text) && strncasecmp(words, text, size) == 0)
            return place;
        if (!words[size])
            return NAN;
        words += size + 1;
    }
}

/* The text as a number of the option's type, or NAN. */
static double number_of(const option *o, const char *text)
{
    if (o->type == OPTION_FLAG)
        return fmod(place_among("0|1|false|true|no|yes|off|on", text), 2);
    if (o->type == OPTION_CHOICE)
        return place_among(o->value, text);
    char *end;
    double value = strtod(text, &end);
    if (end == text)
        return NAN;
    static const char units[] = "KMGT";
    const char *unit = o->type == OPTION_SIZE && *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    if (unit && !isnan(place_among("|B|iB", end + 1)))
        return ldexp(value, 10 * (int)(unit - units + 1));
    return *end || (o->type != OPTION_NUMBER && value != floor(value)) ? NAN : value;
}

static status check_value(const option *o, const char *text, error *err)
{
    if (o->type == OPTION_TEXT)
        return *text ? OK : fail(err, ERR_USAGE, "--%s needs a value", o->name);
    double value = number_of(o, text);
    if (o->type == OPTION_FLAG || o->type == OPTION_CHOICE) {
        const char *words = o->type == OPTION_FLAG ? "true|false" : o->value;
        return isnan(value) ? fail(err, ERR_USAGE, "--%s is \"%s\"; it takes %s", o->name, text, words) : OK;
    }
    if (value >= o->min && value <= o->max)
        return OK;
    if (o->type == OPTION_SIZE)
        return fail(err, ERR_USAGE, "--%s is \"%s\"; it takes a size from %.16gM to %.16gG", o->name, text,
                    o->min / MIB, o->max / MIB / 1024);
    return fail(err, ERR_USAGE, "--%s is \"%s\"; it takes a %snumber from %.16g to %.16g", o->name, text,
                o->type == OPTION_INTEGER ? "whole " : "", o->min, o->max);
}

static status add_value(args *a, const option *o, const char *text, error *err)
{
    TRY(check_value(o, text, err));
    RESERVE(a->values, a->value_capacity, a->value_count + 1);
    a->values[a->value_count++] = (given){o, memory_printf("%s", text)};
    return OK;
}

static status read_flags(args *a, int argc, char **argv, error *err)
{
    struct option table[OPTIONS_MAX + 1] = {0};
    const option *o;
    for (int n = 0; (o = verb_option(a->verb, (size_t)n)); n++) {
        assert(n < OPTIONS_MAX);
        table[n] = (struct option){o->name, o->type != OPTION_FLAG, NULL, FIRST_CODE + n};
    }
    /* The leading '-' hands over operands in their place, so argv[at] is always the argument in hand. */
    for (int at = 1, code; (code = getopt_long(argc, argv, "-:h", table, NULL)) != -1; at = optind) {
        if (code == 1) {
            a->operands[a->operand_count++] = optarg;
            continue;
        }
        if (code == ':')
            return fail(err, ERR_USAGE, "%s needs a value", argv[at]);
        o = code == 'h'          ? find_option(a->verb, "help")
            : code >= FIRST_CODE ? verb_option(a->verb, (size_t)code - FIRST_CODE)
                                 : NULL;
        /* Abbreviations are refused, so that a new option never breaks a script. */
        if (!o || (code != 'h' && strcspn(argv[at] + 2, "=") != strlen(o->name)))
            return fail(err, ERR_USAGE, "%s has no option %s", a->verb->name, argv[at]);
        TRY(add_value(a, o, o->type == OPTION_FLAG ? "true" : optarg, err));
    }
    while (optind < argc)
        a->operands[a->operand_count++] = argv[optind++];
    return OK;
}

static status read_environment(args *a, error *err)
{
    const option *o;
    status st = OK;
    for (size_t n = 0; st == OK && (o = verb_option(a->verb, n)); n++) {
        variable_name name = option_variable(o);
        const char *text = getenv(name.text);
        if (o->setting && text && *text && !args_given(a, o->name) && (st = add_value(a, o, text, err)) != OK)
            error_place(err, "%s", name.text);
    }
    return st;
}

typedef struct {
    args *args;
    size_t stronger_count; /* The values that came from flags and the environment. */
} file_reader;

/* One file serves every verb, so a setting that only other verbs have is passed over. */
static status take_setting(void *context, const char *name, const char *text, error *err)
{
    file_reader *reader = context;
    const option *o = find_option(reader->args->verb, name);
    if (o && option_is_everywhere(o))
        return fail(err, ERR_USAGE, "\"%s\" cannot be set in a settings file", name);
    if (o && o->setting) {
        for (size_t i = 0; i < reader->stronger_count; i++)
            if (reader->args->values[i].opt == o)
                return OK;
        return add_value(reader->args, o, text, err);
    }
    for (const verb *const *v = verbs; *v; v++)
        if ((o = find_option(*v, name)) && o->setting)
            return OK;
    return fail(err, ERR_USAGE, "there is no setting \"%s\"", name);
}

status args_parse(const verb *v, int argc, char **argv, args **out, error *err)
{
    args *a = *out = NEW(args, 1);
    a->verb = v;
    a->operands = NEW(char *, (size_t)argc);
    TRY(read_flags(a, argc, argv, err));
    if (args_flag(a, "help"))
        return OK;
    if (a->operand_count < v->operands_min)
        return fail(err, ERR_USAGE, "%s needs %s", v->name, v->operands);
    if (a->operand_count > v->operands_max)
        return fail(err, ERR_USAGE, "%s does not expect \"%s\"; put quotes around a phrase", v->name,
                    a->operands[v->operands_max]);
    TRY(read_environment(a, err));
    const char *path = args_text(a, "config");
    return path ? settings_file_read(path, take_setting, &(file_reader){a, a->value_count}, err) : OK;
}

void args_free(args *a)
{
    for (size_t i = 0; i < a->value_count; i++)
        free(a->values[i].text);
    free(a->values);
    free(a->operands);
    free(a);
}

static const option *known_option(const args *a, const char *name)
{
    const option *o = find_option(a->verb, name);
    assert(o);
    return o;
}

const char *args_nth(const args *a, const char *name, size_t n)
{
    const option *o = known_option(a, name);
    for (size_t i = 0; i < a->value_count; i++)
        if (a->values[i].opt == o && n-- == 0)
            return a->values[i].text;
    return NULL;
}

bool args_given(const args *a, const char *name)
{
    return args_nth(a, name, 0) != NULL;
}

const char *args_text(const args *a, const char *name)
{
    const option *o = known_option(a, name);
    for (size_t i = a->value_count; i-- > 0;)
        if (a->values[i].opt == o)
            return a->values[i].text;
    return o->fallback;
}

double args_number(const args *a, const char *name)
{
    const char *text = args_text(a, name);
    return text ? number_of(known_option(a, name), text) : 0;
}

bool args_flag(const args *a, const char *name)
{
    return args_number(a, name) != 0;
}

int64_t args_integer(const args *a, const char *name)
{
    return (int64_t)args_number(a, name);
}

size_t args_size(const args *a, const char *name)
{
    return (size_t)args_number(a, name);
}

int args_choice(const args *a, const char *name)
{
    return (int)args_number(a, name);
}

size_t args_operand_count(const args *a)
{
    return a->operand_count;
}

const char *const *args_operands(const args *a)
{
    return (const char *const *)a->operands;
}
