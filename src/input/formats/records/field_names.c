/* A name is known if it is listed, or if it is made of a word for the field and words that change nothing:
 * "Date of Publication", "cleanedArticleText". */
#include "input/formats/records/field_names.h"

#include "base/memory.h"
#include "base/scan.h"

enum { NAME_BYTES_MAX = 256 };

#define NEUTRAL_WORDS \
    "the of article articles story news post tweet doc document item page web fields source main "
#define DATE_QUALIFIERS \
    "of at on first original utc gmt local iso unix epoch ms stamp str print " NEUTRAL_WORDS
#define PUBLISHING "pub publish published publishing publication posted issue issued release released "

typedef struct {
    field field;
    name_kind kind;
    const char *names;              /* Best first. */
    const char *heads, *qualifiers; /* For a name of several words. */
    time_part part;
} name_class;

/* Best first, for each field. */
static const name_class classes[] = {
    {FIELD_TEXT, NAME_BODY,
     .names =
         "text body content fulltext fullcontent maintext bodytext articlebody articletext articlecontent "
         "contenttext plaintext contenthtml bodyhtml article story html selftext message paragraphs "
         "transcript "
         "inhalt volltext texte contenu texto contenido conteudo testo tekst 正文 内容 本文 본문 текст",
     .heads = "text body content contents html",
     .qualifiers = NEUTRAL_WORDS "full whole plain raw clean cleaned extracted scraped extended original"},
    {FIELD_TEXT, NAME_SUMMARY,
     .names = "description summary abstract shortdescription leadparagraph snippet excerpt teaser"},
    {FIELD_TITLE,
     .names = "title headline headlinetext articletitle webtitle heading titel überschrift titre titulo "
              "título titular titolo 标题 標題 제목 заголовок",
     .heads = "title headline",
     .qualifiers = "the of article story news post doc document item page web fields"},
    {FIELD_TIME, NAME_DATE,
     .names = "time published publishedat publisheddate publishedtime publishedon datepublished pubdate "
              "publishdate "
              "datepublish publishtime publicationdate webpublicationdate"},
    {FIELD_TIME, NAME_DATE, .names = "datetime date"},
    {FIELD_TIME, NAME_DATE,
     .names = "pubtime releasedate postedon erscheinungsdatum veröffentlicht 发布时间 發布時間 发布日期",
     .heads = "date time datetime timestamp published posted issued datum fecha",
     .qualifiers = DATE_QUALIFIERS PUBLISHING
     "written aired air broadcast filed created creation report de di da der publicacion publicación "
     "publicação pubblicazione parution veröffentlichung"},
    {FIELD_TIME, NAME_DATE,
     .names = "timestamp articledate postdate posted postedat created createdat createdutc datecreated "
              "seendate sqldate createdon ts datum fecha dato 日期 时间 日付 날짜 "
              "дата updated updatedat datemodified"},
    {FIELD_ID, .names = "id guid uuid articleid docid documentid"},
    {FIELD_SOURCE, .names =
                       "source sourcename publisher publication outlet sitename site sourcedomain domain "
                       "pubtitle publicationtitle publicationname newspaper quelle fuente 来源"},
    {FIELD_URL, .names = "url link weburl articleurl canonicalurl permalink uri externalurl documenturl"},
    {FIELD_COUNT, NAME_TIME_PART, "year yr yyyy jahr année annee año anno ano jaar 年", "year",
     DATE_QUALIFIERS PUBLISHING "date", TIME_YEAR},
    {FIELD_COUNT, NAME_TIME_PART, "month mon mm monat mois mes mese maand 月", "month",
     DATE_QUALIFIERS PUBLISHING "date", TIME_MONTH},
    {FIELD_COUNT, NAME_TIME_PART, "day dd dayofmonth tag jour día dia giorno dag 日", "day",
     DATE_QUALIFIERS PUBLISHING "date", TIME_DAY},
    {FIELD_COUNT, NAME_TIME_PART, .names = "hour", .part = TIME_HOUR},
    {FIELD_COUNT, NAME_TIME_PART, .names = "minute", .part = TIME_MINUTE},
};

