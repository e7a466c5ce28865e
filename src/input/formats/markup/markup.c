#include "input/formats/markup/markup.h"

#include "base/memory.h"
#include "base/scan.h"

#include <libxml/HTMLparser.h>
#include <stdio.h>
#include <unicode/utf8.h>

enum { NAME_BYTES_MAX = 32, VAIN_SEARCHES_MAX = 16 };

unsigned element_traits(span name)
{
    static const struct {
        unsigned traits;
        const char *names;
    } elements[] = {
        {0, "a span b i em strong u s small big sub sup font abbr acronym cite code q mark time tt del ins "
            "strike "
            "label picture video audio object nobr bdi bdo kbd var samp dfn ruby"},
        {ELEMENT_BLOCK,
         "p div li ul ol h1 h2 h3 h4 h5 h6 td tr th table tbody thead tfoot caption blockquote pre "
         "dl dt dd article section main header footer nav aside figure figcaption address center "
         "form fieldset legend details summary dialog menu hgroup button html head body"},
        {ELEMENT_BLOCK | ELEMENT_VOID, "br hr"},
        {ELEMENT_VOID, "img meta link input source wbr area base col embed param track"},
        {ELEMENT_UNSEEN, "script style title noscript template svg iframe textarea select rt rp"},
    };
    for (size_t i = 0; i < COUNT_OF(elements); i++)
        if (span_among(name, elements[i].names) >= 0)
            return ELEMENT_KNOWN | elements[i].traits;
    return 0;
}

static bool may_search(const markup *m)
{
    return m->vain_searches < VAIN_SEARCHES_MAX;
}

/* The place of the '>' that ends a tag, or the size if another tag begins first. */
static size_t find_tag_end(markup *m, span tag)
{
    bool saw_quote = false;
    char before = '\0';
    for (size_t at = 1; at < tag.size && tag.data[at] != '<'; at++) {
        char c = tag.data[at];
        if (c == '>')
            return at;
        if ((c == '"' || c == '\'') && before == '=' && may_search(m)) {
            at += 1 + span_find_byte(span_after(tag, at + 1), c);
            saw_quote = true;
        }
        if (!is_blank(c))
            before = c;
    }
    m->vain_searches += saw_quote;
    /* A quote was left open, so the first '>' is the best guess. */
    span plain = span_before(tag, 1 + span_find_byte(span_after(tag, 1), '<'));
    size_t end = span_find_byte(plain, '>');
    return end < plain.size ? end : tag.size;
}

static void take_contents(markup *m, markup_token *token)
{
    char closing[NAME_BYTES_MAX];
    snprintf(closing, sizeof closing, "</%.*s", SPAN_ARGS(token->name));
    /* In a page, code runs to the end if need be, so that search is never in vain. */
    bool is_code = m->is_page && span_among(token->name, "script style") >= 0;
    size_t size = is_code || may_search(m) ? span_find_folded(m->rest, closing) : m->rest.size;
    if (size == m->rest.size && !is_code) {
        m->vain_searches++;
        return;
    }
    token->text = span_before(m->rest, size);
    m->rest = span_after(m->rest, size);
}

static bool take_tag(markup *m, markup_token *token)
{
    size_t start = span_at(m->rest, 1) == '/' ? 2 : 1, end = start;
    for (char c; ascii_is_letter(c = span_at(m->rest, end)) ||
                 (end > start && (ascii_is_digit(c) || c == '-' || c == ':'));)
        end++;
    char next = span_at(m->rest, end);
    if (end == start || !(next == '>' || next == '/' || is_blank(next)))
        return false;
    size_t size = find_tag_end(m, m->rest);
    span inside = span_before(m->rest, size), name = span_after(span_before(inside, end), start);
    *token = (markup_token){.kind = start == 2 ? MARKUP_CLOSE : MARKUP_OPEN,
                            .name = name,
                            .attributes = span_after(inside, end),
                            .traits = element_traits(name)};
    if (size == m->rest.size)
        return false;
    /* In prose, "a <b and c> d" is no tag, and an unknown name needs more than its brackets. */
    bool has_values = span_count(token->attributes, '=') > 0;
    bool plain = token->traits ? span_count(span_trim(token->attributes), ' ') == 0
                               : start == 2 || span_count(name, ':') || span_count(name, '-');
    if (!m->is_page && !has_values && !plain)
        return false;
    m->rest = span_after(m->rest, size + 1);
    if (token->kind == MARKUP_OPEN && span_ends(inside, "/") && !(token->traits & ELEMENT_BLOCK))
        token->traits = (token->traits & ~(unsigned)ELEMENT_UNSEEN) | ELEMENT_VOID;
    if (token->kind == MARKUP_OPEN && token->traits & ELEMENT_UNSEEN)
        take_contents(m, token);
    return true;
}

/* Comments, declarations and processing instructions. */
static bool skip_remark(markup *m)
{
    char kind = span_at(m->rest, 1);
    if (span_at(m->rest, 0) != '<' || (kind != '!' && kind != '?') || !may_search(m))
        return false;
    const char *end = span_starts(m->rest, "<!--")        ? "-->"
                      : span_starts(m->rest, "<![CDATA[") ? "CDATA["
                                                          : ">";
    size_t size = span_find(m->rest, end);
    bool closed = size < m->rest.size;
    m->vain_searches += !closed;
    if (closed)
        m->rest = span_after(m->rest, size + strlen(end));
    return closed;
}

