#include "base/hash.h"
#include "base/memory.h"
#include "base/scan.h"
#include "support/expect.h"
#include "support/suite.h"

#include <stdio.h>

static void json_is_read_in_each_layout(void)
{
    const char *two = "||a \"b\" \\\n|T|c\n";
    expect("x", "{\"text\":\"a \\\"b\\\" \\\\\"}\n\n{\"Title\":\"T\",\"BODY\":\"c\"}", two, NULL);
    expect("x", "[{\"text\":\"a \\\"b\\\" \\\\\"},{\"headline\":{\"main\":\"T\"},\"content\":[\"c\"]}]", two,
           NULL);
    expect("x", "{\n \"text\": \"a\"\n}\n{\n \"text\": \"b\"\n}\n", "||a\n||b\n", NULL);
    expect("x", "{\"response\":{\"docs\":[{\"abstract\":\"a\"},{\"summary\":\"s\",\"text\":\"b\"}]}}",
           "||a\n||b\n", NULL);
    expect("x", "{\"title\":\"T\",\"description\":\"a\",\"items\":[{\"id\":1}]}", "|T|a\n", NULL);
    expect("x", "{\"text\":\"a\",\"published\":true,\"created_at\":1.6148502e9}", "2021-03-04T09:30:00Z||a\n",
           NULL);
}

static void a_bad_json_line_costs_no_other(void)
{
    static const char *const bad[] = {
        "{\"text\":\"cut", "{\"text\":", "{\"tags\":[",         "{\"text\":\"x\",",
        "not json",        "[1,2]",      "{\"text\":7}",        "{\"text\" \"x\"}",
        "{\"id\":\"x\"}",  "\"text\"",   "{\"text\":\"\xff\"}", "{\"text\":\"x\",\"time\":\"soon\"}"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        char *text = memory_printf("{\"text\":\"a\"}\n%s\n{\"text\":\"b\"}\n{\"text\":\"c\"}\n", bad[i]);
        expect("x", text, "||a\n||b\n||c\n", "x:2: ");
        free(text);
    }
    expect("x", "oops\n{\"text\":\"a\"}\n", "||a\n", "x:1: ");
    expect("x", "[{\"text\":\"a\"},null,{\"text\":\"b\"}]", "||a\n||b\n", "expected a JSON object");
    expect("x", "[\n  {\n    \"text\": \"cut\n  },\n  {\n    \"text\": \"b\"\n  }\n]", "||b\n", "x:2: ");
    expect("x", "[{\"text\":\"a\"},", "||a\n", "not closed");
}

static void json_past_a_limit_is_passed_over(void)
{
    buffer b = {0};
    buffer_printf(&b, "[{\"text\":\"deep\",\"x\":");
    memset(buffer_extend(&b, 100000), '[', 100000);
    memset(buffer_extend(&b, 100000), ']', 100000);
    buffer_printf(&b, "},{\"text\":\"a\"}]");
    expect("x", b.data, "||a\n", "nested deeper");
    buffer_free(&b);
}

static void a_long_list_inside_an_object_streams(void)
{
    buffer b = {0};
    buffer_printf(&b, "{\"status\":\"ok\",\"response\":{\"docs\":[");
    for (int i = 0; i < 60000; i++)
        buffer_printf(&b, "%s{\"text\":\"a\",\"x\":[1,2]}", i ? "," : "");
    buffer_printf(&b, "],\"meta\":{\"hits\":[3]}},\"page\":1}\n{\"text\":\"last\"}");
    gathered g = gather("x", buffer_span(&b), 1 << 16, NULL);
    CU_ASSERT(g.count == 60001 && g.refused == 0);
    gathered_free(&g);
    buffer_free(&b);
}

