/* Exports of the news databases, as text and as HTML. DOCX is in tests/e2e/test_office.py. */
#include "support/expect.h"
#include "support/suite.h"

#define LEAD "The river rose in the night."
#define BODY LEAD " By morning it had reached the first houses, and the school was closed."
#define DAY "2021-03-04T00:00:00Z"

static const char nexis[] =
    "Job Number: 7\n\nDocuments (2)\n\n1. March 9, 2019: a day\n\nClient/Matter: -None-\n\nSearch Type: "
    "Natural Language\n\nJan 01, 2019 to Dec 31, 2021\n\nMarch 9, 2019: a day\n\nThe Courier\n\nMarch 4, "
    "2021 Thursday, Final Edition\n\nCopyright 2021 The Courier\n\nLength:\u00a020 words\n\nBody\n\n" LEAD
    "\n\nLength: four metres\n\nGraphic\n\nA photograph\n\nLoad-Date: March 9, 2021\n\nEnd of "
    "Document\n\nFloods;\n\nA second part\n\nThe Bulletin\n\nLength: 9 words\n\nBody\n\nb\n\nLanguage: "
    "ENGLISH\n\nEnd of Document\n";

static const char lexis[] =
    "Terms: river\n\n   Dokument 1 von 2\n\n   Der Bote\n\n   Donnerstag 4. März 2021\n   Ausgabe "
    "Nord\n\nHochwasser;\nSchule zu\n\nRUBRIK: LOKALES; S. 3\n\nLÄNGE: 20 Wörter\n\nBERLIN: Der Fluss "
    "stieg\nin der Nacht.\n\nUPDATE: Die Schule bleibt zu.\n\nUPDATE: 5. März 2021\n\nSPRACHE: GERMAN\n\n   "
    "Copyright 2021 Der Bote\n\n   FOCUS - 2 of 2 DOCUMENTS\n\n   The Monthly\n\n   March "
    "2021\n\nRain\n\nLENGTH: 1 words\n\nb\n\nLANGUAGE: ENGLISH\n\n   Copyright 2021 The Monthly\n   All "
    "Rights Reserved\n";

static const char factiva[] =
    "<html><div>Factiva</div><div>Local</div><div><span class=\"deHeadline\">1) Flood</span></div><div>By a "
    "rather long name</div><div>1.285 Wörter</div><div>4 März 2021</div><div>09:30</div><div>Der "
    "Bote</div><div>BOTE</div><div>Deutsch</div><div>© 2021 Der Bote</div><p>" LEAD "</p><p>" BODY
    "</p><p>Bote Verlag GmbH</p><p>Dokument BOTE000020210304eh3400001</p><div>Search Summary</div></html>";

static const char coded_factiva[] =
    "SE\tLocal\nHD\tFlood\nWC\t20 words\nPD\t4 March 2021\nSN\tThe Courier\n\nLP\n" LEAD
    "\n\nTD\nIN THE TOWN\nb\n\nRE\nuk : United Kingdom\n\nAN\nDocument COUR000020210304eh3400001\n";

static const char proquest[] =
    "Report Information from ProQuest\n\n____________________\n\nTable of contents\n\n1. "
    "Flood\n\n____________________\n\nDocument 1 of 2\n\nFlood\n\nPublication info: The Courier ; Town "
    "[Town]. 04 Mar 2021: A.1.\n\nAbstract: " LEAD "\n\nFull text: " LEAD
    "\nLocation: the old school.\nCredit: A reporter\n\nSubject: Floods\n\nPublication title: The Courier; "
    "Town\n\nProQuest document ID: 77\n\nDocument URL: "
    "https://a.example/77\n\n____________________\n\nDocument 2 of 2\n\nRain\n\nAbstract: b\n\nFull text: "
    "Not available.\n\nTitle: Rain:  more\n\nPublication date: Spring "
    "2021\n\n____________________\n\nContact ProQuest\n";

static void nexis_uni_gives_stories_without_cover_and_labels(void)
{
    expect("x", nexis, DAY "|March 9, 2019: a day|" LEAD "/Length: four metres\n|Floods; A second part|b\n",
           NULL);
    expect_labels(nexis, "The Courier||\nThe Bulletin||\n");
}

static void lexisnexis_is_read_in_other_languages_and_as_html(void)
{
    expect("x", lexis,
           DAY "|Hochwasser; Schule zu|BERLIN: Der Fluss stieg in der Nacht./UPDATE: Die Schule bleibt "
               "zu.\n2021-03-01T00:00:00Z|Rain|b\n",
           NULL);
    expect_labels(lexis, "Der Bote||\nThe Monthly||\n");
    expect("x",
           "<HTML><P>1 of 1 DOCUMENT</P><P><BR>The Courier</P><P>March 4, 2021, "
           "Thursday</P><P>Flood</P><P><B>LENGTH: </B>9 words</P><P>" LEAD
           "</P><P><B>LOAD-DATE:</B> May 1, 2021</P>",
           DAY "|Flood|" LEAD "\n", NULL);
}

static void factiva_is_read_with_and_without_its_codes(void)
{
    expect("x", factiva, DAY "|Flood|" LEAD "/" BODY "\n", NULL);
    expect_labels(factiva, "Der Bote|BOTE000020210304eh3400001|\n");
    expect("x", coded_factiva, DAY "|Flood|" LEAD "/IN THE TOWN/b\n", NULL);
    expect_labels(coded_factiva, "The Courier|COUR000020210304eh3400001|\n");
}

static void stories_are_kept_apart_without_their_last_lines(void)
{
    expect("x", "HD\nT\nPD\n4 March 2021\nLP\na\nRE\nuk\nHD\nU\nLP\nb\nRE\nuk\n", DAY "|T|a\n|U|b\n", NULL);
}

static void proquest_gives_the_full_text_or_else_the_abstract(void)
{
    expect_notice("x", proquest, DAY "|Flood|" LEAD "/Location: the old school.\n|Rain: more|b\n",
                  "\"Spring 2021\"");
    expect_labels(proquest, "The Courier|77|https://a.example/77\n||\n");
}

static void an_export_that_is_cut_or_holds_no_story_is_refused(void)
{
    expect("x", "T\n\nS\n\nMay 1, 2021\n\nLength: 9 words\n\nBody\n\nThe riv", "", "cut short");
    expect("x", "1. T\n\nClient/Matter: -None-\n\nSearch Type: Natural Language\n", "", "holds no story");
}

static void an_article_with_such_words_is_no_export(void)
{
    expect("x", "Body\n\nLength: 4 metres\n\n3 doors\n", "||Body/Length: 4 metres/3 doors\n", NULL);
}

SUITE(CASE(nexis_uni_gives_stories_without_cover_and_labels),
      CASE(lexisnexis_is_read_in_other_languages_and_as_html),
      CASE(factiva_is_read_with_and_without_its_codes), CASE(stories_are_kept_apart_without_their_last_lines),
      CASE(proquest_gives_the_full_text_or_else_the_abstract),
      CASE(an_export_that_is_cut_or_holds_no_story_is_refused),
      CASE(an_article_with_such_words_is_no_export));
