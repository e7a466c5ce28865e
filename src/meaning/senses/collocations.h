/* The phrases in which a sense is typically met, such as "housing bubble". */
#pragma once

#include "meaning/senses/mixture.h"

/* For one cluster: the best few, parted by commas, or NULL. The caller frees the result. */
char *collocations_of(const encoder *e, const mixture *m, size_t index);
