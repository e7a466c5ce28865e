#include "base/hash.h"
#include "base/memory.h"
#include "keep/archive/blocks.h"
#include "support/suite.h"

/* Around the sizes of a frame, a block and a large text. */
static const size_t sizes[] = {0, 1, 300, 4095, 4096, 4097, 0, 8191, 20000, 131072, 131073, 7, 600000, 5000};

typedef struct {
    connection c;
    buffer letters;
} fixture;

/* Even ids have their letters in the title. */
static document document_numbered(const fixture *f, uint64_t id)
{
    span letters = {f->letters.data + id, sizes[id - 1]};
    return id % 2 ? (document){.url = span_of("u"), .text = letters} : (document){.title = letters};
}

static fixture fixture_new(void)
{
    fixture f = {0};
    rng random = {1};
    while (f.letters.size < 700000)
        buffer_append(&f.letters, &(char){(char)('a' + rng_below(&random, 9))}, 1);
    REQUIRE(database_open(suite_folder(), &archive_schema, DATABASE_WRITE, &f.c.db, NULL) == OK);
    REQUIRE(database_run(f.c.db, "BEGIN", NULL) == OK);
    block_writer w = {0};
    for (uint64_t id = 1; id <= COUNT_OF(sizes); id++) {
        document doc = document_numbered(&f, id);
        REQUIRE(block_writer_add(&w, &f.c, id, &doc, NULL) == OK && block_writer_flush(&w, &f.c, NULL) == OK);
    }
    block_writer_free(&w);
    return f;
}

static void fixture_free(fixture *f)
{
    connection_close(&f->c);
    buffer_free(&f->letters);
}

static status read_whole(fixture *f, block_reader *r, uint64_t id, bool *is_right)
{
    document got, put = document_numbered(f, id);
    TRY(block_reader_get(r, &f->c, id, &got, NULL));
    *is_right =
        span_equal(got.title, put.title) && span_equal(got.text, put.text) && span_equal(got.url, put.url);
    return OK;
}

static void any_stretch_of_any_document_is_quoted_as_it_was_put(void)
{
    fixture f = fixture_new();
    rng random = {2};
    for (int trial = 0; trial < 300; trial++) {
        block_reader r = {0};
        uint64_t id = 1 + rng_below(&random, COUNT_OF(sizes));
        size_t whole = sizes[id - 1];
        span quoted;
        for (int quote = 0; whole && quote < 3; quote++) {
            size_t at = rng_below(&random, (uint32_t)whole),
                   size = 1 + rng_below(&random, MIN(whole - at, 5000));
            REQUIRE(block_reader_quote(&r, &f.c, id, id % 2 == 0, at, size, &quoted, NULL) == OK);
            CU_ASSERT(span_equal(quoted, (span){f.letters.data + id + at, size}));
        }
        CU_ASSERT_EQUAL(block_reader_quote(&r, &f.c, id, id % 2 == 0, whole, 1, &quoted, NULL), ERR_CORRUPT);
        bool is_right;
        CU_ASSERT(read_whole(&f, &r, id, &is_right) == OK && is_right);
        block_reader_free(&r);
    }
    fixture_free(&f);
}

static void a_changed_byte_is_never_read_as_text(void)
{
    fixture f = fixture_new();
    buffer block = {0};
    REQUIRE(SELECT(&f.c, NULL, sql_take_bytes, &block, "SELECT data FROM blocks WHERE first_id = ?",
                   sql_number(1)) == OK);
    size_t refused = 0, trials = 0;
    for (size_t at = 0; at < block.size; at += at < 80 ? 1 : 37, trials++) {
        block.data[at] ^= 4;
        REQUIRE(CHANGE(&f.c, NULL, "REPLACE INTO blocks VALUES (1, ?)", sql_blob(buffer_span(&block))) == OK);
        block.data[at] ^= 4;
        block_reader r = {0};
        status st = OK;
        for (uint64_t id = 1; id <= 5 && st == OK; id++) {
            bool is_right;
            st = read_whole(&f, &r, id, &is_right);
            CU_ASSERT(st == ERR_CORRUPT || (st == OK && is_right));
        }
        refused += st != OK;
        block_reader_free(&r);
    }
    CU_ASSERT(refused > trials * 9 / 10);
    buffer_free(&block);
    fixture_free(&f);
}

SUITE(CASE(any_stretch_of_any_document_is_quoted_as_it_was_put), CASE(a_changed_byte_is_never_read_as_text));
