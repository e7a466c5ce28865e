/* Queries on planted vectors. The end-to-end tests cover those that need text. */
#include "base/hash.h"
#include "base/memory.h"
#include "base/record.h"
#include "keep/store/snapshot.h"
#include "learn/model/imported_model.h"
#include "serve/query/params.h"
#include "serve/query/query.h"
#include "support/suite.h"

#include <stdio.h>

enum { DIMENSIONS = 48, TOPICS = 12, TOPIC_WORDS = 50, NEW_IDS = 10000 };

typedef struct {
    const char *dir;
    imported_model *model;
    lexicon lex;
    uint64_t snapshots;
    query *q;
    json_object *answer;
    error err;
} fixture;

/* Publishes the lexicon with every atom succeeded `generations` times. */
static void publish(fixture *f, uint64_t generations)
{
    lexicon lex = f->lex;
    uint64_t *ids = NEW(uint64_t, lex.atom_count), *parents = NEW(uint64_t, lex.atom_count);
    for (uint32_t atom = 0; atom < lex.atom_count; atom++) {
        ids[atom] = lex.atom_ids[atom] + generations * NEW_IDS;
        parents[atom] = generations ? ids[atom] - NEW_IDS : 0;
    }
    lex.atom_ids = ids;
    lex.atom_parents = parents;
    CU_ASSERT(snapshot_write(f->dir, &(snapshot_info){++f->snapshots, .kind = SNAPSHOT_IMPORTED}, &lex,
                             NULL) == OK);
    free(ids);
    free(parents);
}

/* Topic t lies along axis t, and its words start with the t-th letter. "both" is in the first two. */
static fixture fixture_new(void)
{
    fixture f = {suite_folder(), .model = imported_model_new(DIMENSIONS)};
    rng r = {1};
    for (unsigned i = 0; i < TOPICS * TOPIC_WORDS; i++) {
        char word[16];
        float vector[DIMENSIONS];
        for (unsigned d = 0; d < DIMENSIONS; d++)
            vector[d] = 0.06f * rng_normal(&r) + (float)(d == i % TOPICS);
        snprintf(word, sizeof word, "%cword%u", 'a' + i % TOPICS, i / TOPICS);
        imported_model_add(f.model, span_of(word), vector);
    }
    imported_model_add(f.model, span_of("both"), (float[DIMENSIONS]){1, 1});
    imported_model_add(f.model, span_of("both_ways"), (float[DIMENSIONS]){0, 0, 1});
    imported_model_add(f.model, span_of("žluťoučký"), (float[DIMENSIONS]){0, 0, 0, 1});
    f.lex = *imported_model_learn(f.model, 1, NULL);
    publish(&f, 0);
    f.q = query_open(f.dir);
    return f;
}

static void fixture_free(fixture *f)
{
    json_object_put(f->answer);
    query_close(f->q);
    imported_model_free(f->model);
}

static status ask(fixture *f, const char *name, const char *json)
{
    json_object *given = json_tokener_parse(json);
    json_object_put(f->answer);
    status st = query_run(f->q, name, given, &f->answer, &f->err);
    json_object_put(given);
    return st;
}

static bool is(span text, const char *expected)
{
    return span_equal(text, span_of(expected));
}

static json_object *sense_of_topic(fixture *f, char letter)
{
    REQUIRE(ask(f, "senses", "{'word': 'both'}") == OK);
    json_object *sense;
    for (size_t i = 0;
         (sense = record_item(f->answer, "senses", i)) && record_text(sense, "label").data[0] != letter;)
        i++;
    REQUIRE(sense);
    return sense;
}

static status name_topic(fixture *f, char letter, const char *more)
{
    char *json =
        memory_printf("{'sense': '%s', %s}", record_text(sense_of_topic(f, letter), "id").data, more);
    status st = ask(f, "name", json);
    free(json);
    return st;
}

