#include "cli/options/engine_options.h"

#include "base/budget.h"
#include "cli/options/alert_options.h"
#include "cli/output/terminal.h"
#include "serve/wire/endpoint.h"

#include <ctype.h>
#include <sched.h>

enum { WORKERS_MAX = 64, DISK_BYTES_MIN = 16 << 20 };

const option options_workers[] = {
    {"workers", OPTION_INTEGER, "N", NULL,
     "threads to work with (default: one for each core, as far as memory allows)", 1, WORKERS_MAX, true},
    {0}};

const option options_engine[] = {
    {"memory", OPTION_SIZE, "SIZE", "1G", "the memory budget; the folder remembers it", BUDGET_BYTES_MIN,
     0x1p40, true},
    {"disk", OPTION_SIZE, "SIZE", NULL,
     "drop the oldest stories' text to keep the archive within this; 0 keeps all (default); the folder "
     "remembers it",
     0, 0x1p44, true},
    {"half-life", OPTION_NUMBER, "DAYS", "730", "how fast old text fades; fixed by the first run", 0.01, 1e7,
     true},
    {"period", OPTION_CHOICE, "day|week|month", "week", "the step of history; fixed by the first run",
     .setting = true},
    {"seed", OPTION_INTEGER, "N", "1", "the random seed; fixed by the first run", 0, 0x1p53, true},
    {"language", OPTION_TEXT, "CODE", NULL, "keep one language, such as en; fixed by the first run",
     .setting = true},
    {"skip-damage", OPTION_FLAG, .help = "go on without a damaged part of the journal, or a lost database"},
    {0}};

const option options_connect[] = {
    {"connect", OPTION_TEXT, "ENDPOINT", NULL,
     "the engine's tcp://HOST:PORT or ipc://PATH, in place of --dir", .setting = true},
    {"key", OPTION_TEXT, "FILE", NULL, "this client's secret key, from keygen", .setting = true},
    {"server-key", OPTION_TEXT, "FILE", NULL, "the engine's public key", .setting = true},
    {0}};

unsigned workers_of(const args *a)
{
    return args_given(a, "workers") ? (unsigned)args_integer(a, "workers") : workers_available();
}

unsigned workers_available(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)MIN(CPU_COUNT(&cores), WORKERS_MAX)
                                                           : 1;
}

static unsigned chosen_settings(const args *a)
{
    return args_given(a, "half-life") * SETTING_HALF_LIFE | args_given(a, "period") * SETTING_PERIOD |
           args_given(a, "seed") * SETTING_SEED | args_given(a, "language") * SETTING_LANGUAGE |
           args_given(a, "memory") * SETTING_MEMORY | args_given(a, "disk") * SETTING_DISK;
}

status engine_config_of(const args *a, engine_config *out, error *err)
{
    *out = (engine_config){.dir = args_text(a, "dir"),
                           .settings = {.half_life_days = args_number(a, "half-life"),
                                        .period = (period_kind)args_choice(a, "period"),
                                        .seed = (uint64_t)args_integer(a, "seed"),
                                        .memory_bytes = args_size(a, "memory"),
                                        .disk_bytes = args_given(a, "disk") ? args_size(a, "disk") : 0},
                           .chosen = chosen_settings(a),
                           .workers = workers_of(a),
                           .workers_are_chosen = args_given(a, "workers"),
                           .alerts = alert_settings_of(a),
                           .skips_damage = args_flag(a, "skip-damage"),
                           .warn = print_notice};
    if (out->settings.disk_bytes > 0 && out->settings.disk_bytes < DISK_BYTES_MIN)
        return fail(err, ERR_USAGE, "--disk is %zu bytes; it takes %dM or more, or 0 for no limit",
                    out->settings.disk_bytes, DISK_BYTES_MIN >> 20);
    span language = span_of(args_text(a, "language"));
    if (language.size >= sizeof out->settings.language)
        return fail(err, ERR_USAGE, "--language is \"%s\"; it takes a code such as en", language.data);
    for (size_t i = 0; i < language.size; i++)
        out->settings.language[i] = (char)tolower((unsigned char)language.data[i]);
    return OK;
}

address address_of(const args *a)
{
    return (address){.dir = args_text(a, "dir"),
                     .endpoint = args_text(a, "connect"),
                     .key_path = args_text(a, "key"),
                     .server_key_path = args_text(a, "server-key")};
}

void note_absent_engine(const address *to)
{
    if (!to->endpoint && !folder_is_served(to->dir))
        print_notice("waiting for an engine to serve %s", to->dir);
}
