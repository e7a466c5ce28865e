#include "cli/settings_file.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *trim(char *text)
{
    size_t size = strlen(text);
    while (size && isspace((unsigned char)text[size - 1]))
        text[--size] = '\0';
    return text + strspn(text, " \t");
}

static status read_line(char *line, setting_fn *take, void *context, error *err)
{
    line = trim(line);
    if (!*line || *line == '#')
        return OK;
    char *equals = strchr(line, '=');
    if (!equals)
        return fail(err, ERR_USAGE, "expected NAME = VALUE");
    *equals = '\0';
    char *name = trim(line), *value = trim(equals + 1);
    for (char *c = name; *c; c++)
        *c = *c == '_' ? '-' : (char)tolower((unsigned char)*c);
    size_t size = strlen(value);
    if (size >= 2 && strchr("\"'", value[0]) && value[size - 1] == value[0]) {
        value[size - 1] = '\0';
        value++;
    }
    return take(context, name, value, err);
}

status settings_file_read(const char *path, setting_fn *take, void *context, error *err)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return fail_errno(err, "%s", path);
    char *line = NULL;
    size_t capacity = 0;
    status st = OK;
    for (unsigned number = 1; st == OK && getline(&line, &capacity, file) >= 0; number++)
        if ((st = read_line(line, take, context, err)) != OK)
            error_place(err, "%s:%u", path, number);
    free(line);
    fclose(file);
    return st;
}
