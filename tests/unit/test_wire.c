#include "base/hash.h"
#include "base/memory.h"
#include "keep/store/disk.h"
#include "serve/wire/batch.h"
#include "serve/wire/curve.h"
#include "serve/wire/delta.h"
#include "serve/wire/endpoint.h"
#include "support/suite.h"

#include <stdio.h>

static void pack_any(msgpack_packer *packer, rng *random, int depth)
{
    static const char zeros[70000];
    static const size_t sizes[] = {0, 1, 2, 4, 8, 16, 31, 32, 255, 256, sizeof zeros};
    size_t size = sizes[rng_below(random, COUNT_OF(sizes))], count = rng_below(random, depth == 0 ? 20 : 4);
    switch (rng_below(random, depth < 4 ? 10 : 8)) {
    case 0:
        msgpack_pack_uint64(packer, rng_next(random) >> rng_below(random, 64));
        break;
    case 1:
        msgpack_pack_int64(packer, -(int64_t)(rng_next(random) >> (1 + rng_below(random, 63))));
        break;
    case 2:
        msgpack_pack_float(packer, 1);
        break;
    case 3:
        msgpack_pack_double(packer, 1);
        break;
    case 4:
        (count ? msgpack_pack_true : msgpack_pack_nil)(packer);
        break;
    case 5:
        msgpack_pack_str_with_body(packer, zeros, size);
        break;
    case 6:
        msgpack_pack_bin_with_body(packer, zeros, size);
        break;
    case 7:
        msgpack_pack_ext_with_body(packer, zeros, size, 1);
        break;
    case 8:
        for (msgpack_pack_array(packer, count); count > 0; count--)
            pack_any(packer, random, depth + 1);
        break;
    default:
        for (msgpack_pack_map(packer, count), count *= 2; count > 0; count--)
            pack_any(packer, random, depth + 1);
    }
}

static void every_kind_of_value_is_stepped_over_exactly(void)
{
    buffer b = {0};
    message m = {0};
    for (uint64_t seed = 0; seed < 2000; seed++) {
        message_start(&b, "test", seed);
        msgpack_packer packer = message_put_key(&b, "unknown");
        pack_any(&packer, &(rng){seed}, 0);
        bool is_right = message_parse(buffer_span(&b), &m, NULL) == OK && m.id == seed &&
                        message_parse((span){b.data, b.size - 1}, &m, NULL) == ERR_INVALID &&
                        message_parse((span){b.data, b.size + 1}, &m, NULL) == ERR_INVALID;
        if (!is_right)
            printf("seed %llu\n", (unsigned long long)seed);
        CU_ASSERT(is_right);
    }
    message_free(&m);
    buffer_free(&b);
}

static void a_mangled_batch_gives_only_sound_documents(void)
{
    const document doc = {span_of("7"),    span_of("Wire"), span_of("https://example.org"),
                          span_of("Café"), span_of("Text"), -5};
    buffer b = {0};
    message m = {0};
    unsigned refused = 0;
    for (uint64_t seed = 0; seed < 5000; seed++) {
        message_start(&b, "send", 1);
        msgpack_packer packer = message_put_key(&b, "documents");
        msgpack_pack_array(&packer, 1);
        batch_pack_document(&b, &doc);
        rng random = {seed};
        if (seed)
            b.data[rng_below(&random, (uint32_t)b.size)] = (char)rng_next(&random);
        document found;
        bool is_read = message_parse(buffer_span(&b), &m, NULL) == OK &&
                       message_array(&m, "documents").size &&
                       batch_unpack_document(message_array(&m, "documents").ptr, &found, NULL) == OK;
        refused += !is_read;
        CU_ASSERT(!is_read || document_check(&found, NULL) == OK);
        CU_ASSERT(seed || (is_read && found.time_s == -5 && span_equal(found.title, doc.title) &&
                           span_equal(found.url, doc.url)));
    }
    CU_ASSERT(refused > 1000);
    message_free(&m);
    buffer_free(&b);
}

/* Returns the bytes that travelled. */
static size_t transfer(span file, span base)
{
    buffer chunk = {0}, rebuilt = {0};
    size_t travelled = 0;
    while (rebuilt.size < file.size) {
        buffer_truncate(&chunk, 0);
        uint64_t end = delta_make(file, base, rebuilt.size, &chunk);
        REQUIRE(delta_apply(buffer_span(&chunk), base, rebuilt.size, &rebuilt, NULL) == OK &&
                rebuilt.size == end);
        CU_ASSERT(chunk.size <= DELTA_CHUNK_BYTES * 17 / 16);
        travelled += chunk.size;
    }
    CU_ASSERT(span_equal(buffer_span(&rebuilt), file));
    buffer_free(&chunk);
    buffer_free(&rebuilt);
    return travelled;
}

