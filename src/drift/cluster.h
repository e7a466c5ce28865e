/* The test at the heart of the detector: is there a date from which a group of like uses takes a share of a
 * term's uses that it did not have before? */
#pragma once

#include "drift/space.h"
#include "drift/trail.h"

enum { CLUSTER_USES_MAX = TRAIL_DEPTH_MAX + TRAIL_SLACK };

/* A trail's contexts as vectors. */
typedef struct {
    const trail *trail;
    size_t dimensions;
    float *vectors; /* Room for CLUSTER_USES_MAX rows. */
} cloud;

cloud cloud_new(size_t dimensions);
void cloud_free(cloud *c);
/* The trail is borrowed. */
void cloud_fill(cloud *c, const space *s, const trail *t);

static inline const float *cloud_vector(const cloud *c, size_t place)
{
    return c->vectors + place * c->dimensions;
}

/* Of `all` uses, `in` belong to the cluster. */
typedef struct {
    uint32_t in, all;
} portion;

static inline float portion_share(portion t)
{
    return t.all ? (float)t.in / (float)t.all : 0;
}

/* The log of the likelihood ratio for two shares against one; 0 unless `high` has the higher share. */
float portion_evidence(portion high, portion low);

typedef struct {
    portion before, after; /* The change falls before the sighting at place `before.all`. */
    float evidence;
    bool members[CLUSTER_USES_MAX];
    /* A context belongs if its product with the direction reaches the threshold. */
    float direction[DIMENSIONS_MAX], threshold;
} cluster;

/* Looks for the strongest change at or after place `earliest`. False if there is none to speak of. */
bool cluster_find(const cloud *c, uint32_t earliest, cluster *out);
