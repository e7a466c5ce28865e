#include "serve/http/auth.h"

#include "base/hash.h"
#include "base/memory.h"
#include "input/formats/streams/charset.h"
#include "input/formats/streams/file_stream.h"
#include "keep/store/disk.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <strings.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAME_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._"
enum { SECRET_BYTES_MIN = 16, SECRET_BYTES_MAX = 512, RANDOM_BYTES = 24 };

static void put_hex(buffer *out, span bytes)
{
    for (size_t i = 0; i < bytes.size; i++)
        buffer_printf(out, "%02x", (unsigned char)bytes.data[i]);
}

static status take_token(auth *a, stream *text, error *err)
{
    span token = span_trim(stream_need(text, STREAM_BLOCK_BYTES));
    TRY(stream_status(text, err));
    for (size_t i = 0; i < token.size; i++)
        if (token.data[i] <= ' ' || token.data[i] > '~')
            return fail(err, ERR_USAGE, "a token is one word of printable ASCII, alone in its file");
    if (token.size < SECRET_BYTES_MIN || token.size > SECRET_BYTES_MAX)
        return fail(err, ERR_USAGE,
                    "the token has %zu characters, and needs from %d to %d; `openssl rand -hex 32` makes one",
                    token.size, SECRET_BYTES_MIN, SECRET_BYTES_MAX);
    buffer_append(&a->token, token.data, token.size);
    /* A browser shares cookies between the ports of a host, so each engine's has a name of its own. */
    buffer_printf(&a->cookie_name, "sensewire-%04x", (unsigned)(hash_bytes(token) & 0xffff));
    put_hex(&a->cookie_value, token);
    return OK;
}

status auth_read_token(auth *a, const char *path, error *err)
{
    FILE *file = fopen(path, "re");
    if (!file) /* The message leaves the path out, as it may be the token itself. */
        return fail_errno(err, "cannot open the file that --http-token names");
    file_stream raw = file_stream_of(fileno(file), (file_watcher){0});
    text_stream text;
    status st = text_stream_open(&text, &raw.stream, span_of(""), err);
    if (st == OK)
        st = take_token(a, &text.stream, err);
    if (st != OK)
        error_place(err, "%s", path);
    text_stream_close(&text);
    stream_close(&raw.stream);
    fclose(file);
    return st;
}

static status write_token(const char *path, error *err)
{
    char random[RANDOM_BYTES];
    if (getrandom(random, sizeof random, 0) != sizeof random)
        return fail_errno(err, "cannot make a token");
    buffer line = {0};
    put_hex(&line, (span){random, sizeof random});
    buffer_printf(&line, "\n");
    status st = disk_replace_bytes(path, buffer_span(&line), err);
    buffer_free(&line);
    return st;
}

status auth_keep_token(auth *a, const char *dir, error *err)
{
    char *path = memory_printf("%s/" TOKEN_FILE, dir);
    struct stat about;
    bool is_secret =
        lstat(path, &about) == 0 && about.st_uid == geteuid() && !(about.st_mode & (S_IRWXG | S_IRWXO));
    status st = is_secret ? OK : write_token(path, err);
    if (st == OK)
        st = auth_read_token(a, path, err);
    free(path);
    return st;
}

status auth_allow_host(auth *a, const char *name, error *err)
{
    if (!*name || name[strspn(name, NAME_BYTES)])
        return fail(err, ERR_USAGE, "--http-host is \"%s\"; it takes a name alone, such as news.example.org",
                    name);
    buffer_printf(&a->host_names, "%s ", name);
    return OK;
}

void auth_free(auth *a)
{
    buffer_free(&a->token);
    buffer_free(&a->cookie_name);
    buffer_free(&a->cookie_value);
    buffer_free(&a->host_names);
}

static span without_port(span host)
{
    size_t end = host.size;
    while (end && ascii_is_digit(host.data[end - 1]))
        end--;
    return end && host.data[end - 1] == ':' ? span_before(host, end - 1) : host;
}

/* Nobody can make an address stand for another machine, as they can a name. */
static bool is_address(span name)
{
    bool is_ipv6 = span_starts(name, "[") && span_ends(name, "]");
    span bare = is_ipv6 ? (span){name.data + 1, name.size - 2} : name;
    char text[INET6_ADDRSTRLEN + 1];
    snprintf(text, sizeof text, "%.*s", SPAN_ARGS(bare));
    return inet_pton(is_ipv6 ? AF_INET6 : AF_INET, text, &(struct in6_addr){0}) == 1;
}

static bool is_our_name(const auth *a, span name)
{
    for (span rest = buffer_span(&a->host_names); rest.size;) {
        span allowed = span_split(&rest, ' ');
        if (allowed.size == name.size && strncasecmp(allowed.data, name.data, name.size) == 0)
            return true;
    }
    return span_is(name, "localhost") || is_address(name);
}

/* A proxy in front may speak either scheme. */
static bool is_origin_of(span origin, span host)
{
    size_t scheme = span_starts(origin, "http://") ? 7 : span_starts(origin, "https://") ? 8 : 0;
    return scheme && span_equal(span_after(origin, scheme), host);
}

status auth_check_provenance(const auth *a, const provenance *from, error *err)
{
    span name = without_port(from->host);
    if (!is_our_name(a, name))
        return fail(err, ERR_DENIED, "this server does not answer to the name \"%.*s\" (--http-host)",
                    SPAN_ARGS(name));
    bool is_foreign = span_is(from->fetch_site, "cross-site") || span_is(from->fetch_site, "same-site");
    bool follows_link = span_is(from->fetch_mode, "navigate");
    if ((from->origin.size && !is_origin_of(from->origin, from->host)) || (is_foreign && !follows_link))
        return fail(err, ERR_DENIED, "a page of another site may not use this server");
    return OK;
}

static bool is_the_secret(span secret, span offered)
{
    volatile size_t difference = offered.size ^ secret.size;
    for (size_t i = 0; i < secret.size; i++)
        difference |= (unsigned char)(secret.data[i] ^ span_at(offered, i));
    return secret.size && !difference;
}

bool auth_accepts_token(const auth *a, span offered)
{
    return is_the_secret(buffer_span(&a->token), offered);
}

bool auth_accepts_cookie(const auth *a, span offered)
{
    return is_the_secret(buffer_span(&a->cookie_value), offered);
}
