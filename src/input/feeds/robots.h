/* robots.txt, by RFC 9309, with Crawl-delay. */
#pragma once

#include "base/span.h"

#define ROBOT_NAME "Sensewire"

enum { ROBOTS_BYTES_MAX = 512 << 10 }; /* What comes after is ignored. */

typedef struct {
    bool allowed;
    double delay_s; /* Between requests. 0 if it asks for none. */
} robots_answer;

/* `path` includes the query. */
robots_answer robots_ask(span rules, span path);
