#include "base/memory.h"
#include "base/url.h"
#include "support/suite.h"

#include <stdio.h>

static void only_web_urls_pass(void)
{
    const char *refused[] = {"file:///notes.txt",    "ftp://example.org/a",
                             "nats://example.org:1", "/relative",
                             "example.org",          "",
                             "http://\xff.example",  "http://example.org/a\r\nHeader: 1"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        CU_ASSERT_FALSE(url_is_web(span_of(refused[i])));
    CU_ASSERT_FALSE(url_is_web((span){"http://example.org\0.other.example/", 34}));
}

static void the_host_is_the_one_that_will_be_reached(void)
{
    url u;
    REQUIRE(url_parse(span_of("HTTPS://listed.example:w@r%2Fd@News.Example.org/é b?q=a@b#part"), &u, NULL) ==
            OK);
    CU_ASSERT_STRING_EQUAL(u.host, "news.example.org");
    CU_ASSERT_STRING_EQUAL(u.origin, "https://news.example.org:443");
    CU_ASSERT_STRING_EQUAL(u.shown, "https://News.Example.org/%C3%A9%20b?q=a@b");
    CU_ASSERT_STRING_EQUAL(u.path, "/%C3%A9%20b?q=a@b");
    CU_ASSERT_STRING_EQUAL(u.user, "listed.example");
    CU_ASSERT_STRING_EQUAL(u.password, "w@r/d");
    CU_ASSERT_EQUAL(u.port, 0);
    url_free(&u);
}

static void an_international_host_is_requested_in_punycode(void)
{
    url u;
    REQUIRE(url_parse(span_of("http://BÜcher.example:81/a"), &u, NULL) == OK);
    CU_ASSERT_STRING_EQUAL(u.whole, "http://xn--bcher-kva.example:81/a");
    CU_ASSERT_STRING_EQUAL(u.shown, "http://BÜcher.example:81/a");
    CU_ASSERT_STRING_EQUAL(u.origin, "http://xn--bcher-kva.example:81");
    url_free(&u);
}

static void a_site_is_named_as_readers_know_it(void)
{
    buffer scratch = {0};
    CU_ASSERT(span_equal(url_site(span_of("https://me@WWW.Paper.example:8/a"), &scratch),
                         span_of("paper.example")));
    CU_ASSERT_EQUAL(url_site(span_of("tag:paper.example,2020:1"), &scratch).size, 0);
    buffer_free(&scratch);
}

/* Most are the examples of RFC 3986, 5.4. */
static void references_resolve_as_the_standard_says(void)
{
    const char *cases[][2] = {{"g", "http://a/b/c/g"},
                              {"./g/", "http://a/b/c/g/"},
                              {"/g", "http://a/g"},
                              {"//g/h", "http://g/h"},
                              {"?y", "http://a/b/c/d;p?y"},
                              {"#s", "http://a/b/c/d;p?q#s"},
                              {"g?y#s", "http://a/b/c/g?y#s"},
                              {"..", "http://a/b/"},
                              {"../../../g", "http://a/g"},
                              {"g;x=1/../y", "http://a/b/c/y"},
                              {"é b", "http://a/b/c/%C3%A9%20b"},
                              {"https://other/é", "https://other/é"},
                              {"mailto:desk@a", "mailto:desk@a"},
                              {"", ""}};
    buffer scratch = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        span whole = url_resolve(span_of(cases[i][0]), span_of("http://a/b/c/d;p?q#f"), &scratch);
        if (!span_equal(whole, span_of(cases[i][1]))) {
            printf("\n%s gave %.*s\n", cases[i][0], SPAN_ARGS(whole));
            CU_FAIL("it differs");
        }
    }
    CU_ASSERT(span_equal(url_resolve(span_of("g"), span_of("b/"), &scratch), span_of("g")));
    buffer_free(&scratch);
}

SUITE(CASE(only_web_urls_pass), CASE(the_host_is_the_one_that_will_be_reached),
      CASE(an_international_host_is_requested_in_punycode), CASE(a_site_is_named_as_readers_know_it),
      CASE(references_resolve_as_the_standard_says));
