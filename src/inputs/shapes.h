#pragma once

#include "inputs/feed.h"

/* Gives every free dimension a size. The strongest source wins: what the user gave, then what
 * another variant is held to, then a default for the dimension's role. */
bool ilap_choose_shapes(ilap_arena *arena, ilap_feed *feeds, size_t count, ilap_error *error);
