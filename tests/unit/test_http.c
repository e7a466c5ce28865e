#include "base/hash.h"
#include "base/memory.h"
#include "base/record.h"
#include "serve/http/atom_feed.h"
#include "serve/http/auth.h"
#include "serve/http/listener.h"
#include "support/suite.h"

#include <libxml/parser.h>

static void only_loopback_counts_as_private(void)
{
    static const struct {
        const char *typed, *url;
        bool is_loopback;
    } places[] = {{"8080", "http://127.0.0.1:8080/", true},
                  {"localhost:1", "http://127.0.0.1:1/", true},
                  {"127.9.9.9:65535", "http://127.9.9.9:65535/", true},
                  {"[::1]:80", "http://[::1]:80/", true},
                  {"0.0.0.0:80", "http://0.0.0.0:80/", false},
                  {"192.0.2.127:80", "http://192.0.2.127:80/", false},
                  {"[::]:80", "http://[::]:80/", false}};
    listen_address a;
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        REQUIRE(listen_address_parse(places[i].typed, &a, NULL) == OK);
        char *url = listen_address_url(&a);
        CU_ASSERT_STRING_EQUAL(url, places[i].url);
        CU_ASSERT(a.is_loopback == places[i].is_loopback);
        free(url);
    }
    static const char *const wrong[] = {
        "", ":80", "-1", "80 ", "::1:80", "[]:80", "news:80", "127.0.0.1", "99999999999999999999"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        CU_ASSERT(listen_address_parse(wrong[i], &a, NULL) == ERR_USAGE);
}

static void append_pieces(buffer *out, const char *const *pieces, size_t piece_count, rng *r)
{
    for (uint32_t n = 1 + rng_below(r, 4); n--;)
        buffer_printf(out, "%s", pieces[rng_below(r, (uint32_t)piece_count)]);
}

static void no_name_with_a_foreign_part_is_ours(void)
{
    static const char *const pieces[] = {
        "localhost", "news.example", "127.0.0.1", "[::1]", ":80", ".", "@", " ", "[", "]", "other"};
    auth g = {0};
    REQUIRE(auth_allow_host(&g, "news.example", NULL) == OK);
    rng r = {1};
    unsigned accepted = 0;
    for (int i = 0; i < 20000; i++) {
        buffer host = {0};
        append_pieces(&host, pieces, COUNT_OF(pieces), &r);
        if (auth_check_provenance(&g, &(provenance){.host = buffer_span(&host)}, NULL) == OK) {
            CU_ASSERT(!strstr(host.data, "other") && !strpbrk(host.data, "@ "));
            accepted++;
        }
        buffer_free(&host);
    }
    CU_ASSERT(accepted > 1000);
    auth_free(&g);
}

static void any_text_leaves_the_feed_well_formed(void)
{
    static const char *const pieces[] = {"<a>",          "]]>",          "&",        "\"", "\x01",   "\xff",
                                         "\xef\xbf\xbe", "\xed\xa0\x80", "\xe2\x82", "é",  "http://"};
    static const char *const fields[] = {"text", "source", "url", "time"};
    rng r = {1};
    for (int i = 0; i < 500; i++) {
        buffer text = {0}, feed = {0};
        append_pieces(&text, pieces, COUNT_OF(pieces), &r);
        json_object *answer = json_object_new_object();
        json_object *alert = record_append(record_add_list(answer, "alerts"));
        json_object *sentence = record_append(record_add_list(alert, "after"));
        record_set_text(alert, "summary", buffer_span(&text));
        for (size_t f = 0; f < COUNT_OF(fields); f++)
            record_set_text(sentence, fields[f], buffer_span(&text));
        atom_feed_write(answer, &feed);
        xmlDoc *parsed = xmlReadMemory(feed.data, (int)feed.size, NULL, NULL, XML_PARSE_NONET);
        CU_ASSERT_PTR_NOT_NULL(parsed);
        xmlFreeDoc(parsed);
        json_object_put(answer);
        buffer_free(&text);
        buffer_free(&feed);
    }
}

SUITE(CASE(only_loopback_counts_as_private), CASE(no_name_with_a_foreign_part_is_ours),
      CASE(any_text_leaves_the_feed_well_formed));
