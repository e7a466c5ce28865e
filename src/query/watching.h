/* The watchlist and the mutes. */
#pragma once

#include "query/session.h"

/* The spelling of a word or a phrase of two, which the model need not know yet. Otherwise ERR_USAGE. */
status watching_spell(query *q, span typed, buffer *spelling, error *err);
