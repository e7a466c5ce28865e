/* A whole story, on stdout. */
#pragma once

#include "base/span.h"
#include "cli/options/args.h"

/* Marks the uses of `typed`, which may be empty. With --json, a very long story takes several lines. */
status story_page_show(const args *a, span id, span typed, error *err);
