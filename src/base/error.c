#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Writes the formatted text, then ": " and the tail if there is one. */
__attribute__((format(printf, 3, 0))) static void compose(error *err, const char *tail, const char *format,
                                                          va_list args)
{
    char text[sizeof err->message];
    int written = vsnprintf(text, sizeof text, format, args);
    if (tail && written >= 0 && (size_t)written < sizeof text)
        snprintf(text + written, sizeof text - (size_t)written, ": %.*s", (int)sizeof text - 3 - written,
                 tail);
    memcpy(err->message, text, sizeof text);
}

void error_set(error *err, status code, const char *format, ...)
{
    if (!err)
        return;
    va_list args;
    va_start(args, format);
    err->code = code;
    compose(err, NULL, format, args);
    va_end(args);
}

void error_set_errno(error *err, const char *format, ...)
{
    if (!err)
        return;
    char reason[128];
    va_list args;
    va_start(args, format);
    err->code = ERR_IO;
    compose(err, strerror_r(errno, reason, sizeof reason), format, args);
    va_end(args);
}

void error_place(error *err, const char *format, ...)
{
    if (!err)
        return;
    va_list args;
    va_start(args, format);
    compose(err, err->message, format, args);
    va_end(args);
}