bool markup_next(markup *m, markup_token *token)
{
    while (skip_remark(m)) {
    }
    if (!m->rest.size)
        return false;
    if (m->rest.data[0] == '<' && take_tag(m, token))
        return true;
    size_t size = 1 + span_find_byte(span_after(m->rest, 1), '<');
    *token = (markup_token){.kind = MARKUP_TEXT, .text = span_before(m->rest, size)};
    m->rest = span_after(m->rest, size);
    return true;
}

static span take_until(span *rest, char stop)
{
    size_t size = 0;
    while (size < rest->size && rest->data[size] != stop && !is_blank(rest->data[size]))
        size++;
    span taken = span_before(*rest, size);
    *rest = span_skip_blanks(span_after(*rest, size));
    return taken;
}

bool markup_take_attribute(span *rest, span *name, span *value)
{
    if (!(*rest = span_skip_blanks(*rest)).size)
        return false;
    *value = *name = take_until(rest, '=');
    if (span_at(*rest, 0) == '=') {
        *rest = span_skip_blanks(span_after(*rest, 1));
        char quote = span_at(*rest, 0);
        bool quoted = quote == '"' || quote == '\'';
        *rest = span_after(*rest, quoted);
        *value = quoted ? span_split(rest, quote) : take_until(rest, ' ');
    }
    return true;
}

span markup_attribute(const markup_token *token, const char *name)
{
    for (span rest = token->attributes, found, value; markup_take_attribute(&rest, &found, &value);)
        if (span_is(found, name))
            return value;
    return (span){0};
}

static int named_character(span name)
{
    /* The usual few, then the names that HTML5 gave to ASCII's punctuation and libxml2 lacks. */
    static const char punctuation[] = "&\"'<>()[][]{},.:;!?#$%*+=/\\@_|-\n\t";
    int place = span_among(name, "amp quot apos lt gt lpar rpar lsqb rsqb lbrack rbrack lbrace rbrace comma "
                                 "period colon semi excl quest num dollar percnt ast plus equals sol bsol "
                                 "commat lowbar vert hyphen newline tab");
    if (place >= 0)
        return punctuation[place];
    char text[NAME_BYTES_MAX + 1];
    snprintf(text, sizeof text, "%.*s", SPAN_ARGS(name));
    const htmlEntityDesc *entity = htmlEntityLookup((const xmlChar *)text);
    return entity ? (int)entity->value : 0;
}

static int numbered_character(span digits)
{
    /* HTML reads the numbers from 128 to 159 as Windows-1252. */
    static const uint_least16_t windows[] = u"€ ‚ƒ„…†‡ˆ‰Š‹Œ Ž  ‘’“”•–—˜™š›œ žŸ";
    char text[NAME_BYTES_MAX + 1], *end;
    bool hex = ascii_lower(span_at(digits, 0)) == 'x';
    snprintf(text, sizeof text, "%.*s", SPAN_ARGS(span_after(digits, hex)));
    unsigned long value = strtoul(text, &end, hex ? 16 : 10);
    if (end == text || *end)
        return 0;
    if (value >= 0x80 && value < 0xa0)
        return windows[value - 0x80];
    if (value < ' ' && value != '\n')
        return ' ';
    return value > 0x10ffff || !U_IS_UNICODE_CHAR(value) ? 0xfffd : (int)value;
}

/* What follows the '&'. */
static size_t read_after_ampersand(span text, int *code_point)
{
    size_t start = span_at(text, 0) == '#', size = start;
    while (size < NAME_BYTES_MAX && (ascii_is_alphanumeric(span_at(text, size))))
        size++;
    span name = span_after(span_before(text, size), start);
    if (span_at(text, size) == ';' && name.size)
        *code_point = start ? numbered_character(name) : named_character(name);
    else
        *code_point = 0;
    if (*code_point == 0xa0)
        *code_point = ' ';
    if (*code_point || !span_starts(text, "nbsp"))
        return *code_point ? size + 1 : 0;
    *code_point = ' '; /* Often written without its semicolon. */
    return strlen("nbsp");
}

size_t reference_read(span text, int *code_point)
{
    size_t size = read_after_ampersand(span_after(text, 1), code_point);
    return size ? size + 1 : 0;
}

void references_resolve(span text, buffer *out)
{
    while (text.size) {
        bool has_ampersand = span_find_byte(text, '&') < text.size;
        span plain = span_split(&text, '&');
        buffer_append(out, plain.data, plain.size);
        if (!has_ampersand)
            return;
        int c = '&', next;
        for (size_t size; c == '&' && (size = read_after_ampersand(text, &next)); c = next)
            text = span_after(text, size);
        uint8_t bytes[U8_MAX_LENGTH];
        size_t size = 0;
        U8_APPEND_UNSAFE(bytes, size, c);
        buffer_append(out, bytes, size);
    }
}
