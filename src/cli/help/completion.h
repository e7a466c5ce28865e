/* Shell completion, written from the tables of verbs and options. */
#pragma once

#include <stdio.h>

void completion_for_bash(FILE *out);
void completion_for_zsh(FILE *out);
