/* Assertions on what a file is read as. The forms of the results are those of gather.h. */
#pragma once

#include "support/gather.h"

/* The result must be the same however the bytes arrive. `refusal` is part of the only one, or NULL. */
void expect_with(const input_config *config, const char *name, span bytes, const char *documents,
                 const char *refusal);
void expect(const char *name, const char *text, const char *documents, const char *refusal);
/* Nothing is refused. `notice` is part of one, or NULL for none at all. */
void expect_notice(const char *name, const char *text, const char *documents, const char *notice);
void expect_labels(const char *text, const char *labels);
