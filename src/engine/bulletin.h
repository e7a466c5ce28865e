/* Writes the detector's report as the JSON events of docs/drift.md, with the sentences behind them. */
#pragma once

#include "drift/drift.h"
#include "store/quotes.h"

#include <json.h>

/* Appends to the array. Sentences that are no longer stored are left out. */
status bulletin_write(const drift_report *report, const round_view *round, quotes *sentences,
                      json_object *list, error *err);
