/* The public library, where it needs no engine. tests/system runs its example against one. */
#include "sensewire/sensewire.h"
#include "support/suite.h"

#include <string.h>

static void an_address_names_one_place(void)
{
    sensewire_producer *p;
    sensewire_subscriber *s;
    sensewire_error err;
    CU_ASSERT_EQUAL(sensewire_producer_new(&(sensewire_address){0}, &p, &err), SENSEWIRE_USAGE);
    CU_ASSERT(!p && err.code == SENSEWIRE_USAGE && strstr(err.message, "dir"));
    CU_ASSERT_EQUAL(sensewire_subscriber_new(&(sensewire_address){.endpoint = "nowhere"}, NULL, &s, NULL),
                    SENSEWIRE_USAGE);
    CU_ASSERT_PTR_NULL(s);
}

static void a_bad_document_and_an_absent_engine_are_told_apart(void)
{
    sensewire_producer *p;
    sensewire_address engine = {.dir = suite_folder(), .timeout_s = 0.02};
    REQUIRE(sensewire_producer_new(&engine, &p, NULL) == SENSEWIRE_OK);
    CU_ASSERT_EQUAL(sensewire_producer_add(p, &(sensewire_document){.text = "caf\xe9"}, NULL),
                    SENSEWIRE_INVALID);
    CU_ASSERT_EQUAL(sensewire_producer_add(p, &(sensewire_document){.title = "Fine"}, NULL), SENSEWIRE_OK);
    CU_ASSERT_EQUAL(sensewire_producer_wait(p, NULL), SENSEWIRE_TIMEOUT);
    sensewire_producer_free(p);
}

static void a_subscriber_without_an_engine_times_out(void)
{
    sensewire_subscriber *s;
    sensewire_address engine = {.dir = suite_folder(), .timeout_s = 0.02};
    sensewire_subscription wanted = {.words = (const char *[]){"bank"}, .word_count = 1};
    REQUIRE(sensewire_subscriber_new(&engine, &wanted, &s, NULL) == SENSEWIRE_OK);
    sensewire_update update;
    CU_ASSERT_EQUAL(sensewire_subscriber_next(s, 0, &update, NULL), SENSEWIRE_TIMEOUT);
    CU_ASSERT_EQUAL(update.kind, SENSEWIRE_NOTHING);
    char *answer;
    CU_ASSERT_EQUAL(sensewire_subscriber_query(s, "names", NULL, &answer, NULL), SENSEWIRE_TIMEOUT);
    CU_ASSERT_PTR_NULL(answer);
    sensewire_subscriber_free(s);
}

static void a_failed_query_has_no_answer(void)
{
    sensewire_model *m = sensewire_model_new(suite_folder());
    char *answer;
    CU_ASSERT_EQUAL(sensewire_model_query(m, "senses", "{\"word\": \"bank\"}", &answer, NULL),
                    SENSEWIRE_NOT_FOUND);
    CU_ASSERT_EQUAL(sensewire_model_query(m, "senses", "bank", &answer, NULL), SENSEWIRE_USAGE);
    CU_ASSERT_EQUAL(sensewire_model_query(m, "nonsense", NULL, &answer, NULL), SENSEWIRE_USAGE);
    CU_ASSERT_PTR_NULL(answer);
    sensewire_model_free(m);
}

SUITE(CASE(an_address_names_one_place), CASE(a_bad_document_and_an_absent_engine_are_told_apart),
      CASE(a_subscriber_without_an_engine_times_out), CASE(a_failed_query_has_no_answer));
