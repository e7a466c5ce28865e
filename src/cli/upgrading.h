/* Runs before any verb that opens a data folder. */
#pragma once

#include "cli/options/args.h"

/* Upgrades the verb's folder if an earlier release wrote it. */
status upgrade_if_outdated(const verb *v, const args *a, error *err);
