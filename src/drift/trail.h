/* One term's sightings, at most one a story, in order of date. They are a priority sample (Duffield, Lund and
 * Thorup, JACM 2007) weighted by 1 / age, so a bounded trail is dense in recent weeks and reaches back for
 * years. */
#pragma once

#include "drift/sighting.h"

enum {
    TRAIL_DEPTH_MAX = 256, /* What a trail keeps when memory allows. */
    TRAIL_DEPTH_MIN = 64,
    TRAIL_INTAKE_MAX = 32, /* In one round, and on average in a week. */
    TRAIL_PRINTS = 24,     /* A use that repeats one of the last so many is left out. */
    TRAIL_USES_MAX = TRAIL_DEPTH_MAX + TRAIL_DEPTH_MAX / 8 + TRAIL_INTAKE_MAX,
};

/* Start from {0}. */
typedef struct {
    sighting *items;
    uint32_t count, capacity;
    float priority_max; /* Of those kept at the last thinning, or 0 while the trail is complete. */
    int32_t thinned_day;
    float spent; /* A leaky bucket, so that a burst of news cannot wash the past out. */
    int32_t spent_day;
    uint32_t stories;              /* All that have used the term. */
    uint16_t prints[TRAIL_PRINTS]; /* A ring. */
    uint32_t next_print;
} trail;

/* A story's place in every sample, from 0 to 1. Terms share it, so the trails of one event's words share
 * stories. */
float trail_rank(uint32_t story, uint64_t seed);

typedef struct {
    uint32_t uses; /* At most TRAIL_INTAKE_MAX. */
    float rank_max;
} trail_room;

trail_room trail_room_left(const trail *t, int32_t today);
/* Adds sightings sampled from so many new stories. There must be room for them. It adds none that repeats a
 * recent one. Leaves those that were added at the start of the array, in order of date, and returns how many.
 */
uint32_t trail_add(trail *t, sighting *uses, uint32_t count, uint32_t stories, int32_t today);
/* Keeps the best `depth` once there are an eighth more, so that the work is spread over many uses. Gives back
 * the memory of the others, and returns how many they were. */
uint32_t trail_thin(trail *t, uint32_t depth, int32_t today, uint64_t seed);
/* Follows round_view.renumbered. */
void trail_renumber(trail *t, const uint32_t *renumbered);
void trail_free(trail *t);

/* The place of the first sighting on or after the day; `count` if there is none. */
uint32_t trail_find_day(const trail *t, int32_t day);

void trail_put(sink *s, const trail *t);
trail trail_get(source *s, uint32_t term_count);