const char *field_name(field f)
{
    static const char *const names[FIELD_COUNT] = {"text", "title", "time", "id", "source", "url"};
    return names[f];
}

/* Blanks beyond ASCII, which spreadsheets leave in names. */
static size_t wide_blank_size(span text)
{
    return span_starts(text, "\ufeff") ? 3 : span_starts(text, "\u00a0") ? 2 : 0;
}

static bool is_in_word(span text)
{
    return ascii_is_alphanumeric(span_at(text, 0)) || (span_at(text, 0) & 0x80 && !wide_blank_size(text));
}

/* A word ends at punctuation, or before a capital as in camelCase. Empty after the last. */
static span take_word(span *rest)
{
    while (rest->size && !is_in_word(*rest))
        *rest = span_after(*rest, MAX(wide_blank_size(*rest), 1));
    size_t size = rest->size > 0;
    while (is_in_word(span_after(*rest, size)) &&
           !(ascii_is_lower(rest->data[size - 1]) && ascii_is_upper(rest->data[size])))
        size++;
    span word = span_before(*rest, size);
    *rest = span_after(*rest, size);
    return word;
}

static span simplify(span name, char room[NAME_BYTES_MAX])
{
    size_t size = 0;
    name = span_before(name, NAME_BYTES_MAX);
    for (span word; (word = take_word(&name)).size;)
        for (size_t i = 0; i < word.size; i++)
            room[size++] = ascii_lower(word.data[i]);
    return (span){room, size};
}

bool name_has_word(span name, const char *words)
{
    name = span_before(name, NAME_BYTES_MAX);
    for (span word; (word = take_word(&name)).size;)
        if (span_among(word, words) >= 0)
            return true;
    return false;
}

bool name_is_of_copying(span name)
{
    return name_has_word(name,
                         "scrape scraped scraping crawl crawled fetch fetched retrieved download downloaded "
                         "downloads accessed collected indexed ingested inserted added load loaded saved "
                         "export exported backup dump snapshot results modified update updated edited");
}

static bool is_compound(span name, const name_class *class)
{
    if (!class->heads || !name_has_word(name, class->heads))
        return false;
    for (span word; (word = take_word(&name)).size;)
        if (span_among(word, class->heads) < 0 && span_among(word, class->qualifiers) < 0)
            return false;
    return true;
}

field_match field_named(span name, const char *const given[FIELD_COUNT])
{
    char room[NAME_BYTES_MAX], other[NAME_BYTES_MAX];
    span simple = simplify(name, room);
    for (field f = 0; f < FIELD_COUNT; f++)
        if (given[f] && span_equal(simple, simplify(span_of(given[f]), other)))
            return (field_match){f, .kind = f == FIELD_TIME ? NAME_DATE : NAME_PLAIN};
    enum { CLASS_RANKS = 50 };
    for (int as_compound = 0; as_compound < 2 && name.size < NAME_BYTES_MAX; as_compound++)
        for (int i = 0, rank = 1; i < (int)COUNT_OF(classes); i++) {
            const name_class *class = &classes[i];
            rank = i && class->field == class[-1].field ? rank + CLASS_RANKS : 1;
            int place = !as_compound               ? span_among(simple, class->names)
                        : is_compound(name, class) ? CLASS_RANKS - 1
                                                   : -1;
            if (place >= 0)
                return (field_match){class->field, rank + place, class->kind, class->part};
        }
    bool is_aside =
        name_has_word(name, "author authors byline user users bio keyword keywords tag tags subject subjects "
                            "topics caption captions alt image images media photo video comment comments "
                            "replies reply quoted related copyright license licence rights disclaimer "
                            "category categories section type label query file filename path note notes "
                            "error address location entities links headers");
    return (field_match){FIELD_COUNT, .kind = is_aside ? NAME_ASIDE : NAME_PLAIN};
}
