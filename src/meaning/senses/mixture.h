/* A term's uses as a mixture of von Mises-Fisher clusters, fitted by expectation maximisation. Each cluster
 * is tethered to the atom it started from, which counts as a few uses, so with few uses or none the atoms
 * decide. A use is scored against clusters with itself taken out, or small ones would keep whatever they were
 * given. */
#pragma once

#include "meaning/senses/bigrams.h"
#include "meaning/senses/encoder.h"

enum { CLUSTERS_MAX = 32 };
enum { USES_ENOUGH = 20 }; /* With fewer, the term's vector is the judge of its senses. */

typedef struct {
    float direction[DIMENSIONS_MAX];
    float tether[DIMENSIONS_MAX];
    float length;                       /* Of the sum of its uses and tether, whose direction it has. */
    float size;                         /* In uses. */
    float own_size;                     /* The part of its size that is not borrowed. */
    float capitals;                     /* The chance that the term has a capital, where that tells. */
    float *members;                     /* How far each use belongs to it. */
    float bigram_uses[BIGRAMS_MAX + 1]; /* The uses with each bigram, and the sides with none. */
} cluster;

typedef struct {
    const encoded_uses *uses;
    size_t dimensions, count;
    bigram_pair *flanks; /* For each use. */
    bigrams beside;
    float capitals; /* Over all uses. */
    cluster *clusters[CLUSTERS_MAX];
} mixture;

/* Starts with no cluster. Borrows the uses. */
mixture mixture_new(const lexicon *lex, const encoded_uses *uses);
void mixture_free(mixture *m);

/* Adds an empty cluster at a unit direction. */
void mixture_add(mixture *m, const float *direction);
/* These two keep the order of the other clusters. */
void mixture_remove(mixture *m, size_t index);
void mixture_merge(mixture *m, size_t into, size_t from);
/* Sets the cluster's direction and counts from its members. */
void mixture_estimate(const mixture *m, cluster *c);
/* A use that is near no cluster stays outside them all. */
void mixture_fit(mixture *m, unsigned steps);
/* The cosine of a use with what the cluster would be without it. */
float mixture_cosine_apart(const mixture *m, const cluster *c, size_t use);
/* Of each cluster in turn with all the unit vectors. The caller frees the result. */
float *mixture_cosines(const mixture *m, const float *vectors, size_t count);

/* The log odds that typing gives to a cluster with that chance of a capital. */
float casing_odds(float capitals, casing typed);
/* The logarithm of how well a use suits a cluster, up to a constant, from the cosine between them. */
float cluster_score(float cosine, float size, float capitals, casing typed);
/* Turns such scores into chances that sum to 1. */
void scores_to_chances(float *scores, size_t count);
