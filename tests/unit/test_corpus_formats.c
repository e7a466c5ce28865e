/* Stories in XML, and corpora with a token on each line. */
#include "support/expect.h"
#include "support/suite.h"

#define LEAD "The river rose in the night."
#define BODY LEAD " By morning it had reached the first houses, and the school was closed."
#define DAY "2021-03-04T00:00:00Z"

static void nitf_and_newsml_give_their_stories(void)
{
    expect("x",
           "<?xml version=\"1.0\"?><!DOCTYPE nitf SYSTEM \"nitf.dtd\"><nitf><head><title>t</title><pubdata "
           "date.publication=\"20210304T000000\"/></head><body><body.head><hedline><hl1>T</hl1></hedline></"
           "body.head><body.content><block class=\"lead_paragraph\"><p>a</p></block><block "
           "class=\"full_text\"><p>a &mdash; "
           "<org>B</org>&C</p><media><p>photo</p></media><p>c\nd</p></block></body.content></body></nitf>",
           DAY "|T|a — B&C/c d\n", NULL);
    expect(
        "x",
        "<n:newsMessage "
        "xmlns:n=\"urn:n\"><n:header><n:sent>2022-01-01</n:sent></"
        "n:header><n:itemSet><n:newsItem><n:itemMeta><n:versionCreated>2022-01-01</"
        "n:versionCreated><n:firstCreated>2021-03-04</n:firstCreated></"
        "n:itemMeta><n:contentSet><n:inlineXML><nitf><body><body.head><hl1>T</hl1></"
        "body.head><body.content><p>a</p></body.content></body></nitf></n:inlineXML></n:contentSet></"
        "n:newsItem><n:newsItem><n:inlineData>b\nc</n:inlineData></n:newsItem></n:itemSet></n:newsMessage>",
        DAY "|T|a\n||b/c\n", NULL);
    expect("x",
           "<NewsML><NewsItem><NewsManagement><FirstCreated>20210304T010000+0100</FirstCreated></"
           "NewsManagement><NewsLines><HeadLine>T</HeadLine></NewsLines><DataContent><p>a</p><p>b</p></"
           "DataContent></NewsItem></NewsML>",
           DAY "|T|a/b\n", NULL);
}

static void tei_gives_its_text_without_the_apparatus(void)
{
    expect("x",
           "<teiCorpus><teiHeader><title>All</title></teiHeader><TEI "
           "xmlns=\"urn:tei\"><teiHeader><titleStmt><title>T</title></titleStmt><publicationStmt><date "
           "when=\"2022-01-01\"/></publicationStmt><sourceDesc><bibl><date>4 March "
           "2021</date></bibl></sourceDesc></teiHeader><text><front><p>f</p></front><body><p>The "
           "<choice><sic>rivr</sic><corr>river</corr></choice><note>n</note> ro\n<lb "
           "break=\"no\"/>se<lb/>high</p><p><s><w>It</w><w>fell</w><pc>.</pc></s></p></body></text></TEI></"
           "teiCorpus>",
           DAY "|T|The river rose high/It fell.\n", NULL);
    expect("x",
           "<TEI><publicationStmt><date "
           "when=\"2022-01-01\"/></publicationStmt><sourceDesc><bibl>Old</bibl></"
           "sourceDesc><text><body><p>a</p></body></text></TEI>",
           "||a\n", NULL);
}

static void other_xml_goes_by_the_usual_names(void)
{
    expect("x",
           "<doc id=\"1\" title=\"T\">\na\nb\n</doc>\n<doc id=\"2\" "
           "date=\"2021-03-04\"><title>U</title><author>A</author><p>c</p></doc>",
           "|T|a/b\n" DAY "|U|c\n", NULL);
    expect("x",
           "<articles><article><meta><date>2021-03-04</date></meta><HEADLINE>T</"
           "HEADLINE><body><![CDATA[<p>a</p>]]></body></article></articles>",
           DAY "|T|a\n", NULL);
    expect("x", "<data><row title=\"T\" text=\"a\"/><row text=\"b\" /></data>", "|T|a\n||b\n", NULL);
    expect(
        "x",
        "<korpus><artikel><text>a</text><titel>T</titel></artikel><artikel><text>b</text></artikel></korpus>",
        "|T|a\n||b\n", NULL);
    expect("x", "<corpus><text date=\"2021-03-04\"><p>a</p></text></corpus>", DAY "||a\n", NULL);
    expect("x", "<prices><price>7</price></prices>", "", "this XML is no");
    expect("x", "<ABC.N> shares rose\n", "||<ABC.N> shares rose\n", NULL);
}

