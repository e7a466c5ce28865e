/* Which of a record's values are its text and its time, and what the user is told. */
#include "support/expect.h"
#include "support/suite.h"

#define LEAD "The river rose in the night."
#define BODY LEAD " By morning it had reached the first houses, and the school was closed."
#define DAY "2021-03-04T00:00:00Z"

static void a_text_is_found_under_other_names_and_in_nested_objects(void)
{
    expect_notice("x", "{\"title\":\"T\",\"cleanedArticleText\":\"a\"}", "|T|a\n", NULL);
    expect_notice("x", "{\"headline\":\"T\",\"fields\":{\"trailText\":\"b\",\"body\":\"<p>a</p>\"}}",
                  "|T|a\n", NULL);
    expect_notice("x", "{\"title\":\"T\",\"description\":\"" LEAD "\",\"extracted\":{\"text\":\"" BODY "\"}}",
                  "|T|" BODY "\n", NULL);
    expect_notice("x",
                  "{\"title\":\"T\",\"content\":{\"blocks\":[{\"text\":\"" LEAD
                  "\"},{\"image\":\"i\"},{\"text\":\"" LEAD "\"}]}}",
                  "|T|" LEAD "/" LEAD "\n", "\"content.blocks\"");
    expect_notice(
        "x", "{\"title\":{\"rendered\":\"T\"},\"content\":{\"rendered\":\"<p>a</p>\",\"protected\":false}}",
        "|T|a\n", NULL);
    expect_notice("x", "{\"title\":\"T\",\"blurb\":\"" LEAD "\"}\n{\"title\":\"U\",\"blurb\":\"Rain\"}",
                  "|T|" LEAD "\n|U|Rain\n", "\"blurb\"");
    expect_notice("x", "title,xq\n港口,港口周六重新开放\n", "|港口|港口周六重新开放\n", "\"xq\"");
    expect_notice("x", "{\"abstract\":\"" LEAD "\",\"lead_paragraph\":\"" BODY "\"}", "||" BODY "\n", NULL);
    expect_notice("x", "{\"title\":\"T\",\"abstract\":\"" LEAD "\",\"scraped\":\"" BODY "\"}",
                  "|T|" BODY "\n", "\"scraped\"");
    expect_notice("x",
                  "title,wenzhang\n河水上涨,河水在夜里上涨，清晨已经到了第一排房子，学校因此停课\n停课,"
                  "学校今天停课一天，明天照常上课。\n",
                  "|河水上涨|河水在夜里上涨，清晨已经到了第一排房子，学校因此停课\n|停课|"
                  "学校今天停课一天，明天照常上课。\n",
                  "\"wenzhang\"");
}

static void other_prose_is_not_the_text(void)
{
    expect_notice("x",
                  "{\"title\":\"T\",\"author_bio\":\"" BODY "\",\"image\":{\"text\":\"" BODY
                  "\"},\"comments\":[{\"text\":\"" BODY "\"}]}",
                  "|T|\n", NULL);
    expect_notice("x",
                  "{\"text\":\"a\",\"user\":{\"description\":\"" BODY
                  "\",\"created_at\":\"2009-01-01\"},\"quoted_status\":{\"full_text\":\"" BODY "\"}}",
                  "||a\n", NULL);
    expect_notice("x",
                  "{\"title\":\"T\",\"people\":\"Ann Lee, Bo Chan, Cy Ray, Di Fox, Ed Moss, Flo Day, Guy "
                  "Orr, Hal Kim\"}",
                  "|T|\n", NULL);
    expect_notice("x",
                  "{\"title\":\"T\",\"desk\":\"The New York Times Magazine\",\"category\":\"arts and leisure "
                  "for all\"}",
                  "|T|\n", NULL);
    expect_notice("x", "{\"text\":\"a\",\"section\":{\"title\":\"S\",\"url\":\"u\"}}", "||a\n", NULL);
}

