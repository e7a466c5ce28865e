/* The senses of one term whose fortunes are followed: those born from uses, and its main atoms. */
#pragma once

#include "drift/cloud.h"
#include "drift/portion.h"

enum { CUES_MAX = 16, ROSTER_MAX = 12 };

/* The words that mark a group of contexts, each weighted by how common in them and how telling it is. */
typedef struct {
    ranked items[CUES_MAX];
    uint32_t count;
} cue_list;

typedef struct {
    uint64_t number; /* An atom's id, or the number of a born sense. 0 for no sense. */
    bool born;
} sense_key;

typedef struct {
    sense_key key;
    cue_list cues;         /* Only for a born sense. */
    float threshold;       /* The least cosine of a context that belongs to it. */
    portion level, window; /* Its share as last reported, and since then. */
    uint32_t matches;      /* In all, or while dormant those of late. */
    int32_t adopted_day;   /* Since when it is followed. */
    int32_t first_day;     /* Of the uses counted in `matches`. */
    sighting latest;
    bool dormant;
    uint16_t atom; /* Its row in the lexicon, which an atom keeps for life. */
} followed_sense;

/* Start from {0}. */
typedef struct {
    followed_sense *items;
    uint32_t count;
} roster;

typedef enum { TURN_ROSE, TURN_FADED, TURN_DORMANT, TURN_RETURNED, TURN_MERGED } turn_kind;

/* A turn in the fortunes of a sense. */
typedef struct {
    sense_key sense, into; /* `into` is only for TURN_MERGED. */
    turn_kind kind;
    portion before, after;
    sighting example; /* Its latest use. */
} turn;

/* Counts the uses, which may be none, for the senses that they belong to. Writes at most ROSTER_MAX turns and
 * returns how many. */
size_t roster_follow(roster *r, const space *s, const cloud *fresh, int32_t today, turn *out);
/* Starts to follow the term's main atoms, if it has several, counting the uses of the cloud for them. */
void roster_adopt_atoms(roster *r, const space *s, uint32_t term, const cloud *c);
/* False if the roster is full. */
bool roster_add_born(roster *r, const space *s, const followed_sense *sense);

/* The sense nearest to a unit vector among the born and the atoms adopted before the day, or NULL. */
const followed_sense *roster_nearest(const roster *r, const space *s, const float *direction, int32_t day,
                                     float *cosine);
bool roster_has_born(const roster *r);

void roster_renumber(roster *r, const uint32_t *renumbered);
size_t roster_bytes(const roster *r);
void roster_free(roster *r);
void roster_put(sink *s, const roster *r);
roster roster_get(source *s, uint32_t term_count);

#define SAME_SENSE_COSINE 0.65f