static void a_delta_rebuilds_the_file_from_the_blocks_that_changed(void)
{
    const size_t size = 5 * MIB + 77, changes = 300;
    char *base = NEW(char, size), *file = NEW(char, size);
    rng random = {1};
    for (size_t i = 0; i < changes; i++)
        file[rng_below(&random, (uint32_t)size)] = 1;
    CU_ASSERT(transfer((span){file, size}, (span){base, size}) <= (changes + 1) * (DELTA_BLOCK_BYTES + 8));
    CU_ASSERT(transfer((span){file, size}, (span){file, size}) <= 16);
    CU_ASSERT(transfer((span){file, size}, (span){0}) > size);
    transfer((span){file, size}, (span){base, 1000});
    transfer((span){file, 1000}, (span){base, size});

    buffer out = {0};
    const uint32_t past_the_base[] = {11, 0};
    CU_ASSERT_EQUAL(delta_apply((span){(const char *)past_the_base, 8}, (span){base, 10}, 0, &out, NULL),
                    ERR_INVALID);
    buffer_free(&out);
    free(base);
    free(file);
}

static bool is_loopback(const char *text)
{
    endpoint e;
    CU_ASSERT_EQUAL(endpoint_parse(text, &e, NULL), OK);
    bool found = e.is_loopback;
    endpoint_close(&e);
    return found;
}

static void only_numbers_on_loopback_count_as_loopback(void)
{
    CU_ASSERT(is_loopback("tcp://127.0.0.1:7") && is_loopback("tcp://localhost:7") &&
              is_loopback("tcp://[::1]:7"));
    const char *wider[] = {"tcp://*:7",
                           "tcp://0.0.0.0:7",
                           "tcp://[::]:7",
                           "tcp://127.0.0.1.example:7",
                           "tcp://localhost:1;0.0.0.0:7",
                           "tcp://eth0:7"};
    for (size_t i = 0; i < COUNT_OF(wider); i++)
        CU_ASSERT(!is_loopback(wider[i]));
    const char *wrong[] = {
        "",      "host:7", "tcp://host", "tcp://:7", "tcp://host:0", "tcp://host:65535", "tcp://host:7x",
        "ipc://"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        endpoint e;
        CU_ASSERT_EQUAL(endpoint_parse(wrong[i], &e, NULL), ERR_USAGE);
        endpoint_close(&e);
    }
}

/* Each K in the text stands for the key. */
static status rights_in(const char *text, unsigned *rights, error *err)
{
    static const curve_key key = {"a#c.-:+=^!/*?&<>()[]{}@%$0123456789abcde"};
    buffer contents = {0};
    for (const char *c = text; *c; c++)
        buffer_append(&contents, *c == 'K' ? key.text : c, *c == 'K' ? KEY_TEXT_SIZE : 1);
    char *path = memory_printf("%s/allowed", suite_folder());
    REQUIRE(disk_replace_bytes(path, buffer_span(&contents), NULL) == OK);
    status st = curve_read_rights(path, &key, rights, err);
    buffer_free(&contents);
    free(path);
    return st;
}

static void an_allow_list_reads_the_same_however_it_was_saved(void)
{
    const char *lists[] = {"K send work", "\xef\xbb\xbfK\tSend, work\r\n",
                           "# K subscribe\rK send\rK work # subscribe\r",
                           "\n  K send,work  \n0000000000000000000000000000000000000000 subscribe\n"};
    unsigned rights;
    error err;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        CU_ASSERT(rights_in(lists[i], &rights, NULL) == OK && rights == (RIGHT_SEND | RIGHT_WORK));
    const char *wrong[] = {"K send\nK", "K send\nK read", "K send\nKx send", "K send\nsecret:K send"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        CU_ASSERT(rights_in(wrong[i], &rights, &err) == ERR_INVALID && !rights &&
                  strstr(err.message, "allowed:2") && !strstr(err.message, "abcde"));
}

SUITE(CASE(every_kind_of_value_is_stepped_over_exactly), CASE(a_mangled_batch_gives_only_sound_documents),
      CASE(a_delta_rebuilds_the_file_from_the_blocks_that_changed),
      CASE(only_numbers_on_loopback_count_as_loopback),
      CASE(an_allow_list_reads_the_same_however_it_was_saved));
