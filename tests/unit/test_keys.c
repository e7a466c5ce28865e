#include "store/keys.h"
#include "support/suite.h"

enum { HORIZON = 100 };

static keys *open_at(const char *dir, uint64_t count)
{
    keys *k;
    REQUIRE(keys_open(dir, &(keys_config){.count = count, .horizon = HORIZON}, &k, NULL) == OK);
    return k;
}

static void add_up_to(keys *k, uint64_t from, uint64_t to)
{
    for (uint64_t n = from; n < to; n++)
        REQUIRE(keys_add(k, (content_key){{n, 0}}, n + 1, NULL) == OK);
    REQUIRE(keys_sync(k, NULL) == OK);
}

static bool knows(keys *k, uint64_t n)
{
    bool known;
    uint64_t story;
    REQUIRE(keys_find(k, (content_key){{n, 0}}, &known, &story, NULL) == OK);
    CU_ASSERT(!known || story == n + 1);
    return known;
}

static bool same_key(document a, document b)
{
    content_key x = content_key_of(&a), y = content_key_of(&b);
    return x.halves[0] == y.halves[0] && x.halves[1] == y.halves[1];
}

static void a_key_is_of_title_and_text_alone(void)
{
    document doc = {.title = span_of("ab"), .text = span_of("c")};
    CU_ASSERT(
        same_key(doc, (document){span_of("id"), span_of("source"), span_of("url"), doc.title, doc.text, 5}));
    CU_ASSERT(!same_key(doc, (document){.title = span_of("a"), .text = span_of("bc")}));
    CU_ASSERT(!same_key(doc, (document){.title = doc.text, .text = doc.title}));
}

static void opening_goes_back_to_the_checkpoints_count(void)
{
    const char *dir = suite_folder();
    keys *k = open_at(dir, 0);
    add_up_to(k, 0, 20);
    keys_close(k);
    k = open_at(dir, 10);
    add_up_to(k, 50, 70);
    CU_ASSERT(knows(k, 9) && !knows(k, 10) && knows(k, 69));
    keys_close(k);
    CU_ASSERT_EQUAL(keys_open(dir, &(keys_config){.count = 31, .horizon = HORIZON}, &k, NULL), ERR_CORRUPT);
}

static void the_horizon_is_exact_and_the_file_stays_bounded(void)
{
    const char *dir = suite_folder();
    keys *k = open_at(dir, 0);
    for (uint64_t n = 0; n < 500; n += 50)
        add_up_to(k, n, n + 50);
    CU_ASSERT(knows(k, 400) && !knows(k, 399));
    keys_close(k);
    k = open_at(dir, 450);
    CU_ASSERT(knows(k, 350) && !knows(k, 349));
    keys_close(k);

    sqlite3 *db;
    sqlite3_stmt *count;
    REQUIRE(database_open(dir, &keys_schema, DATABASE_READ, &db, NULL) == OK);
    REQUIRE(database_prepare(db, "SELECT count(*) FROM keys", &count, NULL) == OK &&
            sqlite3_step(count) == SQLITE_ROW);
    CU_ASSERT(sqlite3_column_int(count, 0) <= 2 * HORIZON);
    database_close(db);
}

SUITE(CASE(a_key_is_of_title_and_text_alone), CASE(opening_goes_back_to_the_checkpoints_count),
      CASE(the_horizon_is_exact_and_the_file_stays_bounded));
