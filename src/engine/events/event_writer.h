/* Findings and changes of sense as JSON events, with their sentences. docs/drift.md lists the fields. */
#pragma once

#include "meaning/drift/finding.h"
#include "meaning/inventory/sense_change.h"

typedef struct {
    corpus *corpus;
    int64_t time_s;      /* The round's time, */
    uint64_t through;    /* and its last story. */
    json_object *events; /* The array that they are added to. */
} event_writer;

/* An alert, or else the event of a burst. */
status event_write_finding(const event_writer *w, const finding *f, bool is_watched, error *err);
status event_write_change(const event_writer *w, const sense_change *change, error *err);
/* The alert for a change, whose finding is `f`. */
status event_write_change_alert(const event_writer *w, const sense_change *change, const finding *f,
                                bool is_watched, error *err);