static void tables_are_read_as_spreadsheets_save_them(void)
{
    const char *row = "2021-03-04T00:00:00Z|T|a, \"b\"/c\n";
    expect("x", "date,title,text\n2021-03-04,T,\"a, \"\"b\"\"\nc\"\n", row, NULL);
    expect("x",
           "\ufeffsep=;\r\nOur news;;\r\n;;\r\nDATE; Title ;Text\r\n;;\r\n4 Mar 2021;T;\"a, \"\"b\"\"\r\nc\"",
           row, NULL);
    expect("x.tsv", "text\tDate\ttitle\r\"a, \"\"b\"\"\rc\"\t44259\tT\r", row, NULL);
    expect("x.tsv", "title\ttext\n\"Yes\" she said\t5\" of rain\n", "|\"Yes\" she said|5\" of rain\n", NULL);
    expect("x.csv", "text\none, two; three\n", "||one, two; three\n", NULL);
    expect("x", "date,time,text\n2021-03-04,9:30 PM,a\ndate,time,text\n", "2021-03-04T21:30:00Z||a\n", NULL);
}

static void a_bad_row_costs_no_other(void)
{
    expect("x", "id,text\n1,a\n2,no, quotes\n3,\"b\"\n", "||a\n||b\n", "x:3: the header has 2 cells");
    expect("x", "text,id\n\"open,1,2\n\"b\",3\n", "||b\n", "x:2: ");
    expect("x", "text,date\nbroken\nb,2021-03-04\n", "2021-03-04T00:00:00Z||b\n", "x:2: ");
}

static void unusual_names_need_the_field_option(void)
{
    const char *table = "nr,kind,Mein Text\n10,article,a\n";
    expect("x.csv", table, "", "--field text=NAME");
    expect_with(&(input_config){.field_names[FIELD_TEXT] = "mein text"}, "x", span_of(table), "||a\n", NULL);
    expect_with(&(input_config){.field_names[FIELD_TEXT] = "f.b"}, "x",
                span_of("{\"f\":{\"b\":\"a\"},\"text\":\"no\"}"), "||a\n", NULL);
    expect_with(&(input_config){.field_names[FIELD_TIME] = "wen"}, "x",
                span_of("{\"text\":\"a\",\"when\":1}"), "", "\"wen\"");
}

static void the_order_of_day_and_month_comes_from_the_file_or_the_option(void)
{
    const char *unclear = "date,text\n03/04/2021,a\n";
    expect("x", unclear, "", "--date-order");
    expect_with(&(input_config){.date_order = DATE_MONTH_FIRST}, "x", span_of(unclear),
                "2021-03-04T00:00:00Z||a\n", NULL);
    expect("x", "date,text\n03/04/2021,a\n,b\n13/04/2021,c\n",
           "2021-04-03T00:00:00Z||a\n||b\n2021-04-13T00:00:00Z||c\n", NULL);
    expect("x", "date,text\n13/04/2021,a\n03/04/2021,b\n04/14/2021,c\n",
           "2021-04-13T00:00:00Z||a\n2021-04-14T00:00:00Z||c\n", "both orders");
    expect_with(&(input_config){.date_order = DATE_MONTH_FIRST}, "x", span_of("date,text\n13/04/2021,a\n"),
                "", "--date-order");
}

static void encodings_are_honoured_and_never_guessed(void)
{
    expect("x", "caf\xe9\ntea\n", "||tea\n", "--encoding");
    expect_with(&(input_config){.encoding = "latin1"}, "x", span_of("caf\xe9 \x80"), "||café €\n", NULL);
    expect_with(NULL, "x",
                (span){"\xff\xfe"
                       "a\0\r\0\n\0\x3d\xd8\x00\xde",
                       12},
                "||a\n||😀\n", NULL);
    expect_with(NULL, "x", (span){"\xfe\xff\0a\0\n\xd8\x3d\0b\0\n\0c", 14}, "||a\n||c\n", "x:2: ");
    expect_with(NULL, "x", (span){"a\0 \0b\0", 6}, "", "--encoding utf-16le");
    expect("x", "<meta charset=koi8-r><p>\xc4\xc1</p>", "||да\n", NULL);
    expect("x", "<!-- <meta charset=koi8-r> --><script>'<meta charset=koi8-r>'</script><p>да</p>", "||да\n",
           NULL);
    expect("x",
           "<title>\xc4</title><meta http-equiv=content-type content='text/html; charset=koi8-r'><p>\xc1",
           "|д|а\n", NULL);
    expect("x", "<rss><item><title><![CDATA[<p><meta charset=koi8-r>да</p>]]></title></item></rss>", "|да|\n",
           NULL);
    expect("x", "<meta charset=euc-kr><p>\x8c\x63</p>", "||똠\n", NULL);
    expect("x", "<?xml version='1.0' encoding='iso-8859-9'?><html><p>\x80\xf0</p>", "||€ğ\n", NULL);
    expect("x", "<?xml version='1.0' encoding='no-such'?><rss/>", "", "\"no-such\" is unknown");
}

