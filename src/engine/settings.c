#include "engine/settings.h"

#include "base/budget.h"
#include "keep/store/sealed.h"

#include <inttypes.h>
#include <math.h>

#define FIXED "; leave the option out, or use a new folder"

static const sealed_format format = {"settings file", "SWSETTNG", 2};

/* It opened with the version of the rules for tokens, and always had a limit for the disk. */
static const sealed_format format_1 = {"settings file", "SWSETTNG", 1};
#define FORMAT_1_DISK_BYTES ((size_t)8 << 30)

static void put_settings(const void *context, sink *out)
{
    const settings *s = context;
    put_u32(out, s->period);
    put_f64(out, s->half_life_days);
    put_u64(out, s->seed);
    put_u64(out, s->memory_bytes);
    put_u64(out, s->disk_bytes);
    put_bytes(out, s->language, sizeof s->language);
    put_bytes(out, s->icu_version, sizeof s->icu_version);
}

static status get_settings(source *in, settings *s, error *err)
{
    uint32_t period = get_u32(in);
    s->half_life_days = get_f64(in);
    s->seed = get_u64(in);
    s->memory_bytes = get_u64(in);
    s->disk_bytes = get_u64(in);
    get_bytes(in, s->language, sizeof s->language);
    get_bytes(in, s->icu_version, sizeof s->icu_version);
    if (!source_require(in, period <= PERIOD_MONTH && isfinite(s->half_life_days) && s->half_life_days > 0 &&
                                s->memory_bytes >= BUDGET_BYTES_MIN && !s->language[sizeof s->language - 1] &&
                                !s->icu_version[sizeof s->icu_version - 1]))
        return fail(err, ERR_CORRUPT, "its values make no sense");
    s->period = (period_kind)period;
    return OK;
}

status settings_read(const char *dir, settings *out, error *err)
{
    char *path = memory_printf("%s/" SETTINGS_FILE, dir);
    sealed_file file;
    status st = sealed_open(path, &format, &file, err);
    bool is_format_1 = st == ERR_VERSION && sealed_open(path, &format_1, &file, NULL) == OK;
    if (st == OK || is_format_1) {
        source in = sealed_body(&file);
        if (is_format_1)
            get_u32(&in);
        if ((st = get_settings(&in, out, err)) != OK)
            error_place(err, "%s", path);
        if (is_format_1 && out->disk_bytes == FORMAT_1_DISK_BYTES)
            out->disk_bytes = 0;
        sealed_close(&file);
    }
    free(path);
    return st;
}

status settings_write(const char *dir, const settings *s, error *err)
{
    char *path = memory_printf("%s/" SETTINGS_FILE, dir);
    status st = sealed_write(path, &format, put_settings, s, err);
    free(path);
    return st;
}

const char *settings_period_name(period_kind period)
{
    return period == PERIOD_DAY ? "day" : period == PERIOD_WEEK ? "week" : "month";
}

bool settings_equal(const settings *a, const settings *b)
{
    return sealed_hash(put_settings, a, NULL) == sealed_hash(put_settings, b, NULL);
}

status settings_check(const settings *stored, unsigned chosen, const settings *wanted, error *err)
{
    if (chosen & SETTING_HALF_LIFE && wanted->half_life_days != stored->half_life_days)
        return fail(err, ERR_USAGE, "--half-life is %g, but the model was made with %g" FIXED,
                    wanted->half_life_days, stored->half_life_days);
    if (chosen & SETTING_PERIOD && wanted->period != stored->period)
        return fail(err, ERR_USAGE, "--period is %s, but the model was made with %s" FIXED,
                    settings_period_name(wanted->period), settings_period_name(stored->period));
    if (chosen & SETTING_SEED && wanted->seed != stored->seed)
        return fail(err, ERR_USAGE, "--seed is %" PRIu64 ", but the model was made with %" PRIu64 FIXED,
                    wanted->seed, stored->seed);
    if (chosen & SETTING_LANGUAGE && strcmp(wanted->language, stored->language) != 0)
        return fail(err, ERR_USAGE, "--language is %s, but the model was made with %s" FIXED,
                    wanted->language, stored->language[0] ? stored->language : "every language");
    return OK;
}

void settings_merge(const settings *stored, unsigned chosen, settings *wanted)
{
    if (!(chosen & SETTING_HALF_LIFE))
        wanted->half_life_days = stored->half_life_days;
    if (!(chosen & SETTING_PERIOD))
        wanted->period = stored->period;
    if (!(chosen & SETTING_SEED))
        wanted->seed = stored->seed;
    if (!(chosen & SETTING_LANGUAGE))
        memcpy(wanted->language, stored->language, sizeof wanted->language);
    if (!(chosen & SETTING_MEMORY))
        wanted->memory_bytes = stored->memory_bytes;
    if (!(chosen & SETTING_DISK))
        wanted->disk_bytes = stored->disk_bytes;
}