static void the_whole_text_beats_a_teaser(void)
{
    expect_notice("x", "{\"text\":\"" LEAD "\",\"body\":\"" BODY "\"}", "||" BODY "\n", NULL);
    expect_notice("x", "{\"text\":\"a b c\",\"html\":\"<div class='a long name'><p>a b c</p></div>\"}",
                  "||a b c\n", NULL);
    expect_notice("x", "{\"content\":\"The river ro… [+99 chars]\",\"fetched\":\"" BODY "\"}", "||" BODY "\n",
                  "\"fetched\"");
    expect_notice(
        "x",
        "{\"created_at\":\"2021-03-04\",\"text\":\"RT @a: The river… "
        "https://a.example/"
        "1\",\"retweeted_status\":{\"created_at\":\"2009-01-01\",\"extended_tweet\":{\"full_text\":\"" BODY
        "\"}}}",
        DAY "||" BODY "\n", NULL);
    expect_notice("x",
                  "{\"data\":[{\"text\":\"The river…\",\"note_tweet\":{\"text\":\"" BODY "\"}}],\"meta\":{}}",
                  "||" BODY "\n", NULL);
    expect_notice("x", "{\"text\":\"" LEAD "\",\"fetched\":\"" BODY "\"}", "||" BODY "\n", "\"fetched\"");
    expect_notice("x", "{\"content\":\"The river ro... [1234 chars]\"}", "||The river\n",
                  "cut this text short");
}

static void unread_prose_is_named(void)
{
    expect_notice("x", "{\"text\":\"Rain.\",\"analysis\":\"" BODY "\"}", "||Rain.\n",
                  "\"analysis\", which is not read");
    expect_notice("x", "{\"text\":\"Rain.\",\"description\":\"" BODY "\"}", "||Rain.\n", "\"description\"");
    expect_notice("x", "{\"text\":\"" BODY "\",\"opening\":\"" BODY "\"}", "||" BODY "\n", NULL);
}

static void placeholders_are_no_words(void)
{
    expect_notice("x", "title,text,summary\nT,nan,s\nNone,a,\nU,[removed],N/A\n", "|T|s\n||a\n|U|\n", NULL);
    expect_notice("x", "{\"title\":\"T\",\"text\":NaN,\"date\":NaN}\n{\"body\":\"[deleted]\"}", "|T|\n",
                  "x:2: there is neither");
    expect_labels("text,source,id\na,NaN,NULL\n", "||\n");
}

static void a_page_in_a_field_gives_its_article(void)
{
    expect_notice(
        "x",
        "{\"timestamp\":\"2022-01-01\",\"content\":\"<html><head><meta name=pubdate "
        "content=2021-03-04><title>T</title></head><body><div class=menu><p>Home and sport</div><p>" BODY
        "<p>" BODY "\"}",
        DAY "|T|" BODY "/" BODY "\n", NULL);
}

static void a_time_is_found_under_other_names_and_in_several_columns(void)
{
    expect_notice("x",
                  "{\"text\":\"a\",\"scraped_at\":\"2022-01-01\",\"timestamp\":1700000000,\"first_published_"
                  "at\":\"2021-03-04\"}",
                  DAY "||a\n", NULL);
    expect_notice("x", "{\"text\":\"a\",\"meta\":{\"publishDate\":\"2021-03-04\"}}", DAY "||a\n", NULL);
    expect_notice("x", "{\"text\":\"a\",\"date_downloaded\":\"2022-01-01\"}", "||a\n", "\"date_downloaded\"");
    expect_notice("x", "Day,Month,Year,text\n4,March,2021,a\n4.0,3.0,2021.0,b\n,,,c\n",
                  DAY "||a\n" DAY "||b\n||c\n", NULL);
    expect_notice("x", "pub_year;pub_month;date;hour;minute;text\n2021;3;4;9;5;a\n",
                  "2021-03-04T09:05:00Z||a\n", NULL);
    expect_notice("x", "Data;Titolo\n14/03/2021;T\n", "2021-03-14T00:00:00Z|T|\n", NULL);
    expect_notice("x", "year,month,date,text\n1999,1,2021-03-04,a\n", DAY "||a\n", NULL);
    expect_notice("x", "Time,Publication Date,text\n9:30,44259,a\n,44259,b\n",
                  "2021-03-04T09:30:00Z||a\n" DAY "||b\n", NULL);
    expect_notice("x", "{\"text\":\"a\",\"date\":44259.5}\n{\"text\":\"b\",\"date\":0}",
                  "2021-03-04T12:00:00Z||a\n||b\n", NULL);
}

