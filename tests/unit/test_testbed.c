#include "base/hash.h"
#include "base/utf8.h"
#include "input/formats/readers/testbed.h"
#include "support/suite.h"

static status read_text(span text, testbed *out, error *err)
{
    memory_stream file = stream_of(text);
    status st = testbed_read(&file.stream, out, err);
    stream_close(&file.stream);
    return st;
}

static void headings_comments_quotes_and_repeats_are_no_senses(void)
{
    testbed t;
    REQUIRE(read_text(span_of("# Mine\nWord\tSense key\tWords\n\t\t\n\"bat\"\t1\t\"cave "
                              "wing\"\t\nbat\t2\tcave wing\nword\t\tterm\tnoun"),
                      &t, NULL) == OK);
    REQUIRE(t.count == 2);
    CU_ASSERT_STRING_EQUAL(t.rows[0].word, "bat");
    CU_ASSERT_STRING_EQUAL(t.rows[0].clues, "cave wing");
    CU_ASSERT_STRING_EQUAL(t.rows[1].clues, "term\tnoun");
    testbed_free(&t);
}

static void a_spreadsheet_may_have_saved_it(void)
{
    static const char *const saved[] = {"bat,1,\"cave, wing\"\n",
                                        "My senses;;\n;;\nword;key;clues\nbat;1;cave, wing;\n",
                                        "Related words;Sense;Word;Notes\ncave, wing;1;bat;seen\n",
                                        "sep=;\nbat;1;cave, wing", "My senses\nbat\t1\tcave, wing\n"};
    for (size_t i = 0; i < sizeof saved / sizeof *saved; i++) {
        testbed t;
        REQUIRE(read_text(span_of(saved[i]), &t, NULL) == OK && t.count == 1);
        CU_ASSERT_STRING_EQUAL(t.rows[0].word, "bat");
        CU_ASSERT_STRING_EQUAL(t.rows[0].clues, "cave, wing");
        testbed_free(&t);
    }
}

static void too_many_senses_are_refused(void)
{
    buffer text = {0};
    for (int i = 0; i <= TESTBED_ROWS_MAX; i++)
        buffer_printf(&text, "w%d\tkey\tclue\n", i);
    testbed t;
    error err;
    CU_ASSERT(read_text(buffer_span(&text), &t, &err) == ERR_TOO_LARGE && strstr(err.message, "line 5001"));
    testbed_free(&t);
    buffer_free(&text);
}

static void any_bytes_give_whole_rows_or_an_error(void)
{
    static const char alphabet[] = "abcdefgh\t\t\t\t\n\" #\0\xff";
    size_t accepted = 0;
    for (uint64_t seed = 0; seed < 2000; seed++) {
        rng random = {seed};
        char text[12];
        for (size_t i = 0; i < sizeof text; i++)
            text[i] = alphabet[rng_below(&random, sizeof alphabet - 1)];
        testbed t;
        error err;
        accepted += read_text((span){text, sizeof text}, &t, &err) == OK;
        for (const testbed_row *row = t.rows; row < t.rows + t.count; row++)
            CU_ASSERT(row->word[0] && row->clues[0] && utf8_is_valid(span_of(row->clues)));
        testbed_free(&t);
    }
    CU_ASSERT(accepted > 0);
}

SUITE(CASE(headings_comments_quotes_and_repeats_are_no_senses), CASE(a_spreadsheet_may_have_saved_it),
      CASE(too_many_senses_are_refused), CASE(any_bytes_give_whole_rows_or_an_error));