static void markup_in_a_field_becomes_text(void)
{
    expect("x", "{\"text\":\"<p>end</p><p>Start&amp;nbsp;here</p>\"}", "||end/Start here\n", NULL);
    expect("x", "{\"text\":\"a<b>b</b>\\nc<br>d<script>e</script> &lpar;&#146;&eacute;\"}", "||ab/c/d (’é\n",
           NULL);
    expect("x", "{\"text\":\"&lt;p&gt;a&lt;/p&gt;&lt;p&gt;b&lt;/p&gt;\"}", "||a/b\n", NULL);
    expect("x", "{\"text\":\"AT&T <T.N> if a <b and c> d, use <script> tags\"}",
           "||AT&T <T.N> if a <b and c> d, use <script> tags\n", NULL);
}

static void plain_text_is_cut_by_its_layout(void)
{
    expect("x", "Rain floods the pitch at the old ground\nCranes return to the quay after a year\n",
           "||Rain floods the pitch at the old ground\n||Cranes return to the quay after a year\n", NULL);
    expect("x", "u.s. port opens a second quay for cranes\nu.k. rain floods the pitch at the ground\n",
           "||u.s. port opens a second quay for cranes\n||u.k. rain floods the pitch at the ground\n", NULL);
    expect("x", "river bank water boat fish reed mud flood\nmoney bank loan rate debt cash fund coin\n",
           "||river bank water boat fish reed mud flood\n||money bank loan rate debt cash fund coin\n", NULL);
    expect(
        "x",
        "Title\n\nThe river rose over its banks in the well-\nknown way, and then it reached the house "
        "of\nMrs Lee.\nAll left.\n",
        "||Title/The river rose over its banks in the well-known way, and then it reached the house of Mrs "
        "Lee./All left.\n",
        NULL);
    expect("x",
           "quay\n  n 1: a place where ships lie to take on\n   their load\nreed\n  n 1: a tall grass that "
           "grows at the edge\n   of water\n",
           "||quay n 1: a place where ships lie to take on their load/reed n 1: a tall grass that grows at "
           "the edge of water\n",
           NULL);
    expect("x", "Text, like water, finds its level.\nSo it goes.\n",
           "||Text, like water, finds its level.\n||So it goes.\n", NULL);
}

static void a_huge_line_is_cut_between_words(void)
{
    buffer b = {0};
    for (int i = 0; i < 300000; i++)
        buffer_append(&b, "seven77 ", 8);
    gathered g = gather("x", buffer_span(&b), 1 << 16, NULL);
    CU_ASSERT(g.count > 2 && g.refused == 0);
    CU_ASSERT(g.documents.size == b.size + 2 * g.count);
    CU_ASSERT(span_count(buffer_span(&g.documents), 's') == 300000);
    for (span rest = buffer_span(&g.documents); rest.size;)
        CU_ASSERT(span_ends(span_split(&rest, '\n'), " seven77"));
    gathered_free(&g);
    buffer_free(&b);
}

static void feeds_survive_the_usual_faults(void)
{
    expect("x",
           "\n<?xml version='1.0'?><rss><channel><item><title>a&nbsp;b & c</title></item>"
           "<item><title>Q&amp;A\1</title><description>d<br>e < "
           "f</description><dc:date>2021-03-04</dc:date></item></channel></rss>",
           "|a b & c|\n2021-03-04T00:00:00Z|Q&A|d/e < f\n", NULL);
    expect("x",
           "<feed><entry><title>T</title><updated>2022-01-01</updated><published>2021-03-04</published>"
           "<summary type='xhtml'><div><p>a</p><p>b</p></div></summary></entry></feed>",
           "2021-03-04T00:00:00Z|T|a/b\n", NULL);
    expect("x", "<rss><!-- <item> --><item><description><![CDATA[a </item> b]]></description></item></rss>",
           "||a </item> b\n", NULL);
    expect("x", "<rss><item><title>\xe9</title></item>\n<item><title>b</title></item></rss>", "|b|\n",
           "--encoding");
    expect("x", "<rss><item><title>a</title></item><item><title>cu", "|a|\n", "cut short");
    expect("x",
           "<!DOCTYPE rss [<!ENTITY e SYSTEM 'outside.txt'><!ENTITY f 'inside'>]><rss><item><title>&e; "
           "&f;</title></item></rss>",
           "|&e; &f;|\n", NULL);
}

