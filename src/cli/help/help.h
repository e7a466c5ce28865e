/* --help, written from the tables of verbs and options. */
#pragma once

#include "cli/verb.h"

#include <stdio.h>

#define HELP_PURPOSE "Sensewire learns word senses from a stream of news, and tells you when they change."

extern const char *const help_group_titles[GROUP_COUNT];

void help_overview(FILE *out);
void help_verb(FILE *out, const verb *v);
