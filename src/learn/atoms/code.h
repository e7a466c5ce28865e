/* A term's code: the few atoms whose weighted sum approximates its direction. */
#pragma once

#include <stdint.h>

enum { CODE_SIZE = 5, ATOM_NONE = UINT16_MAX };
