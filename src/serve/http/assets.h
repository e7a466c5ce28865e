/* The dashboard's files and the description of the API, which cmake/web.cmake builds into the program. */
#pragma once

#include <stddef.h>

typedef struct {
    const char *path; /* As it is asked for: "/app.js". */
    const char *type;
    const unsigned char *bytes;
    size_t size;
} asset;

/* It ends with {0}. */
extern const asset assets[];
