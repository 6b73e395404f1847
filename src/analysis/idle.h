#pragma once

#include "result/json.h"

/* Adds each variant's `idle`: its points, its cliff, and its speedup at each pause. The warm
 * figures must be there already. */
void ilap_add_idle_figures(json_t *result);

/* The penalties of a saved variant's planned trials at one pause, as a series. */
ilap_series ilap_read_penalties(ilap_arena *arena, const json_t *variant, double pause_ns);