static void a_name_follows_its_sense_through_successions(void)
{
    fixture f = fixture_new();
    CU_ASSERT(name_topic(&f, 'a', "'name': 'first'") == OK);
    for (uint64_t generation = 1; generation <= 3; generation++) {
        publish(&f, generation);
        CU_ASSERT(record_integer(sense_of_topic(&f, 'a'), "atom") > (int64_t)generation * NEW_IDS);
        CU_ASSERT(is(record_text(sense_of_topic(&f, 'a'), "name"), "first"));
        CU_ASSERT(is(record_text(sense_of_topic(&f, 'b'), "name"), ""));
    }
    CU_ASSERT(name_topic(&f, 'a', "'name': 'second'") == OK);
    CU_ASSERT(ask(&f, "names", "{}") == OK && record_count(f.answer, "names") == 1);
    CU_ASSERT(name_topic(&f, 'a', "'remove': true") == OK);
    CU_ASSERT(is(record_text(sense_of_topic(&f, 'a'), "name"), ""));
    CU_ASSERT(query_writes("name") && !query_writes("names"));
    fixture_free(&f);
}

static bool first_is(const fixture *f, const char *list, const char *expected)
{
    return is(record_value_text(record_item(f->answer, list, 0)), expected);
}

static void words_are_completed_and_misspellings_get_suggestions(void)
{
    fixture f = fixture_new();
    CU_ASSERT(ask(&f, "complete", "{'prefix': 'CWo', 'limit': '3'}") == OK);
    CU_ASSERT(record_count(f.answer, "words") == 3 && first_is(&f, "words", "cword0"));
    CU_ASSERT(ask(&f, "complete", "{'prefix': 'both '}") == OK && first_is(&f, "words", "both_ways"));
    CU_ASSERT(ask(&f, "complete", "{}") == OK && first_is(&f, "words", "aword0"));
    CU_ASSERT(ask(&f, "similar", "{'word': 'Both Ways'}") == OK &&
              is(record_text(f.answer, "word"), "both_ways"));
    static const char *const cases[][2] = {{"{'word': 'btoh'}", "both"},
                                           {"{'word': 'žlutoucký'}", "žluťoučký"},
                                           {"{'word': 'both together now'}", "both"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CU_ASSERT(ask(&f, "senses", cases[i][0]) == ERR_NOT_FOUND &&
                  first_is(&f, "suggestions", cases[i][1]));
    fixture_free(&f);
}

static void wrong_parameters_are_named(void)
{
    static const char *const cases[][3] = {
        {"sense", "{}", "no query \"sense\""},
        {"senses", "{}", "\"word\" is missing"},
        {"senses", "[1]", "not a JSON array"},
        {"senses", "{'word': ['both']}", "takes one value"},
        {"senses", "{'word': 'both', 'when': 2020}", "no parameter \"when\""},
        {"similar", "{'word': 'both', 'limit': 1.5}", "whole number from 1 to 1000"},
        {"history", "{'word': 'both', 'by_source': 'maybe'}", "true or false"},
        {"history", "{'word': 'both', 'since': 2021, 'until': 2020}", "later than"},
        {"compare", "{'word': 'both', 'before': 2020}", "two dates"},
    };
    fixture f = fixture_new();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CU_ASSERT(ask(&f, cases[i][0], cases[i][1]) == ERR_USAGE && !f.answer);
        CU_ASSERT_PTR_NOT_NULL(strstr(f.err.message, cases[i][2]));
    }
    fixture_free(&f);
}

static void a_date_stands_for_its_whole_year_month_or_day(void)
{
    static const char *const cases[][3] = {
        {"2012", "2012-01-01T00:00:00Z", "2012-12-31T23:59:59Z"},
        {"2012-02", "2012-02-01T00:00:00Z", "2012-02-29T23:59:59Z"},
        {"1969-12-31", "1969-12-31T00:00:00Z", "1969-12-31T23:59:59Z"},
        {"2012-05-10T00:00:00Z", "2012-05-10T00:00:00Z", "2012-05-10T00:00:00Z"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        params p = {.given = json_object_new_object()};
        record_set_text(p.given, "at", span_of(cases[i][0]));
        time_range range = params_time(&p, "at");
        time_text first = time_format(range.first_s), last = time_format(range.last_s);
        CU_ASSERT_STRING_EQUAL(first.text, cases[i][1]);
        CU_ASSERT_STRING_EQUAL(last.text, cases[i][2]);
        json_object_put(p.given);
    }
}

SUITE(CASE(a_name_follows_its_sense_through_successions),
      CASE(words_are_completed_and_misspellings_get_suggestions), CASE(wrong_parameters_are_named),
      CASE(a_date_stands_for_its_whole_year_month_or_day));