static const char *const samples[] = {
    "{\"text\":\"a <b>b</b> \\u00e9\",\"time\":\"03/04/2021 9:30 "
    "EST\"}\n[{\"title\":[1,{}]},{\"items\":[{\"body\":\"c\"}]}]\n",
    "Title\r\nid;date;text\r\n1;13.04.2021;\"a \"\"b\"\"\r\nc\"\r\n2;44259;d\r\n",
    "<?xml version='1.0' "
    "encoding='latin1'?><rss><channel><title>F</title><item><title>a&amp;b</title><link>/x</link>"
    "<description><![CDATA[<p>c</p>]]></description><pubDate>4 Mar 2021</pubDate></item></channel></rss>",
    "<html><title>T</title><nav><a href='x'>y</a></nav><article><h1>T</h1><p>a&#233;<!-- c "
    "--><script>d</script><p>e</article>",
    "WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: http://a.example/\r\nContent-Length: 64\r\n\r\n"
    "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n4\r\n<p>a\r\n0\r\n\r\n   \r\n\r\n",
    "The river rose over its banks in the usual\nway. Then it reached the house at the end\nof the "
    "lane.\n\nAll left.\n",
};

static void mutate(buffer *b, rng *r)
{
    static const char marks[] = "{}[]\"\\,:;<>&/=' \n\r\t-0\xff\xc3";
    size_t at = rng_below(r, (uint32_t)b->size), from = rng_below(r, (uint32_t)b->size);
    size_t size = rng_below(r, (uint32_t)(b->size - MAX(at, from)) / 4 + 1);
    if (rng_below(r, 3))
        b->data[at] = marks[rng_below(r, sizeof marks)];
    else
        memmove(b->data + at, b->data + from, size);
}

static void damaged_files_give_checked_documents_however_they_arrive(void)
{
    for (uint64_t seed = 0; seed < 3000; seed++) {
        rng r = {seed};
        buffer b = {0};
        buffer_printf(&b, "%s", samples[seed % COUNT_OF(samples)]);
        for (uint32_t n = rng_below(&r, 5); n > 0; n--)
            mutate(&b, &r);
        gathered whole = gather("x", buffer_span(&b), b.size, NULL);
        gathered parts = gather("x", buffer_span(&b), 1 + rng_below(&r, 9), NULL);
        bool same = !strcmp(whole.documents.data, parts.documents.data) &&
                    !strcmp(whole.refusals.data, parts.refusals.data);
        if (!same)
            fprintf(stderr, "seed %llu\n", (unsigned long long)seed);
        CU_ASSERT(same);
        gathered_free(&whole);
        gathered_free(&parts);
        buffer_free(&b);
    }
}

SUITE(CASE(json_is_read_in_each_layout), CASE(a_bad_json_line_costs_no_other),
      CASE(json_past_a_limit_is_passed_over), CASE(a_long_list_inside_an_object_streams),
      CASE(tables_are_read_as_spreadsheets_save_them), CASE(a_bad_row_costs_no_other),
      CASE(unusual_names_need_the_field_option),
      CASE(the_order_of_day_and_month_comes_from_the_file_or_the_option),
      CASE(encodings_are_honoured_and_never_guessed), CASE(markup_in_a_field_becomes_text),
      CASE(plain_text_is_cut_by_its_layout), CASE(a_huge_line_is_cut_between_words),
      CASE(feeds_survive_the_usual_faults), CASE(damaged_files_give_checked_documents_however_they_arrive));
