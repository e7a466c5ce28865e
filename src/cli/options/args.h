/* A verb's checked arguments. A flag beats the environment, which beats the settings file, which beats the
 * default. Asking for an option that the verb does not have is a bug. */
#pragma once

#include "cli/verb.h"

/* argv[0] is the verb. Fails with ERR_USAGE. Free the result in either case. */
status args_parse(const verb *v, int argc, char **argv, args **out, error *err);
void args_free(args *a);

/* Whether the user set it, in any of the three ways. */
bool args_given(const args *a, const char *name);
bool args_flag(const args *a, const char *name);
/* The last value, or the default, or NULL. */
const char *args_text(const args *a, const char *name);
/* The values of a repeated option in turn, then NULL. */
const char *args_nth(const args *a, const char *name, size_t n);
/* These give 0 where there is neither a value nor a default. A choice is its place in the list. */
int64_t args_integer(const args *a, const char *name);
double args_number(const args *a, const char *name);
size_t args_size(const args *a, const char *name);
int args_choice(const args *a, const char *name);

size_t args_operand_count(const args *a);
const char *const *args_operands(const args *a);

/* The verb's options in turn, those that every verb has included, then NULL. */
const option *verb_option(const verb *v, size_t n);
/* Whether every verb has it. Such options come last. */
bool option_is_everywhere(const option *o);

typedef struct {
    char text[64];
} variable_name;

/* A setting's name in the environment, such as SENSEWIRE_HALF_LIFE. */
variable_name option_variable(const option *o);
