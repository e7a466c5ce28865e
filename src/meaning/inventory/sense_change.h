/* What a round of learning changed in the sense inventory. Each change becomes an event. */
#pragma once

#include "keep/archive/corpus.h"

#include <json.h>

enum { CHANGE_EXAMPLES = 3 };

/* These numbers are stored. */
typedef enum {
    SENSE_BORN = 0,
    SENSE_SPLIT = 1,
    SENSE_ROSE = 2,
    SENSE_FADED = 3,
    SENSE_DORMANT = 4,
    SENSE_RETURNED = 5,
    SENSE_MERGED = 6,
} change_kind;

typedef struct {
    change_kind kind;
    /* The event's fields, but for `seq`, `time` and the sentences. docs/drift.md lists them. It holds no text
     * of any story. */
    json_object *event;
    /* Uses of the event's word for its `before` and `after`, to be read with corpus_cite. */
    occurrence before[CHANGE_EXAMPLES], after[CHANGE_EXAMPLES];
    uint32_t before_count, after_count;
} sense_change;

/* Start from {0}. */
typedef struct {
    sense_change *items;
    size_t count, capacity;
} sense_changes;

/* Takes over the change. */
sense_change *sense_changes_add(sense_changes *list, sense_change change);
/* Appends those of `from`, which is left empty. */
void sense_changes_move(sense_changes *list, sense_changes *from);
void sense_changes_free(sense_changes *list);

void sense_changes_put(sink *s, const sense_changes *list);
/* Appends them. Bytes that make no sense fail the source. */
void sense_changes_get(source *s, sense_changes *list);
