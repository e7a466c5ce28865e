#include "formats/fields.h"

#include "base/memory.h"
#include "base/scan.h"

enum { NAME_BYTES_MAX = 256, ARTICLE_WORDS_MIN = 30, DATE_BYTES_MAX = 64 };

/* Best first. The first is the field's own name. */
static const char *const usual_names[FIELD_COUNT] = {
    [FIELD_TEXT] = "text body content fulltext fullcontent maintext bodytext articlebody articletext "
                   "articlecontent contenttext plaintext contenthtml bodyhtml article story html selftext "
                   "message description summary abstract shortdescription leadparagraph snippet excerpt",
    [FIELD_TITLE] = "title headline headlinetext articletitle webtitle heading",
    [FIELD_TIME] =
        "time published publishedat publisheddate publishedtime publishedon datepublished pubdate "
        "publishdate datepublish publishtime publicationdate webpublicationdate datetime date "
        "timestamp articledate postdate posted postedat created createdat createdutc datecreated "
        "seendate createdon postedon releasedate pubtime ts updated updatedat datemodified datum fecha",
    [FIELD_ID] = "id guid uuid articleid docid documentid",
    [FIELD_SOURCE] = "source sourcename publisher publication outlet sitename site sourcedomain domain",
    [FIELD_URL] = "url link weburl articleurl canonicalurl permalink uri externalurl",
};

const char *field_name(field f)
{
    static const char *const names[FIELD_COUNT] = {"text", "title", "time", "id", "source", "url"};
    return names[f];
}

static span simplify(span name, char room[NAME_BYTES_MAX])
{
    size_t size = 0;
    for (size_t i = 0; i < name.size && size < NAME_BYTES_MAX; i++) {
        if (span_starts(span_after(name, i), "\ufeff") || span_starts(span_after(name, i), "\u00a0"))
            i += name.data[i] == '\xef' ? 2 : 1;
        else if (ascii_is_alphanumeric(name.data[i]) || name.data[i] & 0x80)
            room[size++] = ascii_lower(name.data[i]);
    }
    return (span){room, size};
}

field_match field_named(span name, const char *const given[FIELD_COUNT])
{
    char room[NAME_BYTES_MAX], other[NAME_BYTES_MAX];
    span simple = simplify(span_before(name, NAME_BYTES_MAX), room);
    for (field f = 0; f < FIELD_COUNT; f++)
        if (given[f] && span_equal(simple, simplify(span_of(given[f]), other)))
            return (field_match){.field = f};
    for (field f = 0; f < FIELD_COUNT; f++) {
        int place = span_among(simple, usual_names[f]);
        if (place >= 0)
            return (field_match){f, place + 1, span_among(simple, "date datum fecha") >= 0};
    }
    return (field_match){.field = FIELD_COUNT};
}

/* Any number could be a year or a count of seconds, so for those the name must speak of time. */
static bool reads_like_date(span name, span value)
{
    if (!value.size || value.size > DATE_BYTES_MAX || !date_is_read(date_read(value)))
        return false;
    char room[NAME_BYTES_MAX];
    span simple = simplify(span_before(name, NAME_BYTES_MAX), room);
    static const char *const hints[] = {"date", "time", "year", "epoch"};
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (span_find(simple, hints[i]) < simple.size)
            return true;
    size_t marks = 0;
    for (size_t i = 0; i < value.size; i++)
        marks += !ascii_is_digit(value.data[i]);
    return marks >= 2;
}

bool fields_offer(fields *r, field_match match, span name, span value)
{
    value = span_trim(value);
    if (match.field == FIELD_COUNT) {
        if (!(r->offered & 1u << FIELD_TEXT) && span_count(value, ' ') >= ARTICLE_WORDS_MIN)
            r->stray = name;
        if (!(r->offered & 1u << FIELD_TIME) && !r->stray_time.size && reads_like_date(name, value))
            r->stray_time = name;
        return false;
    }
    r->offered |= 1u << match.field;
    if (match.is_day)
        r->day = value;
    if (!value.size || (r->values[match.field].size && match.rank >= r->ranks[match.field]))
        return false;
    r->values[match.field] = value;
    r->ranks[match.field] = match.rank;
    return true;
}

status fields_check_names(const fields *r, const char *const given[FIELD_COUNT], unsigned *offered,
                          error *err)
{
    *offered |= r->offered;
    static const field vital[] = {FIELD_TEXT, FIELD_TIME};
    for (size_t i = 0; i < COUNT_OF(vital); i++)
        if (given[vital[i]] && !(*offered & 1u << vital[i]))
            return fail(err, ERR_INVALID, "there is no field \"%s\", which --field names as the %s",
                        given[vital[i]], field_name(vital[i]));
    if (r->stray.size && !(*offered & 1u << FIELD_TEXT) && !given[FIELD_TITLE])
        return fail(
            err, ERR_INVALID,
            "no field has a usual name for the text; if it is \"%.*s\", say --field text=NAME, and for "
            "titles alone --field title=NAME",
            SPAN_ARGS(span_before(r->stray, 80)));
    if (!(r->offered & (1u << FIELD_TEXT | 1u << FIELD_TITLE)))
        return fail(err, ERR_INVALID, "there is no text or title field; name it with --field text=NAME");
    return OK;
}
