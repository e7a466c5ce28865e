#include "base/memory.h"
#include "keep/store/journal.h"
#include "support/suite.h"

#include <fcntl.h>
#include <unistd.h>

enum { ENTRIES = 3, HEAD_BYTES = 40 };

/* An entry of one document, whose time is the number. */
static void append(journal *j, int64_t number, span text, const char *bookmark)
{
    buffer documents = {0};
    sink out = sink_to_buffer(&documents);
    document_put(&out, &(document){.text = text, .time_s = number});
    journal_append(
        j,
        &(entry){.document_count = 1, .bookmark = span_of(bookmark), .documents = buffer_span(&documents)});
    buffer_free(&documents);
}

static journal *reopen(const char *dir)
{
    journal *j;
    REQUIRE(journal_open(dir, 0, &j, NULL) == OK);
    return j;
}

typedef struct {
    uint64_t seen; /* A bit for each number. */
    unsigned damages;
} replay;

static replay read_all(const char *dir, uint64_t from, uint64_t end)
{
    replay r = {0};
    journal_reader reader = {.dir = dir, .position = from};
    buffer bytes = {0};
    while (reader.position < end) {
        entry e;
        status st = journal_read(&reader, &bytes, &e, NULL);
        if (st == OK) {
            source in = source_of(e.documents);
            r.seen |= UINT64_C(1) << document_get(&in).time_s;
        } else {
            REQUIRE(st == ERR_CORRUPT && ++r.damages <= ENTRIES);
            REQUIRE(journal_skip_damage(&reader, end, NULL) == OK);
        }
    }
    journal_reader_close(&reader);
    buffer_free(&bytes);
    return r;
}

/* Three entries of one size, each committed, and the first segment open for spoiling. */
typedef struct {
    const char *dir;
    int fd;
    uint64_t end, entry_bytes;
    char bytes[512], head_before_last[HEAD_BYTES];
} fixture;

static fixture fixture_new(void)
{
    fixture f = {.dir = suite_folder(), .fd = -1};
    journal *j = reopen(f.dir);
    char *path = series_path(&journal_series, f.dir, 0);
    for (int i = 0; i < ENTRIES; i++) {
        if (i == ENTRIES - 1) {
            f.fd = open(path, O_RDWR);
            REQUIRE(disk_read(f.fd, path, f.head_before_last, HEAD_BYTES, 0, NULL) == OK);
        }
        append(j, i, span_of("text"), (const char[]){(char)('a' + i), '\0'});
        REQUIRE(journal_commit(j, NULL) == OK);
    }
    f.end = journal_end(j);
    f.entry_bytes = f.end / ENTRIES;
    REQUIRE(disk_read(f.fd, path, f.bytes, HEAD_BYTES + f.end, 0, NULL) == OK);
    journal_close(j);
    free(path);
    return f;
}

static void write_at(const fixture *f, uint64_t offset, const char *data, size_t size)
{
    REQUIRE(disk_write(f->fd, "", (span){data, size}, offset, NULL) == OK);
}

static void only_committed_entries_outlast_the_journal(void)
{
    fixture f = fixture_new();
    journal *j = reopen(f.dir);
    append(j, 9, span_of("never committed"), "z");
    CU_ASSERT(span_equal(journal_bookmark(j), span_of("c")));
    journal_close(j);
    j = reopen(f.dir);
    CU_ASSERT_EQUAL(journal_end(j), f.end);
    CU_ASSERT_EQUAL(read_all(f.dir, 0, f.end).seen, 7);
    CU_ASSERT_EQUAL(read_all(f.dir, f.entry_bytes, f.end).seen, 6);
    journal_close(j);
    close(f.fd);
}

static void a_write_cut_short_anywhere_is_dropped_without_complaint(void)
{
    fixture f = fixture_new();
    for (uint64_t kept = 0; kept <= f.entry_bytes; kept += kept + 8 < f.entry_bytes ? 7 : 1) {
        write_at(&f, 0, f.bytes, HEAD_BYTES + f.end);
        write_at(&f, 0, f.head_before_last, HEAD_BYTES);
        REQUIRE(ftruncate(f.fd, (off_t)(HEAD_BYTES + 2 * f.entry_bytes + kept)) == 0);
        journal *j = reopen(f.dir);
        bool is_whole = kept == f.entry_bytes;
        CU_ASSERT(span_equal(journal_bookmark(j), span_of(is_whole ? "c" : "b")));
        append(j, 3, span_of("next"), "");
        REQUIRE(journal_commit(j, NULL) == OK);
        replay r = read_all(f.dir, 0, journal_end(j));
        CU_ASSERT(r.seen == (is_whole ? 15u : 11u) && r.damages == 0);
        journal_close(j);
    }
    close(f.fd);
}

static void a_flipped_bit_is_damage_to_its_own_entry_even_in_the_last(void)
{
    fixture f = fixture_new();
    for (uint64_t at = 0; at < HEAD_BYTES + f.end; at++) {
        write_at(&f, at, &(char){(char)(f.bytes[at] ^ 1 << at % 8)}, 1);
        uint64_t end, lost = at < HEAD_BYTES ? 0 : 1u << (at - HEAD_BYTES) / f.entry_bytes;
        REQUIRE(journal_find_end(f.dir, &end, NULL) == OK && end == f.end);
        replay r = read_all(f.dir, 0, end);
        CU_ASSERT(r.seen == (7 & ~lost) && r.damages == (lost != 0));
        write_at(&f, at, &f.bytes[at], 1);
    }
    close(f.fd);
}

static void a_journal_that_ends_too_soon_has_a_gap_and_goes_on_after_it(void)
{
    fixture f = fixture_new();
    journal *j;
    REQUIRE(journal_open(f.dir, f.end + 1000, &j, NULL) == OK);
    append(j, 3, span_of("next"), "");
    REQUIRE(journal_commit(j, NULL) == OK);
    replay r = read_all(f.dir, 0, journal_end(j));
    CU_ASSERT(r.seen == 15 && r.damages == 1);
    journal_close(j);
    close(f.fd);
}

static void segments_follow_each_other_and_old_ones_are_trimmed(void)
{
    const char *dir = suite_folder();
    journal *j = reopen(dir);
    char *text = NEW(char, DOCUMENT_TEXT_BYTES_MAX);
    uint64_t ends[ENTRIES];
    for (int i = 0; i < ENTRIES; i++) {
        append(j, i, (span){text, i == 0 ? DOCUMENT_TEXT_BYTES_MAX : 1}, "");
        REQUIRE(journal_commit(j, NULL) == OK);
        ends[i] = journal_end(j);
    }
    journal_trim(dir, ends[0] - 1);
    CU_ASSERT_EQUAL(read_all(dir, 0, ends[2]).seen, 7);
    journal_trim(dir, ends[1]);
    replay r = read_all(dir, 0, ends[2]);
    CU_ASSERT(r.seen == 6 && r.damages == 1);
    journal_close(j);
    free(text);
}

SUITE(CASE(only_committed_entries_outlast_the_journal),
      CASE(a_write_cut_short_anywhere_is_dropped_without_complaint),
      CASE(a_flipped_bit_is_damage_to_its_own_entry_even_in_the_last),
      CASE(a_journal_that_ends_too_soon_has_a_gap_and_goes_on_after_it),
      CASE(segments_follow_each_other_and_old_ones_are_trimmed));
