#include "base/hash.h"
#include "base/memory.h"
#include "broker/parcel.h"
#include "broker/servers.h"
#include "support/suite.h"
#include "wire/batch.h"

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
    CU_ASSERT_EQUAL(parcel_read(body, &(feed_handler){note_document, note_refusal, &items}, NULL), OK);
    CU_ASSERT(!expected || span_equal(buffer_span(&items), span_of(expected)));
    buffer_free(&items);
}

static buffer sample_parcel(void)
{
    buffer documents = {0}, parcel = {0};
    batch_pack_document(&documents, &(document){.text = span_of("a <b> &amp; c"), .time_s = TIME_NONE});
    batch_pack_document(&documents, &(document){.time_s = TIME_NONE});
    batch_pack_document(&documents, &(document){.text = span_of("last"), .time_s = 5});
    parcel_pack(&parcel, buffer_span(&documents), 3, 2);
    buffer_free(&documents);
    return parcel;
}

static void a_parcel_keeps_text_as_it_was_and_counts_refusals(void)
{
    buffer parcel = sample_parcel();
    expect_items(buffer_span(&parcel), "!!a <b> &amp; c;!last;");
    expect_items((span){parcel.data, parcel.size - 1}, "!");
    buffer_free(&parcel);
}

static void json_from_any_client_is_read(void)
{
    expect_items(span_of("{\"text\": \"one\"}"), "one;");
    expect_items(span_of("\xef\xbb\xbf[{\"text\": \"one\"}, {\"text\": \"two\"}]"), "one;two;");
    expect_items(span_of("{\"text\": \"one\"}\r\nnonsense\r\n{\"text\": \"two\"}\r\n"), "one;!two;");
    expect_items(span_of("plain words"), "!");
    expect_items((span){0}, "");
}

static void a_damaged_parcel_never_stops_the_reader(void)
{
    rng random = {1};
    for (int round = 0; round < 2000; round++) {
        buffer parcel = sample_parcel();
        for (int i = 0; i < 3; i++)
            parcel.data[rng_below(&random, (uint32_t)parcel.size)] = (char)rng_next(&random);
        expect_items(buffer_span(&parcel), NULL);
        buffer_free(&parcel);
    }
}

static void a_server_needs_its_scheme_host_and_port(void)
{
    server_list list;
    CU_ASSERT_EQUAL(servers_parse("tls://me:se@cret@a.example:1, tls://[::1]:65535", &list, NULL), OK);
    CU_ASSERT(list.count == 2 && list.secure && !strcmp(list.urls[1], "tls://[::1]:65535"));
    servers_free(&list);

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
        CU_ASSERT_EQUAL(servers_parse(wrong[i], &list, &why), ERR_USAGE);
        CU_ASSERT_PTR_NULL(strstr(why.message, "secret"));
        servers_free(&list);
    }
}

SUITE(CASE(a_parcel_keeps_text_as_it_was_and_counts_refusals), CASE(json_from_any_client_is_read),
      CASE(a_damaged_parcel_never_stops_the_reader), CASE(a_server_needs_its_scheme_host_and_port));
