/* The test at the heart of the detector: is there a date from which a group of like uses takes a share of a
 * term's uses that it did not have before? */
#pragma once

#include "drift/cloud.h"
#include "drift/portion.h"

typedef struct {
    portion before, after; /* The change falls before the sighting at place `before.all`. */
    float evidence;
    bool members[TRAIL_USES_MAX];
} cluster;

/* Looks for the strongest change at or after place `earliest`. False if there is none to speak of. */
bool cluster_find(const cloud *c, uint32_t earliest, cluster *out);
