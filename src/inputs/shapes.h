#pragma once

#include "inputs/feed.h"

/* "1x3x224x224", "[1, 3, 224, 224]", or "" for a scalar, into a zeroed tensor. */
bool ilap_parse_shape(ilap_arena *arena, const char *text, ilap_tensor *shape, ilap_error *error);

/* Gives every free dimension a size. The strongest source wins: what the user gave, then what
 * another variant is held to, then a default for the dimension's role. */
bool ilap_choose_shapes(ilap_arena *arena, ilap_feed *feeds, size_t count, ilap_error *error);
