/* A replay finds again most of what was found before. Subscribers should hear of each thing once. */
#pragma once

#include "keep/store/events.h"

/* Removes from the round the events that one of the first `inherited` already tells: of the same kind, about
 * the same sense or a variant of the same expression, within 60 days. In a replay, marks the rest. */
status backfill_sift(events *store, uint64_t inherited, bool is_replay, round_record *round, error *err);
