#include "cli/options/http_options.h"

#include "base/memory.h"

const option options_http[] = {
    {"http", OPTION_TEXT, "[ADDRESS:]PORT", NULL,
     "serve the dashboard and the HTTP API, on loopback by default", .setting = true},
    {"http-token", OPTION_TEXT, "FILE", NULL, "a token in place of the folder's own, needed beyond loopback",
     .setting = true},
    {"http-host", OPTION_TEXT, "NAME", NULL, "a host name by which HTTP clients reach this engine",
     .setting = true},
    {0}};

status http_open_as_asked(const args *a, http_server **out, error *err)
{
    *out = NULL;
    if (!args_given(a, "http"))
        return args_given(a, "http-token") || args_given(a, "http-host")
                   ? fail(err, ERR_USAGE, "--http-token and --http-host need --http PORT")
                   : OK;
    const char **names = NULL;
    size_t count = 0;
    for (; args_nth(a, "http-host", count); count++) {
        RESIZE(names, count + 1);
        names[count] = args_nth(a, "http-host", count);
    }
    http_config config = {args_text(a, "dir"), args_text(a, "http"), args_text(a, "http-token"), names,
                          count};
    status st = http_server_open(&config, out, err);
    free(names);
    return st;
}
