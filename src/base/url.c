#include "base/url.h"

#include "base/document.h"
#include "base/memory.h"
#include "base/scan.h"

#include <curl/curl.h>
#include <unicode/uidna.h>

enum { HOST_BYTES_MAX = 255 };

/* Empty if the URL has no such part. */
static char *part_of(CURLU *parts, CURLUPart which, unsigned flags)
{
    char *theirs = NULL;
    curl_url_get(parts, which, &theirs, flags);
    char *ours = memory_printf("%s", theirs ? theirs : "");
    curl_free(theirs);
    return ours;
}

/* People type spaces and accents in a path, and '@' in a password. Browsers escape them, and libcurl expects
 * that to have been done. */
static char *escaped(span text)
{
    size_t start = span_find(text, "//"), end = 0, last_at = 0;
    if (start == span_find_byte(text, '/') && start < text.size)
        for (end = start + 2; end < text.size && !strchr("/?#", text.data[end]); end++)
            last_at = text.data[end] == '@' ? end : last_at;
    buffer out = {0};
    buffer_extend(&out, 0);
    for (size_t i = 0; i < text.size; i++) {
        unsigned char c = (unsigned char)text.data[i];
        if (c == 0 || (c == '@' && i < last_at) || (i >= end && (c == ' ' || c >= 0x80)))
            buffer_printf(&out, "%%%02X", c);
        else
            buffer_append(&out, &c, 1);
    }
    return out.data;
}

/* A relative reference is resolved against what `parts` holds. */
static status set_url(CURLU *parts, span text, error *err)
{
    if (text.size > DOCUMENT_LABEL_BYTES_MAX)
        return fail(err, ERR_TOO_LARGE, "the address is %zu bytes; the limit is %d", text.size,
                    DOCUMENT_LABEL_BYTES_MAX);
    char *typed = escaped(text);
    CURLUcode code = curl_url_set(parts, CURLUPART_URL, typed, CURLU_NON_SUPPORT_SCHEME);
    free(typed);
    return code == CURLUE_OK ? OK : fail(err, ERR_INVALID, "not a web address (%s)", curl_url_strerror(code));
}

static status set_web_url(CURLU *parts, span text, error *err)
{
    TRY(set_url(parts, text, err));
    char *scheme = part_of(parts, CURLUPART_SCHEME, 0);
    status st = span_among(span_of(scheme), "http https") >= 0
                    ? OK
                    : fail(err, ERR_DENIED, "only http and https are fetched, not %s", scheme);
    free(scheme);
    return st;
}

static char *lowered_host(CURLU *parts)
{
    char *host = part_of(parts, CURLUPART_HOST, 0);
    for (char *c = host; *c; c++)
        *c = ascii_lower(*c);
    return host;
}

/* libcurl's own conversion reads the name in the process's locale, which is not UTF-8. */
static status spell_host_in_ascii(CURLU *parts, error *err)
{
    char *typed = part_of(parts, CURLUPART_HOST, 0), ascii[HOST_BYTES_MAX + 1] = "";
    bool needed = false;
    for (const char *c = typed; *c; c++)
        needed |= *c & 0x80;
    UErrorCode code = U_ZERO_ERROR;
    UIDNAInfo info = UIDNA_INFO_INITIALIZER;
    if (needed) {
        UIDNA *idna = uidna_openUTS46(UIDNA_NONTRANSITIONAL_TO_ASCII, &code);
        uidna_nameToASCII_UTF8(idna, typed, -1, ascii, HOST_BYTES_MAX, &info, &code);
        uidna_close(idna);
    }
    free(typed);
    if (needed && (U_FAILURE(code) || info.errors || curl_url_set(parts, CURLUPART_HOST, ascii, 0)))
        return fail(err, ERR_INVALID, "not a web address (its host is no valid international name)");
    return OK;
}

