#include "base/hash.h"
#include "base/memory.h"
#include "keep/store/sealed.h"
#include "support/suite.h"

#include <fcntl.h>
#include <unistd.h>

static const sealed_format format = {"test file", "TESTFILE", 3};

static void put_numbers(const void *context, sink *out)
{
    for (uint32_t i = 0; i < *(const uint32_t *)context; i++)
        put_bytes(out, &(uint64_t){hash_mix(i)}, 7);
}

static char *write_numbers(uint32_t count)
{
    char *path = memory_printf("%s/file", suite_folder());
    REQUIRE(sealed_write(path, &format, put_numbers, &count, NULL) == OK);
    return path;
}

static void a_body_of_many_pieces_comes_back_exactly(void)
{
    const uint32_t count = 400000;
    char *path = write_numbers(count);
    sealed_file file;
    REQUIRE(sealed_open(path, &format, &file, NULL) == OK);
    source body = sealed_body(&file);
    bool is_same = true;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t found = 0;
        get_bytes(&body, &found, 7);
        is_same &= found == (hash_mix(i) & UINT64_MAX >> 8);
    }
    CU_ASSERT(is_same && !body.failed && body.left_bytes == 0);
    sealed_close(&file);
    free(path);
}

static void every_flipped_bit_and_every_cut_is_damage(void)
{
    char *path = write_numbers(3), bytes[SEALED_HEAD_BYTES + 21 + SEALED_TAIL_BYTES];
    int fd = open(path, O_RDWR);
    sealed_file file;
    REQUIRE(disk_read(fd, path, bytes, sizeof bytes, 0, NULL) == OK);
    for (size_t bit = 0; bit < 8 * sizeof bytes; bit++) {
        bytes[bit / 8] = (char)(bytes[bit / 8] ^ 1 << bit % 8);
        REQUIRE(disk_write(fd, path, (span){bytes, sizeof bytes}, 0, NULL) == OK);
        CU_ASSERT_EQUAL(sealed_open(path, &format, &file, NULL), ERR_CORRUPT);
        bytes[bit / 8] = (char)(bytes[bit / 8] ^ 1 << bit % 8);
    }
    REQUIRE(disk_write(fd, path, (span){bytes, sizeof bytes}, 0, NULL) == OK);
    for (off_t size = sizeof bytes - 1; size >= 0; size--) {
        REQUIRE(ftruncate(fd, size) == 0);
        CU_ASSERT_EQUAL(sealed_open(path, &format, &file, NULL), ERR_CORRUPT);
    }
    close(fd);
    free(path);
}

static void another_version_is_named_and_is_not_damage(void)
{
    char *path = write_numbers(1);
    sealed_file file;
    error err;
    CU_ASSERT_EQUAL(sealed_open(path, &(sealed_format){"test file", "TESTFILE", 2}, &file, &err),
                    ERR_VERSION);
    CU_ASSERT_PTR_NOT_NULL(strstr(err.message, "version 3; this program reads version 2"));
    free(path);
}

SUITE(CASE(a_body_of_many_pieces_comes_back_exactly), CASE(every_flipped_bit_and_every_cut_is_damage),
      CASE(another_version_is_named_and_is_not_damage));
