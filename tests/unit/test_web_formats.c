/* Feeds, OPML and pages as the poller reads them. */
#include "base/memory.h"
#include "input/formats/markup/html.h"
#include "input/formats/readers/feed.h"
#include "support/suite.h"

static status note_item(void *context, const document *item, error *err)
{
    (void)err;
    buffer_printf(context, "%s|%.*s|%.*s|%.*s;", time_format_date(item->time_s).text, SPAN_ARGS(item->source),
                  SPAN_ARGS(item->url), SPAN_ARGS(item->title));
    return OK;
}

static feed_counts check_feed(const char *bytes, const char *content_type, status expected, const char *items)
{
    buffer seen = {0};
    feed_counts counts;
    feed_origin origin = {"https://www.a.example/news/feed", content_type};
    CU_ASSERT(feed_read(span_of(bytes), &origin, &(feed_handler){note_item, NULL, &seen}, &counts, NULL) ==
              expected);
    CU_ASSERT(span_equal(buffer_span(&seen), span_of(items)));
    buffer_free(&seen);
    return counts;
}

static void items_get_a_source_and_an_absolute_link(void)
{
    check_feed("<feed><title>A</title><entry><title>T</title><link rel='enclosure' href='x.mp3'/><link "
               "href='b?c&amp;d'/></entry></feed>",
               NULL, OK, "|A|https://www.a.example/news/b?c&d|T;");
    check_feed("{\"version\":\"https://jsonfeed.org/version/1\",\"items\":[{\"title\":\"T\",\"url\":\"/"
               "b\",\"date_published\":\"2021-03-04\"}]}",
               NULL, OK, "2021-03-04|a.example|https://www.a.example/b|T;");
}

static void links_start_from_the_nearest_xml_base(void)
{
    check_feed("<feed xml:base='//b.example/x/'><title>A</title>"
               "<entry><title>1</title><link href='a'/></entry>"
               "<entry xml:base='y/'><title>2</title><link xml:base='../z/' href='a'/></entry>"
               "<entry xml:base='/w/'><title>3</title><link href='a'/></entry></feed>",
               NULL, OK,
               "|A|https://b.example/x/a|1;|A|https://b.example/x/z/a|2;|A|https://b.example/w/a|3;");
    check_feed("<rss xml:base='http://b.example/'><channel xml:base='x/'><item><title>1</title><link> a "
               "</link></item></channel></rss>",
               NULL, OK, "|a.example|http://b.example/x/a|1;");
}

static void the_link_to_a_page_wins(void)
{
    check_feed("<feed><entry><title>1</title><link type='application/pdf' href='/a.pdf'/>"
               "<link rel='alternate' type='text/html; charset=utf-8' href='/a'/></entry>"
               "<entry><title>2</title><link type='application/pdf' href='/b.pdf'/></entry></feed>",
               NULL, OK, "|a.example|https://www.a.example/a|1;|a.example|https://www.a.example/b.pdf|2;");
}

static status note_text(void *context, const document *item, error *err)
{
    (void)err;
    buffer_printf(context, "%.*s|%.*s", SPAN_ARGS(item->title), SPAN_ARGS(item->text));
    return OK;
}

