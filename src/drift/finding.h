/* A change in one term's uses, measured in the ways that tell a new meaning from a new story. */
#pragma once

#include "drift/cause.h"
#include "drift/cluster.h"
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
    float evidence;        /* That their share rose, as a log likelihood ratio. */
    float estrangement;    /* That more uses are unlike the past. */
    float burst;           /* That the term's rate rose. Known only while its trail is complete. */

    /* How wide. */
    int32_t since_day;
    uint32_t age_days, days, sources;
    float growth;      /* The log of how much commoner the term has become. */
    float per_million; /* Its uses among the tokens. */
    float weight;      /* How much the term tells; 0 for a phrase or a number. */

    /* How far from the old meaning. */
    float subject, form; /* How like the old uses the new ones are; see likeness.h. */
    float kinship;       /* The cosine of the new and old mean contexts, freed of sampling noise. */
    float closeness;     /* How near any other old uses come to the new mean; 1 is as near as the new. */
    float foreseen;      /* The cosine of the new mean with the term's own vector. */
    float frame;         /* From 0 to 2: how far the same kinds of word stand on its left and its right. */
    float coherence, old_coherence; /* The mean cosine of two new contexts, and of two old ones. */
    uint32_t partner; /* The word that most marks the new uses by touching them, or TERM_NONE. */
    unsigned partner_side;
    float partner_share, old_partner_share;
    bool partner_is_common; /* It is a number, or at times has no capital. */

    /* Other explanations. */
    float capitals, old_capitals; /* The share typed with a capital. */
    float personal;               /* The share of new uses that are part of a person's name. */
    float tide, old_tide;         /* The share of the whole stream that is like the new uses. */
    float echo;                   /* The share of new uses that reword an earlier one. */
    float stir;                   /* The log of how much commoner the cues have become. */
    float company;                /* How like the new uses those of its old associates are. */
    bool in_first_year;           /* Of the stream, when all that comes with a season looks new. */
    float surged;                 /* The share of new uses from sources that have just grown. */
    sense_key kin;                /* The followed sense that is nearest, if any. */
    float kin_cosine;
    bool is_return; /* It is a sense that was born earlier, as a holiday's name is from its second year. */

    cue_list cues;
    float threshold; /* The least cosine with the cues of a context like the new ones. */
    story_list stories;
    example_list old_examples, new_examples;
    sighting latest;

    bool sure; /* Chance is ruled out. */
    cause cause;
    float score; /* From 0 to 1: how much it looks like a change of meaning. */
} finding;

static inline float finding_size(const finding *f)
{
    return portion_share(f->after) - portion_share(f->before);
}

/* What every test of one round shares. */
typedef struct {
    const dossiers *files;
    const space *space;
    const cloud *stream; /* Of files->stream. */
} inquiry;

/* Tests a term whose trail is in the cloud. With no sign of a change, the score is 0. Any number of threads
 * may test at once. */
finding finding_seek(const inquiry *q, uint32_t term, bool watched, const cloud *c);