static void a_doubtful_time_is_told_of_or_refused(void)
{
    expect_notice("x", "date,text\n2202-03-04,a\n", "2202-03-04T00:00:00Z||a\n",
                  "x:2: the date 2202-03-04 is in the future");
    expect_notice("x", "date,text\n3/14/68,a\n", "1968-03-14T00:00:00Z||a\n", "1900s");
    expect("x", "date,text\n2564-03-04,a\n", "", "--calendar");
    expect("x", "date,text\n365,a\n", "", "too small a number");
    expect("x", "time,text\n9:30,a\n", "", "\"9:30\" is not a date");
}

static void a_path_dates_only_what_has_no_date(void)
{
    expect_notice("2021/03/04/a.txt", LEAD, DAY "||" LEAD "\n", "in their path");
    expect_notice("2021-03-04.jsonl", "{\"text\":\"a\"}\n{\"text\":\"b\",\"date\":null}", DAY "||a\n||b\n",
                  "in their path");
    expect_notice("2022-01-01.jsonl", "{\"text\":\"a\",\"date\":\"2021-03-04\"}", DAY "||a\n", NULL);
    expect_notice("export_2022-01-01.jsonl", "{\"text\":\"a\"}", "||a\n", NULL);
    expect("03-04-2021.txt", LEAD, "", "--date-order");
}

static void tables_and_answers_in_json_are_read(void)
{
    expect("x", "{\"date\":{\"7\":1614816000000,\"9\":null},\"text\":{\"7\":\"a}\\\"\",\"9\":\"b\"}}",
           DAY "||a}\"\n||b\n", NULL);
    expect("x", "{\n \"text\": {\n  \"0\": \"a\",\n  \"1\": \"b\"\n }\n}\n", "||a\n||b\n", NULL);
    expect("x", "{\"title\":[\"T\",\"U\"],\"text\":[\"a\",\"b\"]}", "|T|a\n|U|b\n", NULL);
    expect("x", "{\"title\":[\"T\"],\"text\":[\"a\",\"b\"]}", "|T|a/b\n", NULL);
    expect("x", "{\"0\":{\"text\":\"a\"},\"1\":{\"text\":\"b\"}}", "||a\n||b\n", NULL);
    expect("x", "{\"columns\":[\"title\",\"text\"],\"index\":[0],\"data\":[[\"T\",\"a\"]]}", "|T|a\n", NULL);
    expect("x", "{\"title\":{\"0\":\"T\",\"1\":\"U\"},\"text\":{\"0\":\"a\",\"2\":\"b\"}}", "",
           "the same rows");
    expect("x", "{\"title\":{\"0\":\"T\"},\"text\":{\"0\":\"a", "", "cut short");
    expect("x", "{\"scores\":{\"1\":0.5},\"text\":\"a\"}\n{\"scores\":{\"1\":0.5},\"text\":\"b\"}",
           "||a\n||b\n", NULL);
    expect("x",
           "{\"hits\":{\"hits\":[{\"_source\":{\"text\":\"a\"},\"highlight\":{\"text\":[\"<em>a</em>\"]}}]}}",
           "||a\n", NULL);
    expect("x", "{\"index\":{\"_id\":\"1\"}}\n{\"text\":\"a\"}\n{\"_id\":\"2\",\"_source\":{\"body\":\"b\"}}",
           "||a\n||b\n", NULL);
    expect("x", "{\"data\":{\"children\":[{\"kind\":\"t3\",\"data\":{\"title\":\"T\",\"selftext\":\"a\"}}]}}",
           "|T|a\n", NULL);
    expect("x", "{\"corpus\":[{\"title\":\"T\",\"text\":\"a\"},{\"title\":\"U\",\"text\":\"b\"}]}",
           "|T|a\n|U|b\n", NULL);
    expect_labels("{\"_id\":\"2\",\"_source\":{\"body\":\"b\",\"source\":{\"name\":\"S\"}}}", "S|2|\n");
}

SUITE(CASE(a_text_is_found_under_other_names_and_in_nested_objects), CASE(other_prose_is_not_the_text),
      CASE(the_whole_text_beats_a_teaser), CASE(unread_prose_is_named), CASE(placeholders_are_no_words),
      CASE(a_page_in_a_field_gives_its_article),
      CASE(a_time_is_found_under_other_names_and_in_several_columns),
      CASE(a_doubtful_time_is_told_of_or_refused), CASE(a_path_dates_only_what_has_no_date),
      CASE(tables_and_answers_in_json_are_read));
