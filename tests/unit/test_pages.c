/* A saved page's text and date. */
#include "support/expect.h"
#include "support/suite.h"

#define LEAD "The river rose in the night."
#define BODY LEAD " By morning it had reached the first houses, and the school was closed."
#define DAY "2021-03-04T00:00:00Z"

static void a_state_in_a_class_does_not_hide_the_body(void)
{
    expect("x",
           "<html><head></head><body><h1>T</h1><p>" LEAD "</p><div class=\"text comments-enabled\"><p>" BODY
           "</p><p>" BODY "</p><p>" BODY "</p><p>" BODY "</p><p>" BODY "</p><p>" BODY
           "</p></div><div class=\"post-comments\"><p>" BODY "</p><p>" BODY "</p></div></body></html>",
           "|T|" BODY "/" BODY "/" BODY "/" BODY "/" BODY "/" BODY "\n", NULL);
    expect("x",
           "<html><head></head><body><h1>T</h1><p>" LEAD
           "</p><div class=\"with-sidebar tag-cookies\"><p>" BODY "</p><p>" BODY "</p><p>" BODY "</p><p>" BODY
           "</p><p>" BODY "</p><p>" BODY "</p></div><div class=\"post-comments\"><p>" BODY "</p><p>" BODY
           "</p></div></body></html>",
           "|T|" BODY "/" BODY "/" BODY "/" BODY "/" BODY "/" BODY "\n", NULL);
    expect("x",
           "<html><head></head><body><h1>T</h1><p>" LEAD "</p><div class=\"article-body comment\"><p>" BODY
           "</p><p>" BODY "</p><p>" BODY "</p><p>" BODY "</p><p>" BODY "</p><p>" BODY
           "</p></div><div class=\"post-comments\"><p>" BODY "</p><p>" BODY "</p></div></body></html>",
           "|T|" BODY "/" BODY "/" BODY "/" BODY "/" BODY "/" BODY "\n", NULL);
}

static void a_page_is_dated_by_its_own_publication(void)
{
    expect("x",
           "<html><head></head><body><header><p>May 1, 2022</p></header><h1>T</h1><div class=byline>By A. "
           "Writer, 4 March 2021</div><p>" BODY "</p><p>" BODY "</p></body></html>",
           DAY "|T|" BODY "/" BODY "\n", NULL);
    expect("x",
           "<html><head></head><body><article><header><time "
           "datetime=2021-03-04></time><h1>T</h1></header><p>" BODY "</p><p>" BODY
           "</p></article></body></html>",
           DAY "|T|" BODY "/" BODY "\n", NULL);
    expect("x",
           "<html><head></head><body><h1>T</h1><div class=byline>Updated: May 1, 2022 | Posted: March 4, "
           "2021</div><p>" BODY "</p><p>" BODY "</p></body></html>",
           DAY "|T|" BODY "/" BODY "\n", NULL);
    expect("x",
           "<html><head></head><body><h1>T</h1><div class=byline><time itemprop=dateModified "
           "datetime=2022-05-01></time><time datetime=2021-03-04></time></div><p>" BODY "</p><p>" BODY
           "</p></body></html>",
           DAY "|T|" BODY "/" BODY "\n", NULL);
    expect("x",
           "<html><head><link rel=canonical href=https://a.example/2021/03/04/t></head><body><h1>T</h1><div "
           "class=related><time class=published datetime=2022-05-01></time></div><p>" BODY "</p><p>" BODY
           "</p></body></html>",
           DAY "|T|" BODY "/" BODY "\n", NULL);
    expect("x",
           "<html><head><meta name=date content=2022-05-01><script "
           "type=\"application/"
           "ld+json\">[{\"@type\":\"WebSite\",\"datePublished\":\"2001-01-01\"},{\"@type\":[\"NewsArticle\"],"
           "\"comment\":[{\"datePublished\":\"2022-05-01\"}],\"datePublished\":\"2021-03-04\"}]</script></"
           "head><body><h1>T</h1><p>" BODY "</p><p>" BODY "</p></body></html>",
           DAY "|T|" BODY "/" BODY "\n", NULL);
}

static void other_dates_leave_a_page_undated(void)
{
    expect("x",
           "<html><head></head><body><header><time datetime=2022-05-01></time></header><h1>T</h1><p>" BODY
           "</p><p>" BODY "</p><footer>May 1, 2022</footer></body></html>",
           "|T|" BODY "/" BODY "\n", NULL);
    expect("x",
           "<html><head></head><body><h1>T</h1><div class=byline>Last updated <time datetime=2022-05-01>May "
           "1, 2022</time></div><p>" BODY "</p><p>" BODY "</p></body></html>",
           "|T|" BODY "/" BODY "\n", NULL);
    expect("x",
           "<html><head></head><body><ul><li><a href=1>Another story with a long headline</a><time "
           "datetime=2022-05-01></time></ul><h1>T</h1><p>" BODY "</p><p>" BODY
           "</p><div id=comments><time datetime=2022-05-01></time></div></body></html>",
           "|T|" BODY "/" BODY "\n", NULL);
    expect("x",
           "<html><head></head><body><h1>T</h1><p>The river last rose so high on 4 March 1947, the council "
           "said.</p></body></html>",
           "|T|The river last rose so high on 4 March 1947, the council said.\n", NULL);
}

static void mhtml_gives_its_page(void)
{
    expect("x",
           "Date: Sun, 1 May 2022 10:00:00 GMT\nMIME-Version: 1.0\nContent-Type: multipart/related;\n "
           "boundary=\"b\"\n\n--b\nContent-Type: text/css\n\np {}\n--b\nContent-Type: text/html; "
           "charset=windows-1252\nContent-Transfer-Encoding: quoted-printable\nContent-Location: "
           "https://a.example/2021/03/04/t\n\n<p class=3Da>Ca= \r\nf=E9</p>\r--b--\n",
           DAY "||Café\n", NULL);
    expect("x",
           "MIME-Version: 1.0\nContent-Type: text/html\nContent-Transfer-Encoding: "
           "base64\n\nPHA+Q2Fm\nw6k8L3A+\n",
           "||Café\n", NULL);
    expect("x",
           "MIME-Version: 1.0\nContent-Type: multipart/related; boundary=b\n\n--b\nContent-Type: "
           "text/html\n\n<p>cu",
           "", "no whole page");
}

SUITE(CASE(a_state_in_a_class_does_not_hide_the_body), CASE(a_page_is_dated_by_its_own_publication),
      CASE(other_dates_leave_a_page_undated), CASE(mhtml_gives_its_page));
