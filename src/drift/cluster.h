/* The tests at the heart of the detector: does a group of like uses take a share of a term's latest uses that
 * it did not have before? */
#pragma once

#include "drift/likeness.h"
#include "drift/portion.h"

typedef struct {
    portion before, after; /* The change falls before the sighting at place `before.all`. */
    float evidence;        /* That the members' share rose. It is 0 if there is no cluster to speak of. */
    float estrangement;    /* That more uses are unlike the past, whether or not they are like each other. */
    float subject, form;   /* How like the past the later members are. */
    bool members[TRAIL_USES_MAX];
} cluster;

/* The strongest change at or after place `earliest`. */
cluster cluster_strongest(const likeness_index *index, uint32_t earliest);
/* The group that grows from the uses least like those before place `split`. A running story may hide it from
 * the other search. */
cluster cluster_strangest(const likeness_index *index, uint32_t split);
