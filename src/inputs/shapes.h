#pragma once

#include "inputs/feed.h"

/* Gives each feed presets for the dimensions that another variant is held to. */
void ilap_follow_peers(ilap_arena *arena, ilap_feed *feeds, size_t count);

/* Gives every free dimension a size. The strongest source wins: what the user gave, then a preset,
 * then what the weights fix, then a default for the dimension's role. */
bool ilap_choose_shapes(ilap_arena *arena, ilap_feed *feed, ilap_error *error);
