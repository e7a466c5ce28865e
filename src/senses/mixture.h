/* A term's uses as a mixture of von Mises-Fisher clusters, fitted by expectation maximisation. Each cluster
 * is tethered to the atom it started from, which counts as a few uses, so with few uses or none the atoms
 * decide. A use is scored against clusters with itself taken out, or small ones would keep whatever they were
 * given. */
#pragma once

#include "senses/collocates.h"
#include "senses/lens.h"

enum { CLUSTERS_MAX = 32 };
enum { USES_ENOUGH = 20 }; /* With fewer, the term's vector is the judge of its senses. */

/* What it takes to tell whether a use belongs to a cluster. */
typedef struct {
    float direction[DIMENSIONS_MAX];
    float size;     /* In uses. */
    float capitals; /* The chance that the term has a capital, where that tells. */
} prototype;

typedef struct {
    prototype model;
    float tether[DIMENSIONS_MAX];
    float length;   /* Of the sum of its uses and tether, whose direction the model has. */
    float own_size; /* The part of its size that is not borrowed. */
    float *members; /* How far each use belongs to it. */
    uint64_t born;  /* The number of the born sense that it stands for, or 0. */
    float collocations[COLLOCATES_MAX + 1]; /* The uses with each collocate, and the sides with none. */
} cluster;

typedef struct {
    size_t dimensions, use_count, count;
    size_t own_count; /* The uses that are not borrowed. */
    const context *uses;
    float *vectors; /* A row for each use. */
    flanks *flanks; /* For each use. */
    collocates beside;
    float capitals; /* Over all uses. */
    cluster *clusters[CLUSTERS_MAX];
} mixture;

/* Starts with no cluster. Borrows the uses. */
mixture mixture_new(const lens *l, const context *uses, size_t use_count);
void mixture_free(mixture *m);

static inline const float *mixture_use(const mixture *m, size_t use)
{
    return m->vectors + use * m->dimensions;
}

/* Adds an empty cluster at a unit direction. */
void mixture_add(mixture *m, const float *direction, uint64_t born);
/* These two keep the order of the other clusters. */
void mixture_remove(mixture *m, size_t index);
void mixture_merge(mixture *m, size_t into, size_t from);
/* A use that is near no cluster stays outside them all. */
void mixture_fit(mixture *m, unsigned steps);

/* The logarithm of how well a use suits a cluster, up to a constant, from the cosine between them. */
float prototype_score(const prototype *p, float cosine, casing typed);
/* Turns such scores into chances that sum to 1. */
void scores_to_chances(float *scores, size_t count);
