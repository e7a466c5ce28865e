#include "feeds/url.h"

#include "base/document.h"
#include "base/memory.h"
#include "base/scan.h"

#include <curl/curl.h>

/* Empty if the address has no such part. */
static char *part_of(CURLU *parts, CURLUPart which, unsigned flags)
{
    char *theirs = NULL;
    curl_url_get(parts, which, &theirs, flags);
    char *ours = memory_printf("%s", theirs ? theirs : "");
    curl_free(theirs);
    return ours;
}

/* Links are often typed with spaces and accents, which a request line may not hold. */
static char *escaped(span text)
{
    buffer out = {0};
    bool in_path = false;
    buffer_extend(&out, 0);
    for (size_t i = 0, slashes = 0; i < text.size; i++) {
        unsigned char c = (unsigned char)text.data[i];
        in_path |= (slashes += c == '/') > 2;
        buffer_printf(&out, c == 0 || (in_path && (c == ' ' || c >= 0x80)) ? "%%%02X" : "%c", c);
    }
    return out.data;
}

static void take_parts(CURLU *parts, const char *scheme, url *out)
{
    char *port = part_of(parts, CURLUPART_PORT, CURLU_DEFAULT_PORT);
    char *path = part_of(parts, CURLUPART_PATH, 0), *query = part_of(parts, CURLUPART_QUERY, 0);
    curl_url_set(parts, CURLUPART_FRAGMENT, NULL, 0);
    out->whole = part_of(parts, CURLUPART_URL, 0);
    curl_url_set(parts, CURLUPART_USER, NULL, 0);
    curl_url_set(parts, CURLUPART_PASSWORD, NULL, 0);
    out->shown = part_of(parts, CURLUPART_URL, 0);
    out->host = part_of(parts, CURLUPART_HOST, 0);
    for (char *c = out->host; *c; c++)
        *c = ascii_lower(*c);
    out->origin = memory_printf("%s://%s:%s", scheme, out->host, port);
    out->path = memory_printf("%s%s%s", path, *query ? "?" : "", query);
    free(port);
    free(path);
    free(query);
}

status url_parse(span text, url *out, error *err)
{
    *out = (url){0};
    if (text.size > DOCUMENT_LABEL_BYTES_MAX)
        return fail(err, ERR_TOO_LARGE, "the address is %zu bytes; the limit is %d", text.size,
                    DOCUMENT_LABEL_BYTES_MAX);
    CURLU *parts = curl_url();
    char *typed = escaped(text);
    CURLUcode code = curl_url_set(parts, CURLUPART_URL, typed, 0);
    char *scheme = part_of(parts, CURLUPART_SCHEME, 0);
    status st = OK;
    if (code != CURLUE_OK)
        st = fail(err, ERR_INVALID, "not a web address (%s)", curl_url_strerror(code));
    else if (strcmp(scheme, "http") != 0 && strcmp(scheme, "https") != 0)
        st = fail(err, ERR_DENIED, "only http and https are fetched, not %s", scheme);
    else
        take_parts(parts, scheme, out);
    free(scheme);
    free(typed);
    curl_url_cleanup(parts);
    return st;
}

void url_free(url *u)
{
    free(u->whole);
    free(u->shown);
    free(u->host);
    free(u->origin);
    free(u->path);
    *u = (url){0};
}
