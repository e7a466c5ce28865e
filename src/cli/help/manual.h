/* The reference for the command line, written from the tables of verbs and options. */
#pragma once

#include <stdio.h>

void manual_as_man_page(FILE *out);
void manual_as_markdown(FILE *out);