static void content_is_read_as_its_type_says(void)
{
    const char *cases[][2] = {
        {"<title type='html'>&lt;i>A&lt;/i></title><content type='text'>Use &lt;b>x&lt;/b> &amp;amp; "
         "y</content>",
         "A|Use <b>x</b> &amp; y"},
        {"<title type='text'>On &lt;br> tags</title><content type='html'>&lt;p>B &amp;amp; C</content>",
         "On <br> tags|B & C"},
        {"<content type='xhtml'><div xmlns='http://www.w3.org/1999/xhtml'><p>A</p><p>B</p></div></content>",
         "|A\nB"},
        {"<content type='image/png'>iVBORw0KGgo=</content><summary>A chart</summary>", "|A chart"},
        {"<content type='text/html' src='/a'/><summary>A teaser</summary>", "|A teaser"},
        {"<content>&lt;p>Unstated&lt;/p></content>", "|Unstated"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *feed = memory_printf("<feed><entry>%s</entry></feed>", cases[i][0]);
        buffer seen = {0};
        REQUIRE(feed_read(span_of(feed), &(feed_origin){0}, &(feed_handler){note_text, NULL, &seen}, NULL,
                          NULL) == OK);
        CU_ASSERT(span_equal(buffer_span(&seen), span_of(cases[i][1])));
        buffer_free(&seen);
        free(feed);
    }
}

static void json_feed_is_utf8_and_old_charsets_are_their_supersets(void)
{
    check_feed(" {\"version\":\"https://jsonfeed.org/version/1\",\"items\":[{\"title\":\"é\"}]}",
               "application/json; charset=ISO-8859-1", OK, "|a.example||é;");
    check_feed("<rss><item><title>\x8c\x63</title></item></rss>", "text/xml; charset=euc-kr", OK,
               "|a.example||똠;");
    check_feed(
        "<?xml version='1.0' encoding='iso-8859-9'?><rss><item><title>\x93\xfd\x94</title></item></rss>",
        NULL, OK, "|a.example||“ı”;");
}

static void the_charset_of_the_header_wins(void)
{
    check_feed("<?xml version='1.0' encoding='utf-8'?><rss><item><title>\xe9</title></item></rss>",
               "text/xml; charset=\"ISO-8859-1\"", OK, "|a.example||é;");
}

static void an_unclear_date_or_broken_nesting_is_counted_and_the_item_kept(void)
{
    feed_counts counts =
        check_feed("<rss><item><title>a</title><pubDate>03/04/2021</pubDate></item>"
                   "<item><category>x<title>b</title><pubDate>2021-03-04</pubDate></item><item></item></rss>",
                   NULL, OK, "|a.example||a;2021-03-04|a.example||b;");
    CU_ASSERT(counts.items == 2 && counts.unreadable_dates == 1 && counts.recovered == 1 &&
              counts.refused == 1);
}

static void what_is_no_feed_fails(void)
{
    check_feed("<!doctype html><p>Moved</p>", NULL, ERR_INVALID, "");
    check_feed("{\"message\":\"too many requests\"}", NULL, ERR_INVALID, "");
    check_feed("", NULL, ERR_INVALID, "");
    check_feed("<rss><channel></channel></rss>", NULL, OK, "");
}

static status note_outline(void *context, const char *url, const char *title, error *err)
{
    (void)err;
    buffer_printf(context, "%s %s;", url, title);
    return OK;
}

static void opml_gives_subscriptions_at_any_depth(void)
{
    buffer seen = {0};
    span opml = span_of("<opml><body><outline text='Folder'><outline text=\"A > B\" "
                        "xmlUrl=\"http://a.example/?x&amp;y\"/></outline>"
                        "<!-- <outline xmlUrl='no'/> --><outline xmlurl='http://b.example/'/></body></opml>");
    CU_ASSERT(opml_read(opml, note_outline, &seen, NULL) == OK);
    CU_ASSERT(span_equal(buffer_span(&seen), span_of("http://a.example/?x&y A > B;http://b.example/ ;")));
    CU_ASSERT(opml_read(span_of("http://a.example/\n"), note_outline, &seen, NULL) == ERR_NOT_FOUND);
    buffer_free(&seen);
}

static void check_article(const char *page, const char *text, const char *day)
{
    html_article article = {0};
    CU_ASSERT(html_read_article(span_of(page), NULL, &article, NULL) == OK);
    CU_ASSERT(span_equal(buffer_span(&article.text), span_of(text)));
    CU_ASSERT_STRING_EQUAL(time_format_date(article.time_s).text, day);
    html_article_free(&article);
}

#define LONG "The river rose in the night and by morning had reached the first houses."

static void the_main_text_is_found_without_helpful_names(void)
{
    check_article("<table><tr><td><a href=1>Home</a><br><a href=2>Sport</a><td>" LONG "<br><br>" LONG
                  "<tr><td>Since 1990</table>",
                  LONG "\n" LONG, "");
    check_article("<form><div class='ad-layout'><p>" LONG "</div></form>", LONG, "");
    check_article("<p>end</p><p>Start&amp;nbsp;here</p>", "end\nStart here", "");
}

static void comments_lose_even_when_they_are_longer(void)
{
    check_article(
        "<aside><time datetime=2020-01-01></time></aside><article><time datetime=2021-03-04></time><p>" LONG
        "</article>"
        "<div id=comments><article><p>" LONG LONG "</article><p>" LONG LONG "</div>",
        LONG, "2021-03-04");
}

static void linked_data_dates_a_page(void)
{
    check_article("<script type='application/ld+json'>{\"datePublished\": \"2021-03-04\"}</script><p>a", "a",
                  "2021-03-04");
}

SUITE(CASE(links_start_from_the_nearest_xml_base), CASE(the_link_to_a_page_wins),
      CASE(content_is_read_as_its_type_says), CASE(json_feed_is_utf8_and_old_charsets_are_their_supersets),
      CASE(items_get_a_source_and_an_absolute_link), CASE(the_charset_of_the_header_wins),
      CASE(an_unclear_date_or_broken_nesting_is_counted_and_the_item_kept), CASE(what_is_no_feed_fails),
      CASE(opml_gives_subscriptions_at_any_depth), CASE(the_main_text_is_found_without_helpful_names),
      CASE(comments_lose_even_when_they_are_longer), CASE(linked_data_dates_a_page));
