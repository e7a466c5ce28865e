/* The poller's decisions, as functions. Nothing here opens a socket. */
#include "base/hash.h"
#include "base/memory.h"
#include "input/feeds/address_filter.h"
#include "input/feeds/poller.h"
#include "input/feeds/robots.h"
#include "support/suite.h"

#include <arpa/inet.h>
#include <fnmatch.h>
#include <stdio.h>

static bool is_public(const char *text)
{
    struct sockaddr_in v4 = {.sin_family = AF_INET};
    struct sockaddr_in6 v6 = {.sin6_family = AF_INET6};
    if (inet_pton(AF_INET, text, &v4.sin_addr) == 1)
        return address_is_public((struct sockaddr *)&v4);
    REQUIRE(inet_pton(AF_INET6, text, &v6.sin6_addr) == 1);
    return address_is_public((struct sockaddr *)&v6);
}

static void only_public_addresses_pass(void)
{
    const char *inside[] = {"0.0.0.0",      "127.0.0.1",       "127.255.0.9",     "10.1.2.3",
                            "172.16.0.1",   "172.31.255.255",  "192.168.1.1",     "169.254.7.7",
                            "100.64.0.1",   "100.127.255.255", "192.0.0.8",       "198.19.0.1",
                            "203.0.113.5",  "224.0.0.1",       "255.255.255.255", "::",
                            "::1",          "::127.0.0.1",     "::ffff:10.0.0.1", "64:ff9b::a00:1",
                            "64:ff9b:1::1", "2002:7f00:1::",   "2001::1",         "2001:db8::1",
                            "fc00::1",      "fd12::1",         "fe80::1",         "fec0::1",
                            "ff02::1"};
    const char *outside[] = {"9.255.255.255",  "11.0.0.0",   "100.63.255.255",  "100.128.0.0",
                             "172.15.255.255", "172.32.0.0", "192.169.0.0",     "223.255.255.255",
                             "2001:200::1",    "2a00::1",    "::ffff:11.0.0.1", "64:ff9b::b00:1",
                             "2002:b00:1::"};
    for (size_t i = 0; i < COUNT_OF(inside); i++)
        CU_ASSERT_FALSE(is_public(inside[i]));
    for (size_t i = 0; i < COUNT_OF(outside); i++)
        CU_ASSERT(is_public(outside[i]));
    CU_ASSERT_FALSE(address_is_public(&(struct sockaddr){.sa_family = AF_UNIX}));
}

static bool allows(const char *rules, const char *path)
{
    return robots_ask(span_of(rules), span_of(path)).allowed;
}

static void the_longest_rule_for_us_decides(void)
{
    const char *rules =
        "\xef\xbb\xbfUser-Agent: * # all\r\nDisallow: /paid\rallow : /paid/free\nSitemap: x\n"
        "Disallow: /*.pdf$\nDisallow: /caf%C3%A9\nDisallow: /a%2Fb\nDisallow: /tie\nAllow: /tie\n"
        "Crawl-delay: 2.5\n\nUser-agent: other\nDisallow: /\n";
    const char *open[] = {"/", "/paid/free/1", "/a.pdf?x", "/a/b", "/tie", "/Paid"};
    const char *closed[] = {"/paid", "/paid/1", "/x/a.pdf", "/café", "/caf%c3%a9", "/a%2fb", "/%70aid"};
    for (size_t i = 0; i < COUNT_OF(open); i++)
        CU_ASSERT(allows(rules, open[i]));
    for (size_t i = 0; i < COUNT_OF(closed); i++)
        CU_ASSERT_FALSE(allows(rules, closed[i]));
    CU_ASSERT_DOUBLE_EQUAL(robots_ask(span_of(rules), span_of("/")).delay_s, 2.5, 0);

    CU_ASSERT(allows("", "/a") && allows("Disallow: /", "/a") && allows("User-agent: *\nDisallow:", "/a"));
    CU_ASSERT(allows("User-agent: *\nDisallow: /\nUser-agent: sensewire\nDisallow:", "/a"));
    CU_ASSERT_FALSE(allows("User-agent: SENSEWIRE/1\nUser-agent: other\nDisallow: /a", "/a"));
}

static void a_crawl_delay_ends_no_run_of_agents(void)
{
    CU_ASSERT_FALSE(allows("User-agent: *\nCrawl-delay: 5\nUser-agent: other\nDisallow: /a", "/a"));
    CU_ASSERT(allows("User-agent: *\nAllow: /b\nCrawl-delay: 5\nUser-agent: other\nDisallow: /a", "/a"));
    span rules = span_of("User-agent: *\nCrawl-delay: 5\nUser-agent: other\nCrawl-delay: 900");
    CU_ASSERT_EQUAL(robots_ask(rules, span_of("/")).delay_s, 5);
}

static void random_text(rng *random, const char *letters, char *out)
{
    for (uint32_t n = rng_below(random, 8); n > 0; n--)
        *out++ = letters[rng_below(random, (uint32_t)strlen(letters))];
    *out = '\0';
}

