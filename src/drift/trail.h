/* One term's sightings, at most one a story, in order of date. They are a priority sample (Duffield, Lund and
 * Thorup, JACM 2007) weighted by 1 / age, so a bounded trail is dense in recent weeks and reaches back for
 * years. */
#pragma once

#include "drift/sighting.h"

enum {
    TRAIL_DEPTH_MAX = 256, /* What a trail keeps when memory allows. */
    TRAIL_DEPTH_MIN = 64,
    TRAIL_SLACK = 64, /* It never holds more than its depth and this. */
};

/* Start from {0}. */
typedef struct {
    sighting *items;
    uint32_t count, capacity;
    float priority_max; /* Of those kept at the last thinning, or 0 while the trail is complete. */
    int32_t thinned_day;
    float spent; /* A leaky bucket, so that a burst of news cannot wash the past out. */
    int32_t spent_day;
} trail;

/* A story's place in every sample, from 0 to 1. Terms share it, so the trails of one event's words share
 * stories. A round offers its stories lowest first. */
float trail_rank(uint32_t story, uint64_t seed);

bool trail_wants(const trail *t, float rank, int32_t today);
/* Ignores a sighting that repeats a recent one. */
void trail_add(trail *t, const sighting *u, int32_t today);
/* Keeps the best `depth`, and gives back the memory of the others. Returns how many went. */
uint32_t trail_thin(trail *t, uint32_t depth, int32_t today, uint64_t seed);
void trail_free(trail *t);

/* The place of the first sighting on or after the day; `count` if there is none. */
uint32_t trail_find_day(const trail *t, int32_t day);

void trail_put(sink *s, const trail *t);
trail trail_get(source *s, uint32_t term_count);
