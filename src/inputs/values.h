#pragma once

#include "inputs/feed.h"

/* Fills every input whose shape is chosen. Inputs with one key get the same values. */
bool ilap_choose_values(ilap_arena *arena, ilap_feed *feeds, size_t count, ilap_error *error);