static char *without_credentials(CURLU *parts)
{
    CURLU *copy = curl_url_dup(parts);
    curl_url_set(copy, CURLUPART_USER, NULL, 0);
    curl_url_set(copy, CURLUPART_PASSWORD, NULL, 0);
    char *text = part_of(copy, CURLUPART_URL, 0);
    curl_url_cleanup(copy);
    return text;
}

static status take_parts(CURLU *parts, url *out, error *err)
{
    curl_url_set(parts, CURLUPART_FRAGMENT, NULL, 0);
    out->shown = without_credentials(parts);
    TRY(spell_host_in_ascii(parts, err));
    char *port = part_of(parts, CURLUPART_PORT, 0);
    char *usual_port = part_of(parts, CURLUPART_PORT, CURLU_DEFAULT_PORT);
    char *path = part_of(parts, CURLUPART_PATH, 0), *query = part_of(parts, CURLUPART_QUERY, 0);
    out->whole = part_of(parts, CURLUPART_URL, 0);
    out->scheme = part_of(parts, CURLUPART_SCHEME, 0);
    out->host = lowered_host(parts);
    out->user = part_of(parts, CURLUPART_USER, CURLU_URLDECODE);
    out->password = part_of(parts, CURLUPART_PASSWORD, CURLU_URLDECODE);
    out->origin = memory_printf("%s://%s:%s", out->scheme, out->host, usual_port);
    out->path = memory_printf("%s%s%s", path, *query ? "?" : "", query);
    out->port = (unsigned)strtoul(port, NULL, 10);
    free(port);
    free(usual_port);
    free(path);
    free(query);
    return OK;
}

static status parse(span text, status (*set)(CURLU *, span, error *), url *out, error *err)
{
    *out = (url){0};
    CURLU *parts = curl_url();
    status st = set(parts, text, err);
    if (st == OK && (st = take_parts(parts, out, err)) != OK)
        url_free(out);
    curl_url_cleanup(parts);
    return st;
}

status url_parse(span text, url *out, error *err)
{
    return parse(text, set_web_url, out, err);
}

status url_parse_any(span text, url *out, error *err)
{
    return parse(text, set_url, out, err);
}

void url_free(url *u)
{
    char *owned[] = {u->whole, u->shown, u->scheme, u->host, u->user, u->password, u->origin, u->path};
    for (size_t i = 0; i < COUNT_OF(owned); i++)
        free(owned[i]);
    *u = (url){0};
}

bool url_is_web(span text)
{
    url parsed;
    bool is_web = url_parse(text, &parsed, NULL) == OK;
    url_free(&parsed);
    return is_web;
}

/* Frees `text`. */
static span move_to(buffer *scratch, char *text, size_t skipped)
{
    buffer_truncate(scratch, 0);
    buffer_printf(scratch, "%s", text + skipped);
    free(text);
    return buffer_span(scratch);
}

span url_site(span text, buffer *scratch)
{
    CURLU *parts = curl_url();
    span site = {0};
    if (set_web_url(parts, text, NULL) == OK) {
        char *host = lowered_host(parts);
        site = move_to(scratch, host, span_starts(span_of(host), "www.") ? strlen("www.") : 0);
    }
    curl_url_cleanup(parts);
    return site;
}

span url_resolve(span reference, span base, buffer *scratch)
{
    if (reference.size == 0 || url_is_web(reference))
        return reference;
    CURLU *parts = curl_url();
    /* libcurl 7.88 takes a bare fragment for a path. */
    bool is_fragment = reference.data[0] == '#';
    span whole = reference;
    if (set_web_url(parts, base, NULL) == OK &&
        curl_url_set(parts, CURLUPART_FRAGMENT, NULL, 0) == CURLUE_OK &&
        (is_fragment || set_web_url(parts, reference, NULL) == OK)) {
        move_to(scratch, part_of(parts, CURLUPART_URL, 0), 0);
        buffer_append(scratch, reference.data, is_fragment ? reference.size : 0);
        whole = buffer_span(scratch);
    }
    curl_url_cleanup(parts);
    return whole;
}
