#include "base/health.h"
#include "base/record.h"
#include "support/suite.h"

static unsigned lines_logged;

__attribute__((format(printf, 1, 2))) static void count_line(const char *format, ...)
{
    (void)format;
    lines_logged++;
}

static bool shows(health_registry *h, const char *trouble, size_t count, int64_t broker_faults)
{
    json_object *out = json_object_new_object();
    health_describe(h, out);
    bool is_so = span_equal(record_text(out, "trouble"), span_of(trouble)) &&
                 record_count(out, "troubles") == count &&
                 record_integer(json_object_object_get(out, "faults"), "broker") == broker_faults;
    json_object_put(out);
    return is_so;
}

static void a_fault_is_logged_as_it_begins_and_ends(void)
{
    health_registry *h = health_new(count_line);
    lines_logged = 0;
    health_clear(h, HEALTH_BROKER, "link");
    for (int attempt = 1; attempt <= 3; attempt++)
        health_raise(h, HEALTH_BROKER, "link", "attempt %d failed", attempt);
    CU_ASSERT(shows(h, "attempt 3 failed", 1, 1) && lines_logged == 1 && health_check_ready(h, NULL) == OK);
    health_clear(h, HEALTH_BROKER, "link");
    health_clear(h, HEALTH_BROKER, "link");
    CU_ASSERT(shows(h, "", 0, 1) && lines_logged == 2);
    health_free(h);
}

static void every_incident_is_counted_but_a_flood_is_one_line(void)
{
    health_registry *h = health_new(count_line);
    lines_logged = 0;
    for (int i = 0; i < 100; i++)
        health_incident(h, HEALTH_BROKER, "gap", "lost %d", i);
    CU_ASSERT(shows(h, "lost 99", 1, 100) && lines_logged == 1);
    health_free(h);
}

static void the_most_serious_lasting_fault_comes_first(void)
{
    health_registry *h = health_new(NULL);
    health_incident(h, HEALTH_LEARNER, "entry", "set aside");
    health_raise(h, HEALTH_WEBHOOK, "post", "404");
    CU_ASSERT(shows(h, "404", 2, 0) && health_check_ready(h, NULL) == OK);
    health_raise(h, HEALTH_JOURNAL, "write", "full \xff");
    CU_ASSERT(shows(h, "full ", 3, 0) && health_check_ready(h, NULL) == ERR_BUSY);
    health_free(h);
}

SUITE(CASE(a_fault_is_logged_as_it_begins_and_ends), CASE(every_incident_is_counted_but_a_flood_is_one_line),
      CASE(the_most_serious_lasting_fault_comes_first));
