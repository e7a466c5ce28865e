#include "serve/wire/endpoint.h"

#include "base/memory.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#define IPC "ipc://"
#define TCP "tcp://"
#define NOTICES ".pub"

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool fits_socket(const char *path)
{
    return strlen("./") + strlen(path) + strlen(NOTICES) < sizeof((struct sockaddr_un){0}).sun_path;
}

static status shorten_path(const char *path, endpoint *out, error *err)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    char *folder = memory_printf("%.*s.", (int)(name - path), path);
    int fd = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    status st = fd > 0 ? OK : fail_errno(err, "cannot reach %s", path);
    free(folder);
    TRY(st);
    out->folder_fd = fd;
    out->requests = memory_printf(IPC "/proc/self/fd/%d/%s", fd, name);
    return fits_socket(out->requests) ? OK : fail(err, ERR_USAGE, "the socket's name is too long: %s", name);
}

static status parse_ipc(const char *path, endpoint *out, error *err)
{
    if (fits_socket(path)) /* ZeroMQ gives a leading '@' or '*' a meaning. */
        out->requests = memory_printf(IPC "%s%s", path[0] == '/' ? "" : "./", path);
    else
        TRY(shorten_path(path, out, err));
    out->notices = memory_printf("%s" NOTICES, out->requests);
    return OK;
}

static status parse_tcp(const char *place, endpoint *out, error *err)
{
    const char *colon = strrchr(place, ':');
    char *end = NULL;
    long port = colon && colon > place ? strtol(colon + 1, &end, 10) : 0;
    if (port < 1 || port >= UINT16_MAX || *end)
        return fail(err, ERR_USAGE, "\"" TCP "%s\" needs a host and a port from 1 to %d", place,
                    UINT16_MAX - 1);
    char *host = starts_with(place, "localhost:") && colon == strchr(place, ':')
                     ? memory_printf("127.0.0.1")
                     : memory_printf("%.*s", (int)(colon - place), place);
    struct in_addr number;
    out->is_tcp = true;
    out->is_ipv6 = host[0] == '[';
    out->is_loopback = strcmp(host, "[::1]") == 0 || (inet_pton(AF_INET, host, &number) == 1 &&
                                                      ntohl(number.s_addr) >> 24 == IN_LOOPBACKNET);
    out->requests = memory_printf(TCP "%s:%ld", host, port);
    out->notices = memory_printf(TCP "%s:%ld", host, port + 1);
    free(host);
    return OK;
}

status endpoint_parse(const char *text, endpoint *out, error *err)
{
    *out = (endpoint){0};
    if (starts_with(text, TCP))
        return parse_tcp(text + strlen(TCP), out, err);
    if (starts_with(text, IPC) && text[strlen(IPC)])
        return parse_ipc(text + strlen(IPC), out, err);
    if (strcmp(text, ENDPOINT_IN_PROCESS) != 0)
        return fail(err, ERR_USAGE, "the endpoint \"%s\" is neither tcp://HOST:PORT nor ipc://PATH", text);
    out->requests = memory_printf("%s", text);
    out->notices = memory_printf("%s" NOTICES, text);
    return OK;
}

status endpoint_of_folder(const char *dir, endpoint *out, error *err)
{
    char *text = memory_printf(IPC "%s/" ENDPOINT_FILE, dir);
    status st = endpoint_parse(text, out, err);
    free(text);
    return st;
}

void endpoint_close(endpoint *e)
{
    if (e->folder_fd)
        close(e->folder_fd);
    free(e->requests);
    free(e->notices);
    *e = (endpoint){0};
}

status endpoint_check_unused(const endpoint *e, error *err)
{
    const char *paths[] = {e->requests + strlen(IPC), e->notices + strlen(IPC)};
    struct stat about;
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        if (lstat(paths[i], &about) == 0 && !S_ISSOCK(about.st_mode))
            return fail(err, ERR_IO, "%s is in the way: it is not a socket", paths[i]);
    return OK;
}

void endpoint_remove_files(const endpoint *e)
{
    unlink(e->requests + strlen(IPC));
    unlink(e->notices + strlen(IPC));
}

bool folder_is_served(const char *dir)
{
    endpoint e;
    bool served = false;
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (endpoint_of_folder(dir, &e, NULL) == OK && fd >= 0) {
        struct sockaddr_un name = {.sun_family = AF_UNIX};
        snprintf(name.sun_path, sizeof name.sun_path, "%s", e.requests + strlen(IPC));
        served = connect(fd, (const struct sockaddr *)&name, sizeof name) == 0 || errno == EAGAIN;
    }
    if (fd >= 0)
        close(fd);
    endpoint_close(&e);
    return served;
}
