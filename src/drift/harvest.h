/* Where in a round's text each term stands, for the uses that its trail has room for. */
#pragma once

#include "drift/dossiers.h"
#include "drift/scene.h"

/* Its arrays have a place for each term, and one more for the stream at large. */
typedef struct {
    const round_view *round;
    scene scene;
    uint32_t *stories; /* How many used it. */
    uint32_t *starts;  /* Into `spots`, and then the end. */
    spot *spots;
} harvest;

/* Finds the uses of every word that tells something and of the watched terms, outside muted sources. Opens a
 * dossier for a term that has none, and counts the stories for their sources. */
harvest harvest_take(dossiers *files, const round_view *round, const space *s, const wishes *asked);
void harvest_free(harvest *h);

/* Adds a term's uses to its trail; the term after the last stands for the stream. Those that were added are
 * also written to `added`, in order of date, and their number is returned. Threads may store different terms.
 */
uint32_t harvest_store(const harvest *h, uint32_t term, trail *t, int32_t today,
                       sighting added[TRAIL_INTAKE_MAX]);