static void a_damaged_story_costs_no_other(void)
{
    expect("x", "<doc><text>a</text></doc>\n<doc><text>b</txet></doc>\n<doc><text>c<br>d</text></doc>",
           "||a\n||c/d\n", "x:2: the XML is damaged");
    expect("x", "<doc><text>a</text>\n<doc><text>b</text></doc>", "||b\n", "x:1: ");
    expect("x", "<doc><text>a</text></doc><doc><text>b", "||a\n", "cut short");
}

static void vertical_files_give_running_text(void)
{
    expect("x",
           "<corpus>\n<text id=\"1\" year=\"2021\" month=\"3\" day=\"4\" title=\"R &amp; "
           "S\">\n<s>\nRain\tNN\train\nwo\tMD\twill\nn't\tRB\tnot\nstop\tVB\tstop\n.\tSENT\t.\n</s>\n</"
           "text>\n<text>\n<p>\na\tX\ta\n<g/>\nb\tX\t<unknown>\n</p>\n<p>\n<\tSYM\t<\n</p>\n</text>\n</"
           "corpus>\n",
           DAY "|R & S|Rain won't stop.\n||ab/<\n", NULL);
    expect("x", "<s>\nIn\t_\t_\t_\t_\t_\t_\t_\t_\t_\n1947\tCD\t_\t_\t_\t_\t_\t_\t_\t_\n.\t_\n</s>\n",
           "||In 1947.\n", NULL);
    expect("x", "<s>\nRain\nfell\n.\n</s>\n", "||Rain fell.\n", NULL);
    expect("x", "Rain\tNN\train\nfell\tVBD\tfall\n.\tSENT\t.\n", "||Rain fell.\n", NULL);
    expect("x", "rain\nriver\nflood\nschool\n", "||rain\n||river\n||flood\n||school\n", NULL);
}

static void conllu_gives_words_as_they_were_written(void)
{
    expect("x",
           "# newdoc id = d1\n# meta::date = 2021-03-04\n# text = "
           "x\n1\tIl\t_\t_\t_\t_\t_\t_\t_\t_\n2-3\tdu\t_\t_\t_\t_\t_\t_\t_\t_\n2\tde\t_\t_\t_\t_\t_\t_\t_\t_"
           "\n3\tle\t_\t_\t_\t_\t_\t_\t_\t_\n3.1\tvide\t_\t_\t_\t_\t_\t_\t_\t_\n4\tl'\t_\t_\t_\t_\t_\t_\t_"
           "\tSpaceAfter=No\n5\teau\t_\t_\t_\t_\t_\t_\t_\t_\n\n# newpar\n1\t#\t_\t_\t_\t_\t_\t_\t_\t_\n\n# "
           "newdoc\n1\tb\t_\t_\t_\t_\t_\t_\t_\t_\n",
           DAY "||Il du l'eau/#\n||b\n", NULL);
    expect_labels("# newdoc id = d1\n# meta::date = 2021-03-04\n# text = "
                  "x\n1\tIl\t_\t_\t_\t_\t_\t_\t_\t_\n2-3\tdu\t_\t_\t_\t_\t_\t_\t_\t_\n2\tde\t_\t_\t_\t_\t_\t_"
                  "\t_\t_\n3\tle\t_\t_\t_\t_\t_\t_\t_\t_\n3.1\tvide\t_\t_\t_\t_\t_\t_\t_\t_\n4\tl'\t_\t_\t_"
                  "\t_\t_\t_\t_\tSpaceAfter=No\n5\teau\t_\t_\t_\t_\t_\t_\t_\t_\n\n# "
                  "newpar\n1\t#\t_\t_\t_\t_\t_\t_\t_\t_\n\n# newdoc\n1\tb\t_\t_\t_\t_\t_\t_\t_\t_\n",
                  "|d1|\n||\n");
}

SUITE(CASE(nitf_and_newsml_give_their_stories), CASE(tei_gives_its_text_without_the_apparatus),
      CASE(other_xml_goes_by_the_usual_names), CASE(a_damaged_story_costs_no_other),
      CASE(vertical_files_give_running_text), CASE(conllu_gives_words_as_they_were_written));
