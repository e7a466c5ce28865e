/* --help, written from the tables of verbs and options. */
#pragma once

#include "cli/verb.h"

#include <stdio.h>

void help_overview(FILE *out);
void help_verb(FILE *out, const verb *v);
