/* Each source's share of the stream, lately and in the long run, to tell when the mix of sources changes. */
#pragma once

#include "drift/day.h"

enum { OUTLET_SLOTS = 4096 }; /* Sources that share a slot count as one. */

/* Start from {0}. */
typedef struct {
    float lately[OUTLET_SLOTS], ever[OUTLET_SLOTS]; /* Stories, decayed fast and slowly. */
    float all_lately, all_ever;
} outlets;

void outlets_age(outlets *o, int32_t days);
void outlets_count(outlets *o, uint16_t outlet);
/* Whether the source has several times the share that it used to have. */
bool outlets_surged(const outlets *o, uint16_t outlet);

void outlets_put(sink *s, const outlets *o);
void outlets_get(source *s, outlets *o);
