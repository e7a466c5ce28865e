#include "base/hash.h"
#include "base/memory.h"
#include "input/broker/payload.h"
#include "input/broker/server_list.h"
#include "serve/wire/batch.h"
#include "support/suite.h"

/* Writes each document's text, and "!" for each refusal. */
static status note_document(void *context, const document *doc, error *err)
{
    buffer_printf(context, "%.*s;", SPAN_ARGS(doc->text));
    return document_check(doc, err);
}

static void note_refusal(void *context, const error *why)
{
    (void)why;
    buffer_printf(context, "!");
}

static void expect_items(span body, const char *expected)
{
    buffer items = {0};
    CU_ASSERT_EQUAL(payload_read(body, &(feed_handler){note_document, note_refusal, &items}, NULL), OK);
    CU_ASSERT(!expected || span_equal(buffer_span(&items), span_of(expected)));
    buffer_free(&items);
}

static buffer sample_payload(void)
{
    buffer documents = {0}, payload = {0};
    batch_pack_document(&documents, &(document){.text = span_of("a <b> &amp; c"), .time_s = TIME_NONE});
    batch_pack_document(&documents, &(document){.time_s = TIME_NONE});
    batch_pack_document(&documents, &(document){.text = span_of("last"), .time_s = 5});
    payload_pack(&payload, buffer_span(&documents), 3, 2);
    buffer_free(&documents);
    return payload;
}

static void a_payload_keeps_text_as_it_was_and_counts_refusals(void)
{
    buffer payload = sample_payload();
    expect_items(buffer_span(&payload), "!!a <b> &amp; c;!last;");
    expect_items((span){payload.data, payload.size - 1}, "!");
    buffer_free(&payload);
}

static void json_from_any_client_is_read(void)
{
    expect_items(span_of("{\"text\": \"one\"}"), "one;");
    expect_items(span_of("\xef\xbb\xbf[{\"text\": \"one\"}, {\"text\": \"two\"}]"), "one;two;");
    expect_items(span_of("{\"text\": \"one\"}\r\nnonsense\r\n{\"text\": \"two\"}\r\n"), "one;!two;");
    expect_items(span_of("plain words"), "!");
    expect_items((span){0}, "");
}

static void a_damaged_payload_never_stops_the_reader(void)
{
    rng random = {1};
    for (int round = 0; round < 2000; round++) {
        buffer payload = sample_payload();
        for (int i = 0; i < 3; i++)
            payload.data[rng_below(&random, (uint32_t)payload.size)] = (char)rng_next(&random);
        expect_items(buffer_span(&payload), NULL);
        buffer_free(&payload);
    }
}

static void a_server_needs_its_scheme_host_and_port(void)
{
    server_list list;
    CU_ASSERT_EQUAL(
        server_list_parse("tls://me:se@cret@a.example:1, tls://[::1]:65535", (span){0}, &list, NULL), OK);
    CU_ASSERT(list.count == 2 && list.secure && !strcmp(list.urls[1], "tls://[::1]:65535"));
    server_list_free(&list);

    static const char *const wrong[] = {"",
                                        ",",
                                        "nats://",
                                        "nats://:1",
                                        "nats://a",
                                        "nats://a:",
                                        "nats://a:0",
                                        "nats://a:65536",
                                        "nats://[::1]",
                                        "a:1",
                                        "nats://me:1@",
                                        "nats://me:secret@a",
                                        "nats://a:1/b",
                                        "nats://a:1,,nats://b:1",
                                        "nats://a:1,tls://b:1"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        error why = {0};
        CU_ASSERT_EQUAL(server_list_parse(wrong[i], (span){0}, &list, &why), ERR_USAGE);
        CU_ASSERT_PTR_NULL(strstr(why.message, "secret"));
        server_list_free(&list);
    }
}

static void expect_server(const char *typed, const char *password, const char *wanted)
{
    server_list list;
    CU_ASSERT_EQUAL(server_list_parse(typed, span_of(password), &list, NULL), wanted ? OK : ERR_USAGE);
    CU_ASSERT(!wanted || strcmp(list.urls[0], wanted) == 0);
    server_list_free(&list);
}

static void a_password_comes_from_the_url_or_the_file(void)
{
    expect_server("nats://me:a%2Fb%25@a:1", NULL, "nats://me:a/b%@a:1");
    expect_server("nats://me@a:1", "b%2F", "nats://me:b%2F@a:1");
    expect_server("nats://a:1", "token", "nats://token@a:1");
    expect_server("nats://me:one@a:1", "other", NULL);
}

SUITE(CASE(a_password_comes_from_the_url_or_the_file),
      CASE(a_payload_keeps_text_as_it_was_and_counts_refusals), CASE(json_from_any_client_is_read),
      CASE(a_damaged_payload_never_stops_the_reader), CASE(a_server_needs_its_scheme_host_and_port));
