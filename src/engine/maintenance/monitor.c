#include "engine/maintenance/monitor.h"

#include "base/memory.h"
#include "engine/events/webhook.h"
#include "keep/store/notes.h"
#include "meaning/inventory/inventory.h"
#include "serve/wire/curve.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

/* A sanitizer's shadow memory is not the engine's. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define HAS_SANITIZER true
#else
#define HAS_SANITIZER false
#endif

uint64_t monitor_resident_bytes(void)
{
    char line[128] = "", *second;
    FILE *file = fopen("/proc/self/statm", "re");
    if (file && !fgets(line, sizeof line, file))
        line[0] = '\0';
    if (file)
        fclose(file);
    strtoull(line, &second, 10);
    return strtoull(second, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE);
}

static void check_kept(const char *dir, const database_schema *schema, health_registry *health)
{
    error why;
    if (database_check_kept(dir, schema, &why) == OK)
        health_clear(health, HEALTH_STORAGE, schema->file);
    else
        health_raise(health, HEALTH_STORAGE, schema->file, "%s", why.message);
}

static void check_refused_alerts(const char *dir, health_registry *health)
{
    series_list refused;
    series_read(&refused_series, dir, &refused, NULL);
    if (refused.count)
        health_raise(
            health, HEALTH_WEBHOOK, "refused",
            "the webhook has refused %zu alert%s; check --webhook-format, then run `sensewire resend`",
            refused.count, refused.count == 1 ? "" : "s");
    else
        health_clear(health, HEALTH_WEBHOOK, "refused");
    free(refused.numbers);
}

void monitor_folder(const char *dir, health_registry *health)
{
    check_kept(dir, &notes_schema, health);
    check_kept(dir, &inventory_schema, health);
    check_refused_alerts(dir, health);
}

static void check_memory(const engine_config *config)
{
    uint64_t resident_bytes = monitor_resident_bytes();
    if (resident_bytes > config->settings.memory_bytes && !HAS_SANITIZER)
        health_raise(config->health, HEALTH_MEMORY, "resident",
                     "the engine holds %" PRIu64 " MiB, and --memory is %zu MiB", resident_bytes / MIB,
                     config->settings.memory_bytes / MIB);
    else
        health_clear(config->health, HEALTH_MEMORY, "resident");
}

static void check_allow_list(const engine_config *config)
{
    error why;
    if (config->allow_path && curve_read_rights(config->allow_path, NULL, &(unsigned){0}, &why) != OK)
        health_raise(config->health, HEALTH_ACCESS, "allow", "%s; no key is let in until that is mended",
                     why.message);
    else
        health_clear(config->health, HEALTH_ACCESS, "allow");
}

void monitor_engine(const engine_config *config)
{
    monitor_folder(config->dir, config->health);
    check_memory(config);
    check_allow_list(config);
}
