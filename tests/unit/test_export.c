#include "base/hash.h"
#include "base/memory.h"
#include "serve/export/csv.h"
#include "serve/export/vector_reader.h"
#include "serve/export/vector_writer.h"
#include "support/suite.h"

enum { TERMS = 3000, DIMENSIONS = 33, SPELLING_BYTES = 5 };

typedef struct {
    buffer words; /* Each followed by '|'. */
    buffer halves;
    error err;
} received;

static status receive(void *context, span word, const float *vector, uint32_t dimensions, error *err)
{
    (void)err;
    received *got = context;
    half rounded[DIMENSIONS_MAX];
    vector_to_half(rounded, vector, dimensions);
    buffer_printf(&got->words, "%.*s|", SPAN_ARGS(word));
    buffer_append(&got->halves, rounded, dimensions * sizeof(half));
    return OK;
}

static received read_bytes(span bytes)
{
    received got = {0};
    memory_stream file = stream_of(bytes);
    vectors_read(&file.stream, receive, &got, &got.err);
    stream_close(&file.stream);
    return got;
}

static void received_free(received *got)
{
    buffer_free(&got->words);
    buffer_free(&got->halves);
}

static void check_round_trip(void (*write)(sink *, const term_list *))
{
    static half vectors[TERMS * DIMENSIONS];
    static uint32_t spelling_at[TERMS + 1];
    static float counts[TERMS];
    buffer spellings = {0}, file = {0};
    rng r = {3};
    for (uint32_t term = 0; term < TERMS; term++) {
        buffer_printf(&spellings, "w%04u", term);
        spelling_at[term + 1] = (term + 1) * SPELLING_BYTES;
        counts[term] = TERMS - term;
    }
    for (size_t i = 0; i < COUNT_OF(vectors); i++)
        vectors[i] = (half)(rng_below(&r, 0x7c00) | rng_below(&r, 2) << 15); /* Any finite half. */
    lexicon lex = {.dimensions = DIMENSIONS,
                   .term_count = TERMS,
                   .spellings = spellings.data,
                   .spelling_at = spelling_at,
                   .counts = counts,
                   .vectors = vectors};
    term_list rows = terms_by_frequency(&lex, UINT32_MAX);
    sink out = sink_to_buffer(&file);
    write(&out, &rows);
    received got = read_bytes(buffer_span(&file));
    CU_ASSERT(got.err.code == OK && got.words.size == TERMS * (SPELLING_BYTES + 1));
    CU_ASSERT(span_equal(buffer_span(&got.halves), (span){(const char *)vectors, sizeof vectors}));
    received_free(&got);
    for (unsigned trial = 0; trial < 20; trial++) {
        got = read_bytes((span){file.data, rng_below(&r, (uint32_t)file.size / 4)});
        CU_ASSERT_EQUAL(got.err.code, ERR_INVALID);
        received_free(&got);
    }
    free(rows.terms);
    buffer_free(&file);
    buffer_free(&spellings);
}

static void text_vectors_come_back_exactly_and_a_cut_file_is_refused(void)
{
    check_round_trip(write_word2vec_text);
}

static void binary_vectors_come_back_exactly_and_a_cut_file_is_refused(void)
{
    check_round_trip(write_word2vec_binary);
}

static void text_files_are_read_as_people_save_them(void)
{
    static const char *const files[] = {
        "2 2\na 1 0.5\nb c -2 0\n",
        "a 1 0.5\nb c -2 0",
        "\xef\xbb\xbf"
        "2 2 \r\n\r\na\t1e0\t.5 \r\nb c  -2.000 +0\r\n\r\n",
    };
    const half expected[] = {0x3c00, 0x3800, 0xc000, 0};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        received got = read_bytes(span_of(files[i]));
        CU_ASSERT(got.err.code == OK && span_equal(buffer_span(&got.words), span_of("a|b c|")));
        CU_ASSERT(span_equal(buffer_span(&got.halves), (span){(const char *)expected, sizeof expected}));
        received_free(&got);
    }
}

static void a_bad_file_is_refused_with_the_place_and_cause(void)
{
    static const char *const cases[][2] = {
        {"", "no vectors"},
        {"Some prose, not vectors.", "line 1: expected a count and a size"},
        {"a 1 2\nb 1\n", "line 2: expected a word and 2 numbers"},
        {"a 1 2\nb 1.0 2.0 3.0\n", "line 2: there are more than"},
        {"1 2\na 0,5 1\n", "line 2: \"0,5\" is not a number"},
        {"a 1 2\nb nan 1\n", "\"nan\" is not a number"},
        {"a 1 1e99\n", "not finite"},
        {"1 2\na 1 2\nb 1 2\n", "promises only 1"},
        {"5 4096\n", "the limit is 1024"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        received got = read_bytes(span_of(cases[i][0]));
        CU_ASSERT_PTR_NOT_NULL(strstr(got.err.message, cases[i][1]));
        received_free(&got);
    }
}

static void csv_cells_stay_text_in_a_spreadsheet(void)
{
    static const char *const columns[] = {"formula", "number", "list", "missing", "text", NULL};
    json_object *record = json_tokener_parse(
        "{'formula': '\\t=1+1', 'number': -0.5, 'list': ['@a', 'b'], 'text': 'x,\\\"\\n\\u009b\\u00e9'}");
    buffer row = {0};
    sink out = sink_to_buffer(&row);
    csv_write_row(&out, columns, record);
    CU_ASSERT(span_equal(buffer_span(&row), span_of("\"' =1+1\",-0.5,\"'@a b\",,\"x,\"\"  \u00e9\"\n")));
    buffer_free(&row);
    json_object_put(record);
}

SUITE(CASE(text_vectors_come_back_exactly_and_a_cut_file_is_refused),
      CASE(binary_vectors_come_back_exactly_and_a_cut_file_is_refused),
      CASE(text_files_are_read_as_people_save_them), CASE(a_bad_file_is_refused_with_the_place_and_cause),
      CASE(csv_cells_stay_text_in_a_spreadsheet));
