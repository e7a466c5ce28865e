/* A change in one term's uses, measured in the ways that tell a new meaning from a new story. */
#pragma once

#include "drift/cause.h"
#include "drift/dossiers.h"

enum { EXAMPLES_MAX = 6, FINDING_STORIES_MAX = 32 };

typedef struct {
    sighting items[EXAMPLES_MAX]; /* Most typical first. */
    uint32_t count;
} example_list;

typedef struct {
    uint32_t items[FINDING_STORIES_MAX]; /* Those of lowest rank. */
    uint32_t count;
} story_list;

typedef struct {
    uint32_t term;
    bool watched;
    bool unheard; /* The term has next to no past, so all its uses count as the new ones. */

    /* How sure. */
    portion before, after; /* The new uses among all, on each side of the change. */
    int32_t since_day;
    float evidence; /* That their share rose, as a log likelihood ratio. */
    float burst;    /* That the term's rate rose. Known only while its trail is complete. */
    uint32_t days, sources;

    /* How far from the old meaning. */
    float kinship;   /* The cosine of the new and old mean contexts, freed of sampling noise. */
    float closeness; /* How near the nearest old uses come to the new mean; 1 is as near as the new do. */
    float coherence, old_coherence; /* The mean cosine of two new uses, and of two old ones. */
    float familiar, old_familiar;   /* How much of what touches the new uses touched the old; and old, old. */
    float side_kinship[2];
    uint32_t partner; /* The word that most marks the new uses by touching them, or TERM_NONE. */
    unsigned partner_side;
    float partner_share, old_partner_share;

    /* Other explanations. */
    float capitals, old_capitals; /* The share typed with a capital. */
    float personal;               /* The share of new uses that are part of a person's name. */
    float tide, old_tide;         /* The share of the whole stream that is like the new uses. */
    float surged;                 /* The share of new uses from sources that have just grown. */
    sense_key kin;                /* The followed sense that is nearest, if any. */
    float kin_cosine;

    cue_list cues;
    float threshold; /* The least cosine with the cues of a context like the new ones. */
    story_list stories;
    example_list old_examples, new_examples;
    sighting latest;

    cause cause;
    float score; /* 0 if it is not to be believed. */
} finding;

/* What every test of one round shares. */
typedef struct {
    const dossiers *files;
    const space *space;
    const cloud *stream; /* Of files->stream. */
} inquiry;

/* Tests a term whose trail is in the cloud. False if there is no sign of a change. Leaves `cause` and `score`
 * to verdict_give. Any number of threads may test at once. */
bool finding_seek(const inquiry *q, uint32_t term, const cloud *c, finding *out);