static void wildcards_match_as_the_shells_do(void)
{
    for (uint64_t seed = 0; seed < 5000; seed++) {
        rng random = {seed};
        char pattern[8], path[9] = "/", rules[64], glob[16];
        random_text(&random, "ab*", pattern);
        random_text(&random, "ab", path + 1);
        snprintf(rules, sizeof rules, "User-agent: *\nDisallow: /%s%s", pattern, seed % 2 ? "$" : "");
        snprintf(glob, sizeof glob, "/%s%s", pattern, seed % 2 ? "" : "*");
        if (allows(rules, path) != (fnmatch(glob, path, 0) != 0)) {
            printf("\nseed %d: %s on %s\n", (int)seed, glob, path);
            CU_FAIL("they differ");
            break;
        }
    }
}

static void expect_two_feeds(span bytes)
{
    feed_list list = {0};
    REQUIRE(feed_list_parse(bytes, "list", &list, NULL) == OK && list.count == 2);
    CU_ASSERT_STRING_EQUAL(list.urls[0].whole, "http://a.example/rss?x=1&y=2");
    CU_ASSERT_STRING_EQUAL(list.urls[1].whole, "https://b.example/");
    CU_ASSERT(feed_list_has_host(&list, "b.example") && !feed_list_has_host(&list, "example"));
    feed_list_free(&list);
}

static void lists_are_read_however_they_were_saved(void)
{
    const char *lists[] = {
        "http://a.example/rss?x=1&y=2\nhttps://b.example/",
        "URL,Name\nhttp://a.example/rss?x=1&y=2,a\nb.example,\"B, the paper\"\n",
        "Our feeds;;\n;;\nName;Link;Feed "
        "URL\nA;http://a.example/;http://a.example/rss?x=1&y=2\nB;;b.example;\n",
        "A\thttp://a.example/rss?x=1&y=2\nhttps://b.example/\tb\n",
        "http://a.example/rss?x=1&y=2,The A\nhttps://b.example/,B\n",
        "\xef\xbb\xbf# News\r\n\r\n  feed://a.example/rss?x=1&y=2  # "
        "world\r\n\"b.example\"\r\nfeed:https://b.example/\r\n",
        "<opml><body><outline text='World'><outline xmlUrl='http://a.example/rss?x=1&amp;y=2'/></outline>"
        "<outline xmlUrl=' https://b.example/ '/></body></opml>"};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        expect_two_feeds(span_of(lists[i]));
    char utf16[128] = "\xff\xfe";
    for (size_t i = 0; lists[0][i]; i++)
        utf16[2 + 2 * i] = lists[0][i];
    expect_two_feeds((span){utf16, 2 + 2 * strlen(lists[0])});
}

static void a_bad_list_is_refused_with_its_place(void)
{
    const char *cases[][2] = {{"# nothing\n", "list lists no feed"},
                              {"https://a.example\nftp://b.example", "list:2: only http and https"},
                              {"World https://a.example", "list:1: expected one address a line"},
                              {"World a.example\nb.example", "list:1: expected one address a line"},
                              {"\n\nnews", "list:3: this is not a web address"},
                              {"b.example\n\nnews", "list:3: not a web address"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        feed_list list = {0};
        error err = {0};
        CU_ASSERT_NOT_EQUAL(feed_list_parse(span_of(cases[i][0]), "list", &list, &err), OK);
        CU_ASSERT_PTR_NOT_NULL(strstr(err.message, cases[i][1]));
        feed_list_free(&list);
    }
}

static void an_address_keeps_its_own_commas(void)
{
    feed_list list = {0};
    span lines = span_of("http://a.example/?q=a,B\nhttp://a.example/0,12,,00.xml\n");
    REQUIRE(feed_list_parse(lines, "list", &list, NULL) == OK && list.count == 2);
    CU_ASSERT_STRING_EQUAL(list.urls[0].path, "/?q=a,B");
    CU_ASSERT_STRING_EQUAL(list.urls[1].path, "/0,12,,00.xml");
    feed_list_free(&list);
}

static void failures_and_retry_after_lengthen_the_pause(void)
{
    CU_ASSERT_EQUAL(poller_pause_s(600, 0, 0), 600);
    CU_ASSERT_EQUAL(poller_pause_s(600, 3, 0), 2400);
    CU_ASSERT_EQUAL(poller_pause_s(600, 5000, 0), 6 * 3600);
    CU_ASSERT_EQUAL(poller_pause_s(86400, 5, 0), 86400);
    CU_ASSERT_EQUAL(poller_pause_s(600, 1, 9000), 9000);
    CU_ASSERT_EQUAL(poller_pause_s(600, 1, 1e18), 7 * 86400);
}

SUITE(CASE(only_public_addresses_pass), CASE(the_longest_rule_for_us_decides),
      CASE(a_crawl_delay_ends_no_run_of_agents), CASE(wildcards_match_as_the_shells_do),
      CASE(lists_are_read_however_they_were_saved), CASE(a_bad_list_is_refused_with_its_place),
      CASE(an_address_keeps_its_own_commas), CASE(failures_and_retry_after_lengthen_the_pause));
